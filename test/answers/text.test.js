import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { keepsFormat } from "../../src/answers/format.js";
import { findJsonObjects, parseJson, unfence } from "../../src/answers/json.js";
import { normalise } from "../../src/answers/normalise.js";
import { passages } from "../../src/answers/passages.js";
import { stripThinking } from "../../src/answers/thinking.js";

describe("reasoning", () => {
  test.each([
    ["<think>a</think>\n\nb", "b"],
    ["<Thinking>a</Thinking>b <think>c</think> d", "b d"],
    ["a</think>b", "b"],
    ["[THINK]a[/THINK]b", "b"],
    ["<thinking>a<reflection>b</reflection>c</thinking>d", "d"],
    ["<|channel|>analysis<|message|>a<|end|><|channel|>final<|message|>b", "b"],
    ["<think>a", ""],
    ["<think>a</think><think>b", ""],
  ])("is removed from %j", (text, answer) => expect(stripThinking(text)).toBe(answer));

  test.each(["  plain \n", "It leaks a <think> tag.", "Strip `</think>` first.", '{"a": "</think>"}'])(
    "is not seen in %j",
    (text) => expect(stripThinking(text)).toBe(text),
  );
});

describe("JSON", () => {
  test("any value is parsed, with or without a fence", () => {
    fc.assert(
      fc.property(fc.json(), (json) => {
        expect(parseJson(json)).toEqual(JSON.parse(json));
        expect(parseJson(`\`\`\`json\n${json}\n\`\`\``)).toEqual(JSON.parse(json));
      }),
    );
  });

  test.each(["", "Here: {}", "{} Done.", "```\n{}\n```\nDone.", "{'a': 1}"])("%j is not JSON", (text) => {
    expect(parseJson(text)).toBeUndefined();
  });

  test("nesting may be 200 levels deep and no more", () => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(parseJson(nested(200))).toBeDefined();
    expect(parseJson(nested(201))).toBeUndefined();
    expect(parseJson(JSON.stringify("[".repeat(300)))).toBeDefined();
  });

  test("objects are found in prose", () => {
    expect(findJsonObjects('Try {x}, {"a": "}"} or {"b": {"c": 1}}.')).toEqual([{ a: "}" }, { b: { c: 1 } }]);
  });

  test.each([
    ["Try:\n```js\n  f();\n```\nor\n```\ng();\n```", "  f();"],
    ["````md\n```\nx\n```\n````", "```\nx\n```"],
    ["```py\r\nx\r\n```\r\n", "x"],
    ['```json {"a": 1}```', '{"a": 1}'],
    ["no fence ", "no fence "],
  ])("the code in %j is %j", (text, code) => expect(unfence(text)).toBe(code));
});

test.each([
  [" 85.\n", "bare", 85, true],
  ["85.0", "bare", 85, true],
  ["<think>90?</think>MAJOR", "bare", "major", true],
  ["**85**", "bare", 85, false],
  ["Score: 85", "bare", 85, false],
  ["85..", "bare", 85, false],
  ["null", "bare", null, false],
  ['{"score": 85}', "json", 85, true],
  ['```json\n{"score": 85}\n```', "json", 85, false],
  ["rating: [[8]]\n", { pattern: "^Rating: \\[\\[\\d+\\]\\]$", flags: "gi" }, 8, true],
  ["8", { pattern: "Rating" }, 8, false],
  ["anything", "free", null, true],
])("%j under the format %j with the value %j is compliant: %j", (text, format, value, kept) => {
  expect(keepsFormat(text, format, value)).toBe(kept);
});

describe("normalised answers", () => {
  test.each([
    ["a  b\n", "a\nb"],
    ['```json\n{"b": 1.0, "a": [1e2]}\n```', '{"a":[100],"b":1}'],
    ['{"__proto__": 1, "a": 2}', '{"a": 2, "__proto__": 1}'],
    ['"\\u0061"', '"a"'],
  ])("%j equals %j", (a, b) => expect(normalise(a)).toBe(normalise(b)));

  test.each([
    ["[9007199254740992]", "[9007199254740993]"],
    ['{"a": "x y"}', '{"a": "x  y"}'],
    ['{"__proto__": {"a": 1}}', '{"__proto__": {"a": 2}}'],
    ["[1]", '["1"]'],
    ["[1, 2]", "[2, 1]"],
    ["a b", "ab"],
  ])("%j differs from %j", (a, b) => expect(normalise(a)).not.toBe(normalise(b)));

  test("JSON keeps its meaning and loses its layout", () => {
    fc.assert(
      fc.property(fc.json(), (json) => {
        expect(normalise(JSON.stringify(JSON.parse(json), null, 2))).toBe(normalise(json));
        expect(JSON.parse(normalise(json))).toEqual(JSON.parse(json));
      }),
    );
  });
});

describe("passages", () => {
  test.each([
    [
      "## Issues\n- No tests. None at all.\n2) Slow\n  on big files",
      ["No tests. None at all.", "Slow\n  on big files"],
    ],
    ["- Security:\n  - Leaks a key\n  - No TLS", ["Leaks a key", "No TLS"]],
    ["Weaknesses:\nIt is slow, e.g. On v1.2 files. It leaks!", ["It is slow, e.g. On v1.2 files.", "It leaks!"]],
    ["遅いです。テストがない。\n・型がない", ["遅いです。", "テストがない。", "型がない"]],
    ["It leaks.\n```\n- a. B\n\nc\n```\n---", ["It leaks.", "```\n- a. B\n\nc\n```"]],
    ["", []],
  ])("%j makes the points %j", (text, points) => expect(passages(text)).toEqual(points));

  test("every passage is a verbatim part of the review", () => {
    const piece = fc.constantFrom("- ", "1. ", "\n", "  ", "```", "Word", ". ", "。", "# ", ":", "\r\n");
    fc.assert(
      fc.property(fc.array(piece, { size: "medium" }), (pieces) => {
        for (const passage of passages(pieces.join(""))) expect(pieces.join("")).toContain(passage);
      }),
    );
  });
});
