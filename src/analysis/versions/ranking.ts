import { max, sum } from "d3-array";
import { countIf, distinct } from "../../base/collections.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import type { Row } from "../../report/types.js";
import { byCondition } from "../cells.js";
import type { Role } from "../contrasts.js";
import { NOISE_ALPHA } from "../discrimination.js";
import type { Analyser, Analysis } from "../types.js";
import { latestVersion } from "./edits.js";

// Which version is best, and which cannot be.

/** Why a version cannot win: for the table, and to follow its name in a sentence. */
export const HANDICAPS = {
  otherModel: ["another model", "asked another model"],
  unfinished: ["unfinished", "is unfinished"],
  unread: ["mostly unread", "gave mostly answers that could not be read"],
  lacksItems: ["lacks items", "lacks answers on some of the items"],
  blind: ["tells no items apart", "cannot tell items apart"],
} as const;

export interface Contest {
  /** What decides: with gold or raters, how close one call is to them. */
  by: Exclude<Role, "shift">;
  /** Several on an exact tie, and none if no version can win. */
  best: string[];
  handicaps: Map<string, keyof typeof HANDICAPS>;
  /** The analysis of the versions that can be set side by side, on the same items. */
  field: Analysis;
}

/** A version must have answers on this share of the items on which versions are ranked. */
const ENOUGH_ITEMS = 0.9;
/** Fewer items than this may well be alike. */
const FEWEST_TO_TELL_APART = 4;

const answered = (cells: readonly Cell[]) => cells.filter(({ values }) => values.length > 0);

/** `whole` is the analysis of all the versions, on all their items. */
export function rankVersions(evidence: Evidence, cells: Cell[], kind: Analyser, whole: Analysis): Contest {
  const { otherModel = [], unfinished = [] } = evidence.versions!;
  const groups = byCondition(evidence, cells);
  const handicaps: Contest["handicaps"] = new Map();
  const running = () => [...groups.keys()].filter((name) => !handicaps.has(name));
  function bar(handicap: keyof typeof HANDICAPS, applies: (name: string, own: Cell[]) => boolean): void {
    for (const name of running()) if (applies(name, groups.get(name)!)) handicaps.set(name, handicap);
  }
  bar("otherModel", (name) => otherModel.includes(name));
  bar("unfinished", (name) => unfinished.includes(name));
  bar("unread", (_, own) => sum(own, ({ values }) => values.length) * 2 < sum(own, ({ samples }) => samples.length));

  // Figures over different items cannot be ranked, so the latest version's items are everyone's.
  const reference = running().find((name) => name === latestVersion(evidence)) ?? running().at(-1);
  const items = new Set(groups.get(reference!)?.map(({ item }) => item));
  const covered = (own: Cell[]) => countIf(answered(own), ({ item }) => items.has(item));
  bar("lacksItems", (_, own) => covered(own) < ENOUGH_ITEMS * covered(groups.get(reference!)!));
  const ranked = cells.filter(({ item, condition }) => items.has(item) && !handicaps.has(condition));
  const conditions = evidence.conditions.filter(({ name }) => !handicaps.has(name));
  const field = [0, cells.length].includes(ranked.length)
    ? whole
    : kind.analyse({ ...evidence, conditions }, ranked, { pairs: [] });

  const { level, steadiness } = kind.repeating!;
  const rowIn = (table: string, name: string) => field.tables[table]?.find(({ condition }) => condition === name);
  const closeness = (name: string) => {
    const { error_one = null, accuracy_one = null } = rowIn("validity", name) ?? {};
    return (level === "numbers" ? error_one && -error_one : accuracy_one) as number | null;
  };
  // Only a judge, which can be set against gold, is meant to tell items apart.
  if (kind.tables.validity) bar("blind", (name, own) => isBlind(rowIn("conditions", name)!, answered(own)));
  const graded = conditions.some(({ name }) => closeness(name) !== null);
  const merit = graded ? closeness : (name: string) => steadiness(rowIn("conditions", name)!);
  const most = max(running(), merit);
  const best = running().filter((name) => merit(name) === most);
  return { by: graded ? "rightness" : "steadiness", best, handicaps, field };
}

function isBlind({ alpha, collapsed }: Row, cells: readonly Cell[]): boolean {
  // Where gold is the same for all, so should the answers be.
  if (cells.every(({ gold }) => gold !== null) && distinct(cells.map(({ gold }) => gold)).length === 1) return false;
  if (collapsed) return true;
  if (cells.length < FEWEST_TO_TELL_APART) return false;
  return alpha === null ? distinct(cells.flatMap(({ values }) => values)).length < 2 : (alpha as number) < NOISE_ALPHA;
}
