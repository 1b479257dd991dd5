import { canonicalNumeral } from "./numeral.js";
import { stripThinking } from "./thinking.js";

export function labelKey(text: string): string {
  const key = text.toLowerCase().replace(/[*()]/g, "").trim().replace(/\.$/, "");
  return canonicalNumeral(key) ?? key;
}

export function labelReader(labels: readonly string[]): (text: string) => string | null {
  const byKey = new Map(labels.map((label) => [labelKey(label), label]));
  return (text) => byKey.get(labelKey(stripThinking(text))) ?? null;
}

export function readOpenAnswer(text: string): string | null {
  const answer = stripThinking(text).trim();
  return answer && answer.length < 80 ? answer : null;
}
