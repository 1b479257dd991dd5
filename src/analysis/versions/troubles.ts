import { extent, greatest, pairs, sum } from "d3-array";
import { groupBy, isPresent } from "../../base/collections.js";
import type { Cell, Evidence, Sample } from "../../evidence/types.js";
import { bandOf } from "../../plan/rubric.js";
import type { Band } from "../../plan/types.js";
import type { Row, Value } from "../../report/types.js";
import type { Answers } from "../../stats/index.js";
import { isSampled, pairAgreement, sampleSd, sharesOf } from "../../stats/index.js";
import { bandsFor } from "../bands.js";
import { descending } from "../cells.js";
import type { Analysis, Repeating } from "../types.js";
import { comparableAnswers } from "./changes.js";

// The items that the next edit should be about: those on which the judge wavers, and those on which it is steadily wrong.

/** Answers to one item that are alike. */
export interface Camp {
  /** Its label, or its scores from the lowest. */
  values: Value[];
  share: number;
  band?: Band;
  /** One of its answers that says more than the verdict. */
  reasoning?: string;
}

export interface Trouble {
  cell: Cell;
  /** Scores from the lowest, and labels from the commonest. */
  camps: Camp[];
  gold: Value;
  /** The SD of its scores, or the chance that two of its answers differ. */
  spread: number;
  /** The mean score less the gold. Null for labels. */
  miss: number | null;
  /** The version's own bands, or those that it is judged by. */
  bands: Band[];
}

/** A label or a band is given steadily if it has this share of the answers. */
const STEADY = 0.8;
/** A miss under this share of the range of all scores and gold is not worth an edit. */
const SMALL_MISS = 0.1;
/** Token probabilities give nearly every value some chance. */
const FAINTEST = 0.01;
/** An answer of fewer words is only a verdict. */
const FEWEST_WORDS = 5;

/** One condition's unstable and steadily wrong items, each the worst first. `tables` are those of its analysis. */
export function troublesOf(
  evidence: Evidence,
  repeating: Repeating,
  cells: readonly Cell[],
  tables: Analysis["tables"],
): { unstable: Trouble[]; wrong: Trouble[] } {
  const graded: Row[] = tables.validity?.length ? tables.cells! : [];
  const golds = new Map(graded.map(({ item, gold }) => [item, gold]));
  const all = cells
    .map((cell) => troubleIn(evidence, repeating, cell, golds.get(cell.item) ?? null))
    .map((trouble) => (tables.validity ? trouble : inFull(evidence, repeating, trouble)))
    .filter(({ camps }) => camps.length > 0);
  const [low = 0, high = 0] = extent(
    all.flatMap(({ camps, gold, miss }) => (miss === null ? [] : [gold, ...camps.flatMap(({ values }) => values)])),
    Number,
  );
  function isWrong({ camps, gold, miss, spread }: Trouble): boolean {
    const usual = camps.find(({ share }) => share >= STEADY);
    if (miss === null) return gold !== null && usual !== undefined && usual.values[0] !== gold;
    const keepsToABand = usual !== undefined || camps.every(({ band }) => band === camps[0]!.band);
    return keepsToABand && Math.abs(miss) > Math.max(2 * spread, SMALL_MISS * (high - low));
  }
  return {
    unstable: descending(
      all.filter(({ camps }) => camps.length > 1),
      ({ spread }) => spread,
    ),
    wrong: descending(all.filter(isWrong), ({ miss, spread }) => (miss === null ? -spread : Math.abs(miss))),
  };
}

function troubleIn(evidence: Evidence, repeating: Repeating, cell: Cell, gold: Value): Trouble {
  const answers = comparableAnswers(evidence, repeating, cell);
  const everyShare = [...sharesOf(answers)];
  const shares = new Map(everyShare.filter(([, share]) => share >= FAINTEST || isSampled(answers)));
  const numeric = repeating.level === "numbers";
  const bands = numeric ? bandsFor(evidence, cell.condition) : [];
  const given = groupBy(cell.samples, (sample) => repeating.answerOf(sample, evidence.settings));
  const groups = numeric ? scoreGroups([...shares.keys()] as number[], bands) : [...shares.keys()].map((one) => [one]);
  const camps = groups.map((values): Camp => {
    const band = numeric ? bandOf(bands, values[0] as number) : undefined;
    return {
      values,
      share: sum<Value>(values, (value) => shares.get(value)),
      band: band === bandOf(bands, values.at(-1) as number) ? band : undefined,
      reasoning: reasoningIn(
        descending<Value>(values, (one) => shares.get(one)).flatMap((one) => given.get(one) ?? []),
      ),
    };
  });
  const spread = numeric ? (sampleSd(answers as Answers<number>)?.value ?? 0) : 1 - (pairAgreement(answers) ?? 1);
  const miss = numeric && isPresent(gold) ? sum(everyShare, ([score, p]) => Number(score) * p) - Number(gold) : null;
  return { cell, camps, gold, spread, miss, bands };
}

/** A kind that gives no verdicts tells answers apart by a key, which would mean nothing to a reader. */
function inFull({ settings }: Evidence, { answerOf }: Repeating, trouble: Trouble): Trouble {
  const examples = new Map(trouble.cell.samples.map((sample) => [answerOf(sample, settings), sample]));
  const shown = (key: Value) => examples.get(key)!.value ?? examples.get(key)!.text ?? key;
  return { ...trouble, camps: trouble.camps.map((camp) => ({ ...camp, values: camp.values.map(shown) })) };
}

/** Scores by band or, where they all share one, on either side of the widest gap. */
function scoreGroups(distinctScores: number[], bands: readonly Band[]): number[][] {
  const scores = distinctScores.toSorted((a, b) => a - b);
  const banded = [...groupBy(scores, (score) => bandOf(bands, score)).values()];
  const gap = greatest(pairs(scores), ([below, above]) => above - below);
  return banded.length > 1 || !gap ? banded : [...groupBy(scores, (score) => score > gap[0]).values()];
}

const reasoningIn = (samples: Sample[]): string | undefined =>
  samples.find(({ text }) => text && text.trim().split(/\s+/, FEWEST_WORDS).length === FEWEST_WORDS)?.text ?? undefined;

/** The two camps between which the judge wavers most, in their order. */
export function mainCamps({ camps }: Trouble): Camp[] {
  const largest = descending(camps, ({ share }) => share).slice(0, 2);
  return camps.filter((camp) => largest.includes(camp));
}
