import { distinct } from "../base/collections.js";
import { quote } from "../base/text.js";
import type { RowOf } from "../evidence/columns.js";
import type { CONDITIONS } from "../evidence/tables.js";
import type { Cell, Evidence } from "../evidence/types.js";
import type { Row } from "../report/types.js";
import { byCondition } from "./cells.js";
import { about, extremes, keyFigure, twoDecimals, under } from "./sentences.js";
import type { Contribution } from "./types.js";

// Whether a judge tells items apart. One that always says 70 is perfectly steady, and of no use.

/** Krippendorff's bounds for conclusions that are tentative, and that are firm. */
export const USABLE_ALPHA = 0.667;
const RELIABLE_ALPHA = 0.8;
/** Below this, an answer says next to nothing about its item. */
export const NOISE_ALPHA = 0.2;
/** Fewer items than this may well be alike. */
const FEWEST_ITEMS = 4;
const FEWEST_TO_RELY_ON = 8;

/** `noun` is what the answers are, such as "score". */
export function discrimination(
  evidence: Evidence,
  rows: readonly RowOf<typeof CONDITIONS>[],
  cells: readonly Cell[],
  noun: string,
  validity: readonly Row[] = [],
): Contribution {
  const groups = byCondition(evidence, cells);
  const judged = rows.filter(({ items }) => items >= FEWEST_ITEMS);
  const onlyAnswer = ({ condition }: { condition: string }) => {
    const answered = groups.get(condition)!.filter(({ values }) => values.length > 0);
    const first = answered[0]?.values[0];
    const alike =
      answered.length >= FEWEST_ITEMS && answered.every(({ values }) => values.every((value) => value === first));
    return alike ? first : undefined;
  };
  // Where gold is the same for all, so should the answers be. And answers that clearly follow it are more than noise.
  const isGoldAlike = distinct(cells.map(({ gold }) => gold)).length === 1 && cells.every(({ gold }) => gold !== null);
  const followsGold = ({ condition }: { condition: string }) =>
    isGoldAlike ||
    validity.some(
      (row) =>
        row.condition === condition &&
        ((row.kappa_lo ?? row.spearman_lo ?? (row.kappa === 1 || row.spearman === 1 ? 1 : 0)) as number) > NOISE_ALPHA,
    );
  const constant = judged.filter((row) => !isGoldAlike && onlyAnswer(row) !== undefined);
  const noisy = judged.filter(
    (row) => row.alpha !== null && row.alpha < NOISE_ALPHA && !constant.includes(row) && !followsGold(row),
  );
  const answers = distinct(constant.map(onlyAnswer));
  const same =
    answers.length > 1
      ? `the same ${noun}`
      : `the ${noun} ${typeof answers[0] === "string" ? quote(answers[0], 24) : answers[0]}`;

  const [lowest, highest] = extremes(rows, "alpha") ?? [];
  const verdict =
    (lowest?.items ?? 0) < FEWEST_TO_RELY_ON
      ? "from too few items to rely on"
      : (lowest?.alpha ?? 0) >= RELIABLE_ALPHA
        ? `${lowest === highest ? "which is" : "and each is"} reliable`
        : (lowest?.alpha ?? 0) >= USABLE_ALPHA
          ? `${lowest === highest ? "" : "and even the lowest is "}enough for tentative conclusions`
          : `where ${twoDecimals(USABLE_ALPHA)} is the least for relying on one call`;
  const alpha = about(
    evidence,
    rows,
    "alpha",
    twoDecimals,
    (figure) => `the judge's agreement with itself, as Krippendorff's alpha, is ${figure}`,
  );
  const sameForAll = under(
    evidence,
    constant,
    `the judge gives every item ${same}, so it is steady but tells nothing apart.`,
  );
  return {
    findings: [
      constant.length > 0 ? { topic: "fault", weight: 3, headline: sameForAll, text: sameForAll } : undefined,
      {
        topic: noisy.length > 0 ? "fault" : "steadiness",
        weight: noisy.length > 0 ? 2 : -1,
        text: alpha?.replace(/\.$/, `, ${verdict}.`),
        headline:
          noisy.length > 0
            ? under(evidence, noisy, `the ${noun}s are mostly noise: the judge cannot tell one item from another.`)
            : undefined,
      },
    ],
    keyFigures: [keyFigure("Tells items apart", rows, "alpha", twoDecimals, "0 is chance, 0.67 usable, 1 perfect")],
  };
}
