import { sum } from "d3-array";
import * as z from "zod";
import { hash } from "../../base/hash.js";
import type { Calls } from "../../collect/calls.js";
import { prepareExperiment } from "../../collect/prepare.js";
import type { Context } from "../../collect/types.js";
import { distributionOf } from "../../evidence/chances.js";
import type { Sample } from "../../evidence/types.js";
import { plainObject, positiveInt } from "../../plan/option-parts.js";
import { asking, calling, probabilitiesOption, sharedOptions } from "../../plan/options.js";
import { sharesOf, tally, votesToDraw } from "../../stats/index.js";
import type { Kind } from "../kind.js";
import type { Decision } from "./decision.js";
import { countVotes, labelsOption, votes, votesDesign } from "./index.js";

export const decideOptions = z.strictObject({
  ...asking.shape,
  ...calling.omit({ notes: true, dryRun: true }).shape,
  ...sharedOptions.pick({ read: true, retries: true, onRateLimit: true }).shape,
  log: calling.shape.log.describe("The call log. Default: none."),
  item: plainObject.optional().describe("The prompt's fields."),
  labels: labelsOption.optional().describe("The possible verdicts. Left out, the answer set is open."),
  runs: positiveInt.max(1000).optional().describe("The most readable votes. Default 15."),
  probabilities: probabilitiesOption.optional(),
  reasks: z.int().min(0).max(1000).optional().describe("Malformed answers that are asked again. Default 3."),
});

type Options = z.output<typeof decideOptions>;

const DEFAULT_RUNS = 15;

/** The votes still needed. A malformed answer takes no seat, so it is asked again. */
const stillNeeded = (counts: readonly number[], { runs = DEFAULT_RUNS }: Pick<Options, "runs">) =>
  votesToDraw("early", counts, sum(counts), runs);

/** Label votes on one item, drawn until the result is clear or too many answers were malformed. */
export const deciding: Kind = {
  ...(votes as unknown as Kind),
  options: decideOptions,
  prepare(input, context: Context) {
    const { item = {}, reasks = 3, log = false, ...rest } = input as Options;
    // Named for its question, so that one decision never continues the take of another.
    const name = rest.name ?? `decide:${hash([rest.prompt ?? null, rest.system ?? null, item])}`;
    const options = {
      ...rest,
      name,
      log,
      items: [item],
      runs: rest.runs ?? DEFAULT_RUNS,
      stop: "early" as const,
    };
    return prepareExperiment(
      options,
      { ...context, now: true, answersAnyway: true, promptIsText: true },
      {
        ...votesDesign(options, context.dir),
        needs(soFar) {
          const counts = countVotes(soFar);
          const malformed = soFar.length - sum(counts);
          // Never more in flight than the bound could still bear if all of them came back malformed.
          return Math.max(0, Math.min(stillNeeded(counts, options), reasks + 1 - malformed));
        },
      },
    );
  },
};

export function decisionIn(samples: Sample[], calls: Calls, options: Pick<Options, "runs">): Decision {
  const counted = tally(samples.flatMap(({ status, value }) => (status === "ok" ? String(value) : [])));
  const counts = [...counted.values()];
  const distribution = distributionOf(samples);
  const chances = distribution && sharesOf(distribution);
  const [first, second] = chances ?? counted;
  const decided = (chances !== undefined || stillNeeded(counts, options) === 0) && first?.[1] !== second?.[1];
  return {
    label: decided ? String(first![0]) : "undecided",
    decided,
    tally: Object.fromEntries(counted),
    ...(chances && { probabilities: Object.fromEntries(chances) }),
    malformed: samples.length - sum(counts),
    calls,
  };
}
