import { max, sum } from "d3-array";
import { countIf, distinct, groupBy, isPresent } from "../../base/collections.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import type { Row } from "../../report/types.js";
import { krippendorffAlpha } from "../../stats/index.js";
import { byCondition } from "../cells.js";
import type { Contrast, Pairing, Role } from "../contrasts.js";
import { clearResult } from "../differences.js";
import { NOISE_ALPHA } from "../discrimination.js";
import { ranked } from "../headline.js";
import { called } from "../sentences.js";
import type { Analyser, Analysis, Repeating } from "../types.js";
import { latestVersion, versionNamed } from "./edits.js";

// Which version is best, and which cannot be.

/** Why a version cannot win: for the table, and to follow its name in a sentence. */
export const HANDICAPS = {
  otherModel: ["another model", "asked another model"],
  unfinished: ["unfinished", "is unfinished"],
  unread: ["mostly unread", "gave mostly answers that could not be read"],
  lacksItems: ["lacks items", "lacks answers on some of the items"],
  blind: ["tells no items apart", "cannot tell items apart"],
  setback: ["worse on a criterion", "is clearly worse on a criterion"],
} as const;

export interface Contest {
  /** What decides: with gold or raters, how close one call is to them. */
  by: Exclude<Role, "shift">;
  /** Several on an exact tie, and none if no version can win. */
  best: string[];
  /** The version that would be best, were it not worse on other criteria. */
  passedOver?: { name: string; criteria: string[] };
  /** If the latest version tells no items apart, the sentence that says how. */
  fault?: string;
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
export function rankVersions(
  evidence: Evidence,
  cells: Cell[],
  kind: Analyser,
  whole: Analysis,
  setbacks?: Pairing["setbacks"],
): Contest {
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
  const contending = cells.filter(({ item, condition }) => items.has(item) && !handicaps.has(condition));
  const conditions = evidence.conditions.filter(({ name }) => !handicaps.has(name));
  const field = [0, cells.length].includes(contending.length)
    ? whole
    : kind.analyse({ ...evidence, conditions }, contending, { pairs: [] });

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
  const leaders = () => {
    const most = max(running(), merit);
    return running().filter((name) => merit(name) === most);
  };
  const [leader = ""] = leaders();
  bar("setback", (name) => setbacks?.has(name) ?? false);
  const latest = latestVersion(evidence);
  return {
    by: graded ? "rightness" : "steadiness",
    best: leaders(),
    passedOver: setbacks?.has(leader) ? { name: leader, criteria: setbacks.get(leader)! } : undefined,
    fault: handicaps.get(latest) === "blind" ? faultOf(evidence, latest, groups.get(latest)!, kind) : undefined,
    handicaps,
    field,
  };
}

function isBlind({ alpha, collapsed }: Row, cells: readonly Cell[]): boolean {
  // Where gold is the same for all, so should the answers be.
  if (cells.every(({ gold }) => gold !== null) && distinct(cells.map(({ gold }) => gold)).length === 1) return false;
  if (collapsed) return true;
  if (cells.length < FEWEST_TO_TELL_APART) return false;
  const values = cells.flatMap((cell) => cell.values);
  if (alpha === null ? distinct(values).length > 1 : (alpha as number) >= NOISE_ALPHA) return false;
  // Where one side of every pair is the better, verdicts are all alike, and a judge that sees it follows the order.
  const asked = cells.flatMap(({ samples }) => [...groupBy(samples, ({ order }) => order).values()]);
  const read = asked.map((samples) => samples.map(({ value }) => value).filter(isPresent));
  return (
    asked.length === cells.length ||
    (krippendorffAlpha(read, "nominal") ?? Number(distinct(values).length > 1)) < NOISE_ALPHA
  );
}

/** The worst that its kind says of a version by itself. */
function faultOf(evidence: Evidence, name: string, cells: Cell[], kind: Analyser): string {
  const { findings } = kind.analyse({ ...evidence, conditions: [versionNamed(evidence, name)] }, cells, {});
  const worst = ranked(findings).find(({ topic, headline }) => topic === "fault" && headline)?.headline;
  return worst
    ? `Under ${called(evidence, name)} ${worst.charAt(0).toLowerCase()}${worst.slice(1)}`
    : `${called(evidence, name)} ${HANDICAPS.blind[1]}.`;
}

/** Which way a test of steadiness or rightness clearly points, if any. */
export function direction(
  test: NonNullable<Contrast[Role]>,
  level: Repeating["level"],
): "better" | "worse" | undefined {
  const clear = clearResult(test, true);
  if (!clear) return undefined;
  // A ratio is null where the baseline never varied.
  const rose = (clear.effect?.value ?? Infinity) > test.noEffect;
  // Scores are measured by their spread and their miss, and labels by their agreement and their hits.
  return rose === (level === "labels") ? "better" : "worse";
}
