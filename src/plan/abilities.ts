import type { Connection, Model } from "./model-types.js";

export type Ability =
  /** Takes request fields such as `temperature`. */
  | "params"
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
  function: ["params", "item"],
  command: [],
};

/** Whether the model's back end has this ability. A model that is known only from the log has none. */
export const can = ({ connection }: Model, ability: Ability): boolean =>
  connection !== undefined && ABILITIES[connection.type].includes(ability);
