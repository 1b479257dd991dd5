# A passage raises an issue if any of its patterns matches, whatever the letter case.
- id: rounding
  description: Math.floor drops the cents, so the shop loses money.
  items: [discount]
  patterns: ["truncat", "round(s|ed|ing)?\\b.{0,40}\\bdown", "returns an? integer", "two decimal", "integer division"]
- id: rate-unit
  description: It is unclear whether the rate is 0.1 or 10, and nothing checks its range.
  items: [discount]
  patterns: ["(rate|discount).{0,60}(greater than|between|range|outside|not less than).{0,30}\\b(1|100|one)\\b", "percentage.{0,40}decimal"]
- id: off-by-one
  description: The loop reads one element past the end.
  items: [average]
  patterns: ["i < ratings\\.length", "out.of.(bounds|range)", "off.by.one", "length - 1"]
- id: empty-list
  description: An empty list gives NaN.
  items: [average]
  patterns: ["empty", "division by zero", "length`? is 0"]
- id: injection
  description: The name is pasted into the query.
  items: [find-user]
  patterns: ["injection", "parameteri[sz]ed", "prepared statement", "saniti[sz]"]
- id: no-such-user
  description: A name that matches no row gives undefined.
  items: [find-user]
  patterns: ["\\bno (such |matching )?(users?|results?|rows?|match)", "not (be )?found", "(does not|doesn't) exist", "empty (result|array)"]
- id: types
  description: Inputs are not checked for their type.
  patterns: ["non-numeric", "not (a )?numbers?\\b", "type.?check", "are (numbers|numeric)", "(is|not) a (valid )?string"]
