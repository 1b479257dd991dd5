import { memoise, only } from "../base/collections.js";
import type { ModelInfo } from "../plan/model-types.js";
import type { Params } from "../plan/types.js";
import type { Row, Value } from "../report/types.js";
import type { Sample } from "./types.js";

/** The parts of a kind's own evidence that hold no text of the user's or the model's. All else is dropped. */
export interface Shareable<Settings> {
  settings: Settings;
  /** A sample's value, a gold or a rating, as it may be shown. */
  value(value: unknown): Value;
  /** The columns that the kind adds to a sample. */
  columns?(sample: Sample): Row;
  /** The carried columns that hold names. */
  names?: string[];
}

/** A function that names each distinct value `#1`, `#2` and so on. The hash of a short answer would give it away. */
export function aliases(prefix = "#"): (value: unknown) => string {
  let next = 1;
  return memoise(() => `${prefix}${next++}`);
}

/** An id is a short name with no white space. Anything else, such as a question or a sentence, is text. */
export const isName = (id: string): boolean => /^[\w.:/#+@=-]{1,48}$/.test(id) && !/\w@\w+\.\w/.test(id);

/** Request fields that are method, even as words. Of any other, only a number or a yes or no is. */
const METHOD_PARAMS = ["reasoning_effort", "service_tier", "verbosity"];

export const LEFT_OUT = "left out";

export const shareableParams = (params: Params): Params =>
  Object.fromEntries(
    Object.entries(params).map(([key, value]) => {
      const isMethod = typeof value === "number" || typeof value === "boolean" || METHOD_PARAMS.includes(key);
      return [key, isMethod ? value : LEFT_OUT];
    }),
  );

export const shareableModel = (model: ModelInfo): ModelInfo => ({
  ...only(model, "name", "pin", "server", "quantization"),
  endpoint: LEFT_OUT,
});
