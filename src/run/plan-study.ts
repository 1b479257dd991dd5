import { greatest, mean } from "d3-array";
import * as z from "zod";
import { byCondition, clustersOf, meanRuns } from "../analysis/cells.js";
import { pairedCells } from "../analysis/contrasts.js";
import { capital, inPoints } from "../analysis/sentences.js";
import type { Quantity } from "../analysis/types.js";
import { isPresent } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { count } from "../base/text.js";
import type { Cell, Evidence } from "../evidence/types.js";
import { ordersIn } from "../evidence/types.js";
import { costOf } from "../models/prices.js";
import type { Price } from "../plan/model-types.js";
import { positiveInt } from "../plan/option-parts.js";
import { validate } from "../plan/validate.js";
import { exact, percent, rounded } from "../report/figures.js";
import type { Goal, VarianceParts } from "../stats/index.js";
import { cheapestRuns, FEWEST_TO_PLAN, planSize, varianceParts, variancePartsOfMean } from "../stats/index.js";
import { analysisOf } from "./analyse.js";
import { backingOf, evidenceOf } from "./result.js";
import type { Summary } from "./result-types.js";

export interface PlanOptions {
  /** The smallest difference that matters: in points for scores, and as a share, such as 0.02, for accuracy. */
  detect?: number;
  /** The chance of showing it. Default 0.8. */
  power?: number;
  /** In place of `detect`, the full width that the 95% interval should come down to. */
  width?: number;
  /** The most to spend, in US dollars. Alone, it asks what that much can show. */
  usd?: number;
  /** Runs for each item. Default: the number that makes the study cheapest. */
  runs?: number;
  /** What finding one more item costs, counted in calls. Default 10. */
  itemCost?: number;
  /** US dollars per million tokens, where the model's price is not known. */
  price?: { input: number; output: number };
}

export interface StudyPlan {
  items: number;
  runs: number;
  calls: number;
  /** Null where the price or the token counts are unknown. */
  usd: number | null;
  headline: string;
}

const positive = z.number().positive();

const planOptions = z
  .strictObject({
    detect: positive.optional(),
    power: z.number().min(0.5).max(0.999).default(0.8),
    width: positive.optional(),
    usd: positive.optional(),
    runs: positiveInt.optional(),
    itemCost: z.number().min(0).default(10),
    price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
  })
  .refine(({ detect, width, usd }) => (detect ?? width ?? usd) !== undefined, "needs `detect`, `width` or `usd`.")
  .refine(
    ({ detect, width }) => detect === undefined || width === undefined,
    "has both `detect` and `width`. Keep one.",
  );

const MOST_RUNS = 100;

