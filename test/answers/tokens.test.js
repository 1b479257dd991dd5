import { expect, test } from "vitest";
import { labelReader } from "../../src/answers/label.js";
import { readScore } from "../../src/answers/score.js";
import { verdictTokens } from "../../src/answers/tokens.js";

/** A string is a token that was certain. A list gives the chance of each alternative, and its first was drawn. */
function tokensOf(pieces) {
  return pieces.map((piece) => {
    const top = (typeof piece === "string" ? [[piece, 0.999]] : piece).map(([token, p]) => [token, Math.log(p)]);
    return { token: top[0][0], logprob: top[0][1], top };
  });
}

/** Alternatives, of which the first was drawn, with the probability split evenly. */
const oneOf = (...tokens) => tokens.map((token) => [token, 1 / tokens.length]);
const outcome = ({ reason, alternatives }) => reason ?? alternatives.map(({ value }) => value);
const score = (scale, ...pieces) =>
  outcome(verdictTokens(tokensOf(pieces), (text) => readScore(text, scale) ?? undefined, { scale }));
const vote = (values, ...pieces) =>
  outcome(verdictTokens(tokensOf(pieces), (text) => labelReader(values)(text) ?? undefined, { values }));
const FIVE = [1, 5];

test.each([
  [[], []],
  [["Score", ":", " "], []],
  [
    ["**", "Score", " (", "1", "-", "5", "):** "],
    ["/", "5"],
  ],
  [
    ['{"', "score", '":', " "],
    [",", ' "why', '":', ' "ok', '"}'],
  ],
  [
    ["```", "json", "\n", "{\n", ' "', "score", '":', " "],
    ["\n}", "\n```"],
  ],
  [["<think>", "\n\n", "</think>", "\n\n"], ["<|im_end|>"]],
  [["Rating", ":", " [["], ["]]"]],
  [
    ["Score", ":", " "],
    ["\n", "Score", ":", " ", "4"],
  ],
])("the verdict is found between %j and %j", (before, after) => {
  expect(score(FIVE, ...before, oneOf("4", "5", " 3", "9", "The"), ...after)).toEqual([4, 5, 3, undefined, undefined]);
});

test("each alternative keeps its own log probability", () => {
  const tokens = tokensOf([
    [
      ["4", 0.7],
      ["5", 0.2],
    ],
  ]);
  expect(verdictTokens(tokens, Number, { scale: FIVE }).alternatives).toEqual([
    { token: "4", logprob: Math.log(0.7), value: 4 },
    { token: "5", logprob: Math.log(0.2), value: 5 },
  ]);
});

test("spellings and first pieces of a label stand for it, and the start of a sentence does not", () => {
  const values = vote(["critical", "minor", "info"], oneOf("crit", " Critical", "critical", "MIN", "I", "**"), "ical");
  expect(values).toEqual(["critical", "critical", "critical", "minor", undefined, undefined]);
});

test("a letter is found after a word that holds it, and is spelled as declared for a reader that minds", () => {
  const tokens = tokensOf(["Answer", ":", oneOf(" A", " B")]);
  const read = (text) => /\b[AB]\b/.exec(text)?.[0];
  expect(outcome(verdictTokens(tokens, read, { values: ["A", "B"] }))).toEqual(["A", "B"]);
});

test("what all labels start with is passed over", () => {
  expect(vote(["Output (a)", "Output (b)"], "Output", " (", oneOf("a", "b"), ")")).toEqual([
    "Output (a)",
    "Output (b)",
  ]);
  expect(vote(["(A)", "(B)"], oneOf("(A", "(B"), ")")).toEqual(["(A)", "(B)"]);
});

test("1 is told from 10 where the tokenizer has a token for 10", () => {
  expect(score([1, 10], oneOf("9", "10", "1"))).toEqual([9, 10, 1]);
  expect(score([0, 100], oneOf("85", "100", "8"))).toEqual([85, 100, 8]);
});

test("a little probability that cannot be told is left as missing", () => {
  expect(
    score(
      [1, 10],
      [
        ["7", 0.995],
        ["1", 0.005],
      ],
    ),
  ).toEqual([7, undefined]);
});

test("values that tokens do not tell apart are refused", () => {
  expect(score([0, 100], oneOf("8", "7"), "5")).toBe("split");
  expect(score([1, 10], oneOf("9", "1"))).toBe("split");
  expect(score([0, 1], oneOf("0", "1"), ".", "8")).toBe("split");
  expect(score([-3, 3], oneOf("2", "-"))).toBe("split");
  expect(vote(["very good", "very bad", "fair"], oneOf("fair", "very"))).toBe("split");
  expect(vote(["A", "A+", "B"], oneOf("B", "A"))).toBe("split");
  expect(verdictTokens(tokensOf(["Paris"]), String)).toEqual({ reason: "split" });
});

test.each([
  [["<think>", "Fine", "</think>"], []],
  [["It", " is", " thin", ".", " Score", ":", " "], []],
  [["Too", " thin", "\n", "Score", ":", " "], []],
  [['{"why":', ' "thin",', ' "score":', " "], ["}"]],
  [["4", " bugs", ".", "\n", "Score", ":", " "], []],
])("a verdict after %j follows reasoning", (before, after) => {
  expect(score(FIVE, ...before, oneOf("4", "5"), ...after)).toBe("reasoning");
});

test.each([
  [[]],
  [[{ token: "5", logprob: -0.1, top: [["5", -0.1]] }]],
  [[{ token: "4", logprob: -0.1, top: [] }]],
  [[{ token: "4", logprob: Number.NaN, top: [["4", -0.1]] }]],
  [[{ token: "4", logprob: -Infinity, top: [["5", -0.1]] }]],
  [
    [
      {
        token: "4",
        logprob: -0.1,
        top: [
          ["4", -0.1],
          ["5", -0.1],
        ],
      },
    ],
  ],
])("the tokens %j for the answer 4 are garbled", (tokens) => {
  expect(verdictTokens(tokens, Number, { scale: FIVE, text: "4" })).toEqual({ reason: "garbled" });
});

test("an answer with no verdict has no token for it", () => expect(score(FIVE, "Sorry")).toBe("unread"));
