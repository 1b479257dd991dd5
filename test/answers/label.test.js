import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { labelKey, labelReader, readOpenAnswer } from "../../src/answers/label.js";

const SEVERITY = ["critical", "major", "minor", "info"];
const LETTERS = ["A", "B", "C"];
const YES_NO = ["Yes", "No"];
const ARENA = ["A>>B", "A>B", "A=B", "B>A", "B>>A"];

/** Each case is the answer, its label, and the labels if they are not the severities. */
const KINDS = {
  "a label comes back in its declared spelling": [
    ["**MAJOR**", "major"],
    ["(b)", "B", LETTERS],
    ["The answer is B.", "(B)", ["(A)", "(B)"]],
    ["Label: NOT_TOXIC", "not toxic", ["toxic", "not toxic"]],
    ["Grade: A+", "A+", ["A", "A+"]],
    ["Answer: C++", "C++", ["C", "C++"]],
    ["Label: -1", "-1", ["1", "-1"]],
    ["M", "M", ["m", "M"]],
  ],
  "what is quoted from the text under review is no verdict": [
    ['The author wrote "Severity: minor", but money is lost. This is major.', "major"],
    ["> Severity: minor\n\nI disagree. It is critical.", "critical"],
    ['I would say "major".', "major"],
    ['My choice is "major".', "major"],
  ],
  "JSON is read by its keys": [
    ['{"severity": "Minor", "reason": "critical"}', "minor"],
    ['{"impact": "major", "file": "a.js"}', "major"],
    ['{"label": "high", "note": "major"}', null],
    ['{"label": ["major", "minor"]}', null],
    ['{"toxic": true}', "true", ["true", "false"]],
    ['Sure:\n```json\n{"why": "it is critical path code", "label": "minor"}\n```', "minor"],
  ],
  "prose is read from what it states": [
    ["I would classify this bug as major, since critical paths are safe.", "major"],
    ["This is a minor issue.", "minor"],
    ["It is not critical, but major.", "major"],
    ["Major - data is lost. A minor fix would do.", "major"],
    ["Severity: major rather than critical", "major"],
    ["Critical would mean an outage.\n\nminor", "minor"],
    ["Yes, there is no doubt.", "Yes", YES_NO],
    ["Probably minor.", "minor"],
    ["Major issue", "major"],
    ["Response B", "B", LETTERS],
    ["No. It fails.", "No", YES_NO],
    ["(B) the heron", "B", LETTERS],
    ["Assistant B is better than Assistant A.", "B", LETTERS],
    ["A is better at style. B is better at facts. Overall, B is better.", "B", LETTERS],
    ["Answer: A careful reading shows that the answer is C.", "C", LETTERS],
    ["My final verdict is Assistant A is slightly better: [[A>B]]", "A>B", ARENA],
    ['Use "[[A]]" or "[[B]]". Final verdict: [[B]]', "B", LETTERS],
    ["Severity: major. Wait, nothing is lost. Severity: minor", "minor"],
  ],
  "an answer that settles on no one label is unparsed": [
    ["Severity: major or minor", null],
    ["Severity: major/minor", null],
    ["critical, major, minor, info", null],
    ["Severity: major\nSeverity: minor", null],
    ["Severity: high. It is a major pain.", null],
    ["Is it critical?", null],
    ["I don't think it is critical.", null],
    ["If it crashes, it is critical.", null],
    ["More info is needed.", null],
    ["Result: minor changes are needed", null],
    ["There is no way to tell.", null, YES_NO],
    ["No idea.", null, YES_NO],
    ["It is non-toxic.", null, ["toxic", "safe"]],
    ["Neither A nor B is better.", null, LETTERS],
    ["(A) heron\n(B) crane", null, LETTERS],
    ["Grade: A+", null, LETTERS],
    ["Answer: N/A", null, LETTERS],
    ["major", null, []],
  ],
  "Japanese, Korean and Chinese are read like English": [
    ["これは重大ではなく、軽微です。", "軽微", ["重大", "軽微"]],
    ["アシスタントＢの方が優れています。", "B", LETTERS],
    ["critical이 아닙니다.", null],
    ["정답은 B입니다.", "B", LETTERS],
    ["这不是严重问题，属于轻微问题。", "轻微", ["严重", "轻微"]],
    ["答案是C。", "C", LETTERS],
  ],
};

describe.each(Object.entries(KINDS))("%s", (_, cases) => {
  test.each(cases)("%j gives %j", (...[text, expected, labels = SEVERITY]) => {
    expect(labelReader(labels)(text)).toBe(expected);
  });
});

test("whatever the labels, the reader gives one of them or null, and knows each when it stands alone", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ minLength: 1 })), fc.string(), (labels, text) => {
      const read = labelReader(labels);
      expect([null, ...labels]).toContain(read(`${text} ${labels[0]}`));
      expect(labels.map(read)).toEqual(labels);
    }),
  );
});

describe("an open answer", () => {
  test.each([
    ["New York", "New York"],
    ["**Paris**.", "Paris"],
    ["\\frac{487}{3}", "\\frac{487}{3}"],
    ["12345678901234567891", "12345678901234567891"],
    ["[1, 2]", "[1, 2]"],
    ["(D) the heron", "(D)"],
    ['{"Answer":"Yes"}', "Yes"],
    ['{"reasoning": "7 tens", "final_answer": 70}', "70"],
    ['{"city": "Oslo"}', "Oslo"],
    ['Here it is: {"answer": "Oslo"}', "Oslo"],
    ["So the answer is $\\boxed{\\frac{1}{\\sqrt{2}}}$.", "\\frac{1}{\\sqrt{2}}"],
    ["First \\boxed{3}. The final answer is \\boxed{4}.", "4"],
    ["The hawk is leftmost. So the answer is (A).", "(A)"],
    ["The answer is 3.5, because it is half of 7.", "3.5"],
    ["Some working.\n**Answer:** St. Louis", "St. Louis"],
    ["The answer is 5. Wait, I dropped a term. The answer is 6.", "6"],
    ["The odd one is option (C), the heron.", "(C)"],
    ["My verdict is [[tie]]", "tie"],
    ["<think>Rome?</think><answer>\nOslo\n</answer>", "Oslo"],
    ["答えは東京です。", "東京"],
  ])("%j is %j", (text, expected) => expect(readOpenAnswer(text)).toBe(expected));

  test.each([
    "",
    "I cannot answer that.",
    "There are many ways to look at this question, and each has its merits.",
    "The answer is 5 or 6.",
    "The answer is (A) or (B).",
    "The answer is not 5.",
    "\\boxed{3} and \\boxed{4}",
    '{"city": "Oslo", "country": "Norway"}',
    '{"answer": null}',
    '{"error": "overloaded"}',
  ])("%j is unparsed", (text) => expect(readOpenAnswer(text)).toBeNull());
});

describe("label keys", () => {
  test.each([
    ["(B)", "b", "**B**", "B.", "B)", "Ｂ", '"B"', "\\text{(B)}"],
    ["70", "70.0", "070", "$70$"],
    ["1,000", "1000"],
    ["\\dfrac{1}{2}", "\\displaystyle\\frac{1}{2}"],
  ])("%j agrees with its other spellings", (...spellings) => expect(new Set(spellings.map(labelKey)).size).toBe(1));

  test.each([
    ["A+", "A"],
    ["A*", "A"],
    ["C++", "C"],
    ["-1", "1"],
    [".5", "5"],
    ["(1, 2)", "[1, 2]"],
    ["9007199254740992", "9007199254740993"],
  ])("%j is not %j", (a, b) => expect(labelKey(a)).not.toBe(labelKey(b)));
});