/** How many items and runs it takes to show a difference, or to narrow an interval, going by a pilot. */
export function planStudy(pilot: Summary, options: PlanOptions): StudyPlan {
  const { detect, width, power, usd: limit, itemCost, price, runs: given } = validate(planOptions, options);
  const evidence = evidenceOf(pilot);
  const pilots = analysisOf(evidence).quantities.flatMap((quantity) => pilotsOf(evidence, quantity));
  if (pilots.length === 0) {
    throw new InputError(
      "this pilot has no figure to plan for. It needs two or more items, with scores, labels, gold or issues, and no `stop`.",
    );
  }
  if (pilots.every(({ parts }) => isFlat(parts)))
    throw new InputError("nothing varied in this pilot, so it cannot say how much a study needs. Give it more items.");
  const { unit, range = Infinity } = pilots[0]!.quantity;
  if ((detect ?? width ?? 0) > range)
    throw new InputError(`is more than the whole scale, of ${inPoints(range)}.`, [detect ? "detect" : "width"]);
  if (unit === "share" && (detect ?? width ?? 0) >= 1)
    throw new InputError("is a share: write 0.02 for two points.", [detect ? "detect" : "width"]);

  // Calls for one run of one item, under all the conditions and in all the ways.
  const perRun =
    evidence.conditions.length *
    ordersIn(evidence.samples) *
    (evidence.criteria?.form === "apart" ? evidence.criteria.each.length : 1);
  const perCall = callPrice(pilot, price);
  if (limit !== undefined && !perCall)
    throw new InputError(
      "needs the cost of a call, and the pilot does not show one. Give `price`, on answers that have token counts.",
      ["usd"],
    );

  const goal = width ? { width } : { detect: detect ?? 1, power };
  function hardest(cost: number, reach: Goal = goal) {
    const plans = pilots.map(({ parts, quantity }) => {
      // A small pilot may show no variance between items by luck, which must not send all the money to runs.
      const unseen = ((parts.run ?? 0) / meanRuns(quantity.cells)) * Math.sqrt(2 / parts.df);
      const runs = given ?? cheapestRuns({ ...parts, item: Math.max(parts.item, unseen) }, cost / perRun, MOST_RUNS);
      const items = planSize({ pilot: parts, runs, ...reach });
      const calls = items * runs * perRun;
      return { items, runs, calls, usd: perCall === null ? null : calls * perCall, quantity };
    });
    return greatest(plans, ({ calls }) => calls)!;
  }
  const size = (amount: number) => (unit === "share" ? inPoints(amount * 100) : rounded(amount));
  const takes = ({ items, runs, calls, usd }: Omit<StudyPlan, "headline">) =>
    `${count(items, "item")} with ${count(runs, "run")} each: ${count(calls, "call")}${usd ? `, for about $${rounded(usd)}` : ""}`;
  const aim = (amount: number, { name }: Quantity) =>
    width
      ? `narrow the interval of ${evidence.conditions.length > 1 ? "the difference in " : ""}${name} to a width of ${size(amount)}`
      : `show a difference of ${size(amount)} in ${name}${evidence.conditions.length > 1 ? "" : " from a fixed target"}, with a chance of ${percent(power)}`;

  // Money buys only calls, and those go furthest on new items.
  const affordable = ({ usd }: { usd: number | null }) => limit === undefined || usd! <= limit;
  const wanted = detect ?? width;
  const { quantity, ...plan } = [hardest(itemCost)].find((each) => wanted && affordable(each)) ?? hardest(0);
  if (wanted && affordable(plan)) return { ...plan, headline: `To ${aim(wanted, quantity)}, plan on ${takes(plan)}.` };

  const items = Math.floor(limit! / (perCall! * plan.runs * perRun));
  if (items < FEWEST_TO_PLAN)
    throw new InputError(`buys fewer than ${FEWEST_TO_PLAN} items, which can show nothing. Raise it.`, ["usd"]);
  const calls = items * plan.runs * perRun;
  const bought = { items, runs: plan.runs, calls, usd: calls * perCall! };
  // The items needed fall with the square of the difference, which a very small one shows free of rounding.
  const tiny = 1e-4;
  const reached = tiny * Math.sqrt(hardest(0, width ? { width: tiny } : { detect: tiny, power }).items / (items - 2));
  const shortfall = wanted ? ` ${capital(size(wanted))} would cost about $${rounded(plan.usd!)}.` : "";
  return {
    ...bought,
    headline: `$${exact(limit!)} buys ${takes({ ...bought, usd: null })}, enough to ${aim(reached, quantity)}.${shortfall}`,
  };
}

/** What the pilot shows of the variance of each difference or, under one condition, of the mean. */
function pilotsOf(evidence: Evidence, quantity: Quantity): { parts: VarianceParts; quantity: Quantity }[] {
  const { cells, numbersOf } = quantity;
  const places = new Map(cells.map((cell, place) => [cell, place]));
  const numbers = (cell: Cell) => numbersOf(places.get(cell)!);
  const all =
    evidence.conditions.length === 1
      ? [variancePartsOfMean(cells.map(numbers), clustersOf(evidence, cells))]
      : pairedCells(evidence, cells).map((paired) =>
          varianceParts(
            paired.cells.map(([a, b]) => [numbers(a), numbers(b)]),
            clustersOf(
              evidence,
              paired.cells.map(([cell]) => cell),
            ),
          ),
        );
  return all.filter(isPresent).map((parts) => {
    // A share that never varied still may. By Laplace's rule, the next item differs with this chance.
    const chance = 1 / (parts.df + 3);
    return {
      parts: isFlat(parts) && quantity.unit === "share" ? { ...parts, item: chance * (1 - chance) } : parts,
      quantity,
    };
  });
}

const isFlat = ({ item, run }: VarianceParts) => item === 0 && !run;

/** The mean cost of the pilot's calls. Null unless it is known under every condition. */
function callPrice(pilot: Summary, price: PlanOptions["price"]): number | null {
  const { evidence, origin } = backingOf(pilot);
  const options = (origin?.options ?? {}) as {
    model?: { price?: Price };
    conditions?: Record<string, { model?: { price?: Price } } | null>;
  };
  const costs = [...byCondition(evidence, evidence.samples)].map(([name, samples]) => {
    const info = evidence.conditions.find((condition) => condition.name === name)!.model ?? { name: "", endpoint: "" };
    const model = { info, price: price ?? (options.conditions?.[name]?.model ?? options.model)?.price };
    const usage = {
      input_tokens: mean(samples, (each) => each.input_tokens),
      output_tokens: mean(samples, (each) => each.output_tokens),
    };
    return usage.input_tokens === undefined ? null : costOf(model, usage);
  });
  return costs.includes(null) ? null : mean(costs)!;
}
