# A passage raises an issue if any of its patterns matches, whatever the letter case.
- id: rounding
  description: Math.floor drops the cents, so the shop loses money.
  items: [discount]
  patterns: ["truncat", "\\bcents\\b", "returns (an )?integer", "two decimal", "math\\.floor"]
- id: rate-range
  description: Nothing checks that the rate is between 0 and 1.
  items: [discount]
  patterns: ["negative rate", "rates? (over|above|>|<=) 1", "between 0 and 1", "\\b0-1\\b", "negative prices or rates"]
- id: off-by-one
  description: The loop reads one element past the end.
  items: [average]
  patterns: ["i <=? ratings\\.length", "out.of.(bounds|range)", "off.by.one", "one extra"]
- id: empty-list
  description: An empty list gives NaN.
  items: [average]
  patterns: ["empty", "division by zero", "length`? is (0|zero)"]
- id: injection
  description: The name is pasted into the query.
  items: [find-user]
  patterns: ["injection", "parameteri[sz]ed", "prepared statement", "saniti[sz]"]
- id: no-such-user
  description: A name that matches no row gives undefined.
  items: [find-user]
  patterns: ["\\bno (such |matching )?(users?|results?|rows?|match)", "non-existent", "existing user", "assumes.{0,20}user exists"]
- id: several-users
  description: A name that matches several rows gives only the first.
  items: [find-user]
  patterns: ["first row", "multiple", "single (result|row)"]
- id: types
  description: Inputs are not checked for their type.
  patterns: ["non-numeric", "\\btypes?\\b", "null name"]
