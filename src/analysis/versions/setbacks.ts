import { obtain } from "../../base/collections.js";
import type { Evidence } from "../../evidence/types.js";
import { cellsOf } from "../cells.js";
import type { Pairing } from "../contrasts.js";
import { byCriterion } from "../criteria.js";
import type { Analyser } from "../types.js";
import { pairingOf } from "./analyse.js";
import { rivalOf } from "./edits.js";
import { direction, rankVersions } from "./ranking.js";

/** What a version lost on some criteria, which the analysis of another criterion cannot see. */
export function setbacksOf(evidence: Evidence, kind: Analyser): Pairing["setbacks"] {
  const { versions, criteria, conditions } = evidence;
  if (!versions || !criteria || criteria.each.length < 2) return undefined;
  const pairs = conditions
    .map(({ name }): [string, string] => [rivalOf(evidence, name), name])
    .filter(([rival, name]) => rival !== name && !versions.otherModel?.includes(name));
  const setbacks = new Map<string, string[]>();
  for (const [criterion, one] of byCriterion(evidence)) {
    const cells = cellsOf(one);
    const analysis = kind.analyse(one, cells, { ...pairingOf(one, { families: criteria.each.length }), pairs });
    const { by, handicaps } = rankVersions(one, cells, kind, analysis);
    for (const contrast of analysis.contrasts) {
      const [isBlind, wasBlind] = [contrast.condition, contrast.baseline].map(
        (name) => handicaps.get(name) === "blind",
      );
      if (!wasBlind && (isBlind || direction(contrast[by]!, kind.repeating!.level) === "worse"))
        obtain(setbacks, contrast.condition, () => []).push(criterion!);
    }
  }
  return setbacks;
}
