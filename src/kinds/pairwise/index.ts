import { greatest } from "d3-array";
import * as z from "zod";
import { distinct, only } from "../../base/collections.js";
import { atOption, InputError } from "../../base/errors.js";
import { criteriaAsWritten, criteriaOption } from "../../collect/criteria.js";
import type { Design } from "../../collect/design.js";
import { prepareExperiment } from "../../collect/prepare.js";
import { rereadWith } from "../../collect/reading.js";
import type { Sample } from "../../evidence/types.js";
import { probabilitiesOption, ratersOption, rubricOption, sharedOptions } from "../../plan/options.js";
import type { Row } from "../../report/types.js";
import type { Kind } from "../kind.js";
import { labelsOption, stopOption, voteReader, votesDesign } from "../votes/index.js";
import { analyse } from "./analyse.js";
import { PAIRWISE_TABLES } from "./columns.js";
import { checkPairs, checkSlots, ORDERS, PROMPT_ID, pairsFromOutputs, pairsNamed, SYSTEMS } from "./pairs.js";
import type { PairwiseSettings } from "./verdicts.js";
import { bySystem, outcomeOf, writtenOutcome } from "./verdicts.js";

const options = sharedOptions.extend({
  labels: labelsOption
    .max(3)
    .optional()
    .describe("What the judge calls the first, the second and, if it is allowed, a tie. Default A, B and tie."),
  raters: ratersOption.optional(),
  criteria: criteriaOption(z.strictObject({ rubric: rubricOption.optional() })).optional(),
  stop: stopOption.optional(),
  probabilities: probabilitiesOption.optional(),
});

const outcomeIn = (sample: Sample, settings: PairwiseSettings) => outcomeOf(sample.value, sample.order, settings);

export const pairwise: Kind<typeof options, PairwiseSettings> = {
  options,

  prepare(given, context) {
    const { labels = ["A", "B", "tie"], stop, answers } = given;
    const made =
      given.items && atOption(["items"], () => pairsFromOutputs(given.items!, context.dir, answers === undefined));
    const options = made
      ? { ...given, items: made, cluster: given.cluster ?? PROMPT_ID, only: given.only && pairsNamed(made, given.only) }
      : given;
    if (answers === undefined && options.items === undefined)
      throw new InputError("is missing. Give the pairs, in columns a and b.", ["items"]);
    const settings = { labels, stop };
    const votes = votesDesign({ ...options, labels }, context.dir);
    return prepareExperiment<PairwiseSettings>(options, context, {
      ...(only(votes, "format", "criteria", "needs", "glance") as Pick<Design<PairwiseSettings>, "format">),
      kind: "pairwise",
      runs: 5,
      settings,
      columns: SYSTEMS,
      carried: SYSTEMS,
      ways(conditions) {
        checkSlots(conditions);
        return ORDERS;
      },
      settingsFrom(items, published) {
        atOption([answers === undefined || options.items ? "items" : "answers"], () =>
          checkPairs(items, answers === undefined),
        );
        return { stop: stop ?? published?.stop };
      },
      labels,
      reader: voteReader,
      possible: () => ({ values: labels }),
      field: () => ["label", { type: "string", enum: labels }],
      rating: {
        read: (written) => writtenOutcome(written, settings) ?? undefined,
        expected: () => "a, b or tie",
        consensus: votes.rating!.consensus,
      },
      remembered: () => ({ ...settings, criteria: options.criteria && criteriaAsWritten(votes.criteria!.each) }),
      async enrich({ items, samples }) {
        for (const item of items)
          for (const truth of item.criteria ?? [item]) truth.gold = bySystem(truth.gold, item, settings);
        for (const sample of samples) {
          sample.order ??= "ab";
          sample.outcome = outcomeIn(sample, settings);
        }
      },
    });
  },

  tables: PAIRWISE_TABLES,
  analyse,
  repeating: {
    level: "labels",
    answerOf: (sample, settings) => (settings.stop ? null : outcomeIn(sample, settings)),
    // Over both orders, so that a judge which always picks the first is not the steadiest.
    steadiness: ({ position_consistency, agreement }) => (position_consistency ?? agreement) as number | null,
    combine(parts) {
      const all = parts.map(({ evidence }) => evidence.settings);
      if (distinct(all.map(({ labels }) => String(labels.slice(0, 2)))).length > 1)
        throw new InputError("cannot compare verdicts whose slots have different labels.");
      return { ...greatest(all, ({ labels }) => labels.length)!, stop: all.find(({ stop }) => stop)?.stop };
    },
  },
  reread(evidence) {
    const read = rereadWith<PairwiseSettings>(voteReader)(evidence);
    return (sample) => ({ ...read?.(sample), outcome: outcomeIn(sample, evidence.settings) });
  },
  withoutText: ({ settings }) => ({
    settings,
    value: (written) => writtenOutcome(written, settings),
    columns: (sample) => only(sample, "value", "outcome") as Row,
    names: SYSTEMS,
  }),
};
