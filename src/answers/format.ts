import { parseBareJson } from "./json.js";
import { canonicalNumeral } from "./numeral.js";
import { stripThinking } from "./thinking.js";

/** The form that a prompt asks for. */
export type Format = "bare" | "json" | "free" | { pattern: string; flags?: string };

/** Whether an answer, with its reasoning removed and its ends trimmed, has the form asked for. */
export function keepsFormat(text: string, format: Format, value: string | number | null): boolean {
  if (format === "free") return true;
  const answer = stripThinking(text).trim();
  if (format === "json") return parseBareJson(answer) !== undefined;
  if (format !== "bare") return new RegExp(format.pattern, format.flags).test(answer);
  return value !== null && (spells(answer, value) || spells(answer.replace(/[.。]$/, ""), value));
}

function spells(answer: string, value: string | number): boolean {
  if (answer.toLowerCase() === String(value).toLowerCase()) return true;
  const numeral = canonicalNumeral(answer);
  return numeral !== null && numeral === canonicalNumeral(String(value));
}
