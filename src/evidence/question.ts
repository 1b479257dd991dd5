import { hash } from "../base/hash.js";
import type { ConditionFacts } from "./types.js";

/** What a condition asks, whenever and however fast it asks it. */
export const question = ({ model, messages, rubric, params }: Omit<ConditionFacts, "format">) =>
  hash([model?.name, model?.endpoint, messages, rubric, params]);
