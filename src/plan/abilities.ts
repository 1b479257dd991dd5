import { InputError } from "../base/errors.js";
import type { Connection, Model } from "./model-types.js";
import { sdkOptions } from "./sdk-params.js";
import type { Params } from "./types.js";

export type Ability =
  /** Takes request fields such as `temperature`. */
  | "params"
  /** May leave a request field out, and say so only with the answer. */
  | "dropParams"
  /** Is told the item itself, and not only the prompt. */
  | "item"
  /** May charge less for a long prompt that it has just seen. */
  | "promptCache"
  /** Can be asked for token probabilities, though it may not give them. */
  | "probabilities"
  | "stream"
  | "batch"
  | "embed";

const ABILITIES: Record<Connection["type"], readonly Ability[]> = {
  server: ["params", "promptCache", "probabilities", "stream", "batch", "embed"],
  sdk: ["params", "dropParams", "promptCache"],
  function: ["params", "item"],
  command: [],
};

/** Whether the model's back end has this ability. A model that is known only from the log has none. */
export const can = ({ connection }: Model, ability: Ability): boolean =>
  connection !== undefined && ABILITIES[connection.type].includes(ability);

/** Refuses request fields that could not reach the model. */
export function checkParams(model: Model, params: Params): void {
  if (model.connection?.type === "sdk") sdkOptions(model.connection.model, params);
  if (model.connection && !can(model, "params") && Object.keys(params).length > 0)
    throw new InputError("a command cannot take request fields. Pass them as its arguments.");
}
