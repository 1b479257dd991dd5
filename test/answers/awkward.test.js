import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { labelReader } from "../../src/answers/label.js";
import { readScore } from "../../src/answers/score.js";

const rows = ["awkward", "misread"].flatMap((name) =>
  readFileSync(new URL(`../fixtures/${name}-answers.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
);

test.each(rows)("the answer $text reads as $expected", ({ kind, scale, labels, text, expected, also = expected }) => {
  expect([expected, also]).toContain(kind === "score" ? readScore(text, scale) : labelReader(labels)(text));
});
