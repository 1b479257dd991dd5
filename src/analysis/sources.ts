import { groupBy } from "../base/collections.js";
import { count, list, quoteId, whole } from "../base/text.js";
import type { SampledBecause } from "../evidence/chances.js";
import { distributionOf, OBSTACLES } from "../evidence/chances.js";
import type { RowOf } from "../evidence/columns.js";
import { CELLS, SOURCES } from "../evidence/tables.js";
import type { Cell, Evidence, Sample } from "../evidence/types.js";
import { ordersIn } from "../evidence/types.js";
import type { Answers } from "../stats/index.js";
import { isSampled, massOf, sharesOf } from "../stats/index.js";
import { called, repeatsIn } from "./sentences.js";
import type { Contribution } from "./types.js";

// Where each cell's figures came from: token probabilities, or samples.

/** An answer with a smaller chance than this is too rare to count as one that the model gives. */
const LIKELY = 0.01;
/** With no more runs than this, probabilities would save nothing. */
const FEW_RUNS = 4;

/** The answers that were given or, by token probabilities, are likely to be. */
export const likely = <T>(answers: Answers<T>): readonly T[] =>
  isSampled(answers) ? answers : [...sharesOf(answers)].flatMap(([value, share]) => (share >= LIKELY ? [value] : []));

const obstacleIn = ({ samples }: Cell) =>
  (samples.find((sample) => sample.sampled_because)?.sampled_because ?? null) as SampledBecause | null;

export function sourceColumns(cell: Cell): RowOf<typeof SOURCES> {
  const obstacle = obstacleIn(cell);
  const sampled = isSampled(cell.answers);
  return {
    source: sampled ? "samples" : "probabilities",
    mass: sampled ? null : massOf(cell.answers),
    sampled_because: obstacle && OBSTACLES[obstacle],
  };
}

/** The `distribution` table, and what the reader must know of where the figures came from. */
export function sources(evidence: Evidence, cells: readonly Cell[]): Contribution {
  if (!evidence.probabilities)
    return { tables: { distribution: [] }, advice: couldUseProbabilities(evidence, cells) ? [HINT] : [] };
  const distribution = cells.flatMap(({ item, condition, samples }) =>
    [...groupBy(samples, ({ order }) => order)].flatMap(([order, some]) =>
      [...sharesOf(distributionOf(some) ?? [])].map(([value, p]) => ({
        item,
        condition,
        ...(order && { order }),
        value,
        p,
      })),
    ),
  );
  const served = cells.filter(({ answers }) => !isSampled(answers));
  const sampled = [...groupBy(cells, obstacleIn)].flatMap(([obstacle, some]) => {
    const names = some.map(
      ({ item, condition }) =>
        `${quoteId(item)}${evidence.conditions.length > 1 ? ` under ${called(evidence, condition)}` : ""}`,
    );
    const which =
      some.length === cells.length ? "Every cell was" : `${list(names, 3)} ${some.length > 1 ? "were" : "was"}`;
    return obstacle ? { text: `${which} sampled, because ${OBSTACLES[obstacle]}.` } : [];
  });
  const own = evidence.conditions.some(({ chances }) => chances === "model");
  const which =
    served.length === cells.length
      ? "All figures"
      : `The figures of ${whole(served.length)} of ${count(cells.length, "cell")}`;
  const origin = own
    ? "the model's own token probabilities at this temperature, without the server's cut-offs and penalties"
    : "token probabilities, as the server samples from them";
  return {
    tables: { distribution },
    views: [
      {
        name: "distribution",
        title: "Each item's distribution",
        columns: ["item", "condition", "order", "value", "p"],
      },
      {
        name: "sources",
        title: "Where each figure came from",
        columns: ["item", "condition", "n", ...Object.keys(SOURCES)],
        declared: { ...CELLS, ...SOURCES },
        rows: cells.map((cell) => ({
          item: cell.item,
          condition: cell.condition,
          n: cell.samples.length,
          ...sourceColumns(cell),
        })),
      },
    ],
    findings: served.length > 0 ? [{ topic: "trust", text: `${which} come from ${origin}.` }] : [],
    warnings: sampled,
    methods:
      served.length > 0
        ? [
            "Where token probabilities served, a cell's figures are computed from its distribution and not from its few samples. The probabilities were checked to agree between calls, and the answers drawn to fit them. Intervals allow for the probability that is missing, and for the variation between calls.",
          ]
        : [],
  };
}

const HINT =
  "Every answer was a bare value, so `probabilities: true` could give these figures from three calls a cell.";

function couldUseProbabilities({ conditions, samples, versions }: Evidence, cells: readonly Cell[]): boolean {
  const served = conditions.every(({ model, format }) => model?.endpoint.startsWith("http") && format === "bare");
  const isBare = ({ compliant, reasoning_tokens }: Sample) => compliant && !reasoning_tokens;
  return served && !versions && repeatsIn(cells).fewest > FEW_RUNS * ordersIn(samples) && samples.every(isBare);
}
