import { isPresent } from "../base/collections.js";
import { hash } from "../base/hash.js";
import type { ConditionFacts } from "./types.js";

/** What a condition asks, whenever and however fast it asks it. */
export const question = ({ model, messages, rubric, params, asks }: Omit<ConditionFacts, "format">) =>
  asks ??
  hash([
    model?.name,
    model?.endpoint,
    ...[model?.quantization, model?.server, model?.query].filter(isPresent),
    messages,
    rubric,
    params,
  ]);
