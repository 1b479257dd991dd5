import { coverage } from "../kinds/coverage/index.js";
import type { Kind } from "../kinds/kind.js";
import { load } from "../kinds/load/index.js";
import { pairwise } from "../kinds/pairwise/index.js";
import { repeat } from "../kinds/repeat/index.js";
import { score } from "../kinds/score/index.js";
import { votes } from "../kinds/votes/index.js";

export const KINDS = { score, votes, pairwise, coverage, repeat, load };

export type KindName = keyof typeof KINDS;

export function kindNamed(name: string): Kind | undefined {
  return Object.hasOwn(KINDS, name) ? (KINDS[name as KindName] as unknown as Kind) : undefined;
}
