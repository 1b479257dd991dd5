import { coverage } from "./coverage/index.js";
import type { Kind } from "./kind.js";
import { load } from "./load/index.js";
import { repeat } from "./repeat/index.js";
import { score } from "./score/index.js";
import { votes } from "./votes/index.js";

export const KINDS = { score, votes, coverage, repeat, load };

export type KindName = keyof typeof KINDS;

export function kindNamed(name: string): Kind | undefined {
  return Object.hasOwn(KINDS, name) ? (KINDS[name as KindName] as unknown as Kind) : undefined;
}
