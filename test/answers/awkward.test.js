import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { labelReader } from "../../src/answers/label.js";
import { readScore } from "../../src/answers/score.js";

const rows = readFileSync(new URL("../fixtures/awkward-answers.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(rows)("the awkward answer $text reads as $expected", ({ kind, scale, labels, text, expected }) => {
  expect(kind === "score" ? readScore(text, scale) : labelReader(labels)(text)).toBe(expected);
});
