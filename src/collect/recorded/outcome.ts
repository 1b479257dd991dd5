import { InputError } from "../../base/errors.js";
import { clip, fold } from "../../base/text.js";
import type { CallOutcome } from "../../models/reply.js";
import { isMissing } from "../../plan/missing.js";
import { type InputRow, nameIn } from "../../plan/rows.js";

/** How people, servers and our own tables say that a call ended. */
const WORDS: [CallOutcome, RegExp][] = [
  [
    "answered",
    /^(?:ok|unparsed|empty|answered|success(?:ful)?|succeeded|completed?|done|finished|200|stop(?:_sequence)?|end_turn|eos(?:_token)?|tool_(?:calls|use)|function_call|unknown)$/,
  ],
  ["truncated", /^(?:truncated|incomplete|cut_(?:off|short)|length|(?:max|model)_(?:length|(?:output_)?tokens))$/],
  ["refused", /^(?:refus(?:ed|al)|blocked|filtered|content_filter(?:ed)?|safety|recitation|prohibited_content)$/],
  ["timeout", /^(?:timed?_?out|408|504)$/],
  ["cached", /^(?:cached|cache_hit)$/],
  [
    "error",
    /^(?:(?:\w+_)?error(?:ed)?|err|fail(?:ed|ure)?|exception|cancell?ed|aborted|expired|rate_limit(?:ed)?|[45]\d\d)$/,
  ],
];

const REASONS = ["finish_reason", "stop_reason"];
const FLAGS = ["truncated", "refused"] as const;

/** Beside `status`, the columns that say how a call ended. */
export const OUTCOME_COLUMNS = [...REASONS, ...FLAGS, "error"];

function named(row: InputRow, column: string): CallOutcome | undefined {
  const word = nameIn(row, column);
  if (isMissing(word)) return undefined;
  const [outcome] = WORDS.find(([, words]) => words.test(fold(word!))) ?? [];
  if (outcome) return outcome;
  throw new InputError(
    `has the ${column} "${clip(word!, 40)}". Use ok, truncated, refused, timeout or error. If that column means ` +
      `something else, use ignore: "${column}" in answers: { file, columns }.`,
  );
}

/** A message, or `true`. A number under that name is a distance from gold. */
export function errorIn(row: InputRow): string | undefined {
  const error = nameIn(row, "error");
  return isMissing(error) || /^(?:false|no|none|-|[-+]?[\d.,]+)$/i.test(error!) ? undefined : error;
}

/** The worst that any column says of the call. */
export function outcomeOf(row: InputRow, status: readonly string[]): CallOutcome {
  if (!status.some((column) => row.has(column)) && !OUTCOME_COLUMNS.some((column) => row.has(column)))
    return "answered";
  for (const column of [...status, ...REASONS]) {
    const outcome = named(row, column);
    if (outcome && outcome !== "answered") return outcome;
  }
  const flag = FLAGS.find((name) => /^(?:true|yes|1(?:\.0)?)$/i.test(nameIn(row, name) ?? ""));
  return flag ?? (errorIn(row) ? "error" : "answered");
}
