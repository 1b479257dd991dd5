import type { Sample } from "../../evidence/types.js";
import type { CallOutcome } from "../../models/reply.js";
import { isMissing } from "../../plan/missing.js";
import { type InputRow, nameIn, textOf } from "../../plan/rows.js";
import { toSample } from "../samples.js";
import { errorIn } from "./outcome.js";
import type { Place } from "./places.js";

/** The columns of our own `samples` table that are kept from a row with a `status`. */
const KEPT_TEXT = ["tool_calls", "fingerprint", "provider", "prompt_hash", "recorded_at"];
const KEPT_NUMBERS = ["latency_ms", "input_tokens", "output_tokens", "cached_tokens"];
export const KEPT_COLUMNS = [...KEPT_TEXT, ...KEPT_NUMBERS, "served_model"];

export function sampleIn(row: InputRow, column: string, place: Place, outcome: CallOutcome): Sample {
  const text = textOf(row.get(column));
  const error = outcome === "answered" ? undefined : errorIn(row);
  const sample = toSample(place, { outcome, text, error, model: nameIn(row, "served_model") });
  if (!row.has("status")) return sample;
  for (const name of KEPT_TEXT) sample[name] = isMissing(row.get(name)) ? null : nameIn(row, name)!;
  for (const name of KEPT_NUMBERS) {
    const value = Number(nameIn(row, name));
    sample[name] = Number.isFinite(value) ? value : null;
  }
  if (sample.tool_calls !== null && !/^\[\{"name":/.test(sample.tool_calls)) sample.tool_calls = null;
  return sample;
}
