import { mean } from "d3-array";
import * as z from "zod";
import { refuseLimits } from "../../analysis/gate.js";
import { labelKey, labelReader, readOpenAnswer } from "../../answers/label.js";
import { distinct, firstDuplicate, groupBy, isPresent, memoise, obtain } from "../../base/collections.js";
import { atOption, InputError } from "../../base/errors.js";
import { list } from "../../base/text.js";
import { criteriaAsWritten, criteriaOption, namedCriteria } from "../../collect/criteria.js";
import type { Design } from "../../collect/design.js";
import { prepareExperiment } from "../../collect/prepare.js";
import type { ReaderFor } from "../../collect/reading.js";
import { NO, rereadWith, YES } from "../../collect/reading.js";
import { aliases } from "../../evidence/shareable.js";
import { settingsOf } from "../../evidence/types.js";
import { isMissing } from "../../plan/missing.js";
import { positiveInt, word } from "../../plan/option-parts.js";
import { probabilitiesOption, ratersOption, rubricOption, sharedOptions } from "../../plan/options.js";
import { loadRubric } from "../../plan/rubric.js";
import { percent } from "../../report/figures.js";
import type { Value } from "../../report/types.js";
import { pairAgreement, tally, votesToDraw } from "../../stats/index.js";
import type { Kind } from "../kind.js";
import { analyse } from "./analyse.js";
import type { VotesSettings } from "./ballots.js";
import { labelFor } from "./ballots.js";
import { VOTES_TABLES } from "./columns.js";

export const labelsOption = z
  .array(word)
  .min(2)
  .refine(
    (labels) => firstDuplicate(labels.map(labelKey)) === undefined,
    "lists a label twice, or two that differ only in case or punctuation.",
  );

export const stopOption = z
  .enum(["settled", "early"])
  .describe('Ends an item\'s votes once the rest cannot change the majority, or with "early" on a decisive lead too.');

const options = sharedOptions.extend({
  labels: labelsOption.optional().describe("The possible answers. Left out, the answer set is open."),
  multiple: z.boolean().optional().describe("An answer names any number of the labels, each a yes-or-no criterion."),
  raters: ratersOption.optional(),
  criteria: criteriaOption(
    z.strictObject({ labels: labelsOption.optional(), rubric: rubricOption.optional() }),
  ).optional(),
  groupSize: positiveInt.optional().describe("Votes in a group. Default 5."),
  stop: stopOption.optional(),
  probabilities: probabilitiesOption.optional(),
});

/** In an open answer set, the first spelling seen stands for all that mean the same. */
export const voteReader: ReaderFor<Pick<VotesSettings, "labels">> = ({ labels }, extracted) => {
  if (labels) {
    const read = labelReader(labels);
    return (text) => read(text) ?? undefined;
  }
  const spellings = new Map<string, string>();
  return (text) => {
    const answer = extracted ? text.trim() : readOpenAnswer(text);
    return answer ? obtain(spellings, labelKey(answer), () => answer) : undefined;
  };
};

/** How many votes each label has, the commonest first. */
export const countVotes = (values: readonly (Value | undefined)[]): number[] => [
  ...tally(values.filter(isPresent)).values(),
];

type Options = z.output<typeof options>;

function criteriaOf({ labels, multiple, criteria }: Options, dir: string): Design<VotesSettings>["criteria"] {
  if (!multiple) {
    const each = namedCriteria(criteria).map(([name, own]) => ({
      name,
      settings: { labels: own.labels ?? labels },
      rubric: atOption(["criteria", name, "rubric"], () => loadRubric(own.rubric, dir)) ?? undefined,
    }));
    return { each };
  }
  if (!labels || criteria)
    throw new InputError(labels ? "makes each label a criterion. Remove it or `criteria`." : "needs `labels`.", [
      "multiple",
    ]);
  return { each: labels.map((name) => ({ name, settings: { labels: [YES, NO] } })), form: "set" };
}

export function votesDesign(options: Options, dir: string): Design<VotesSettings> {
  const { labels, groupSize = 5, stop, multiple } = options;
  if (stop && options.answers !== undefined)
    throw new InputError("saves calls, and `answers` makes none. Remove it.", ["stop"]);
  if (stop && options.perturb)
    throw new InputError("inflates agreement, which `perturb` is there to measure. Keep one.", ["stop"]);
  if (stop) refuseLimits(options.expect, ["agreement"], "votes that `stop` early give no figure of spread");
  const settings = { labels, groupSize, stop };
  const criteria = criteriaOf(options, dir);
  return {
    kind: "votes",
    runs: 25,
    format: "bare",
    settings,
    settingsFrom: (_, published) => ({ stop: stop ?? published?.stop }),
    labels,
    criteria,
    reader: voteReader,
    possible: ({ labels }) => ({ values: labels }),
    field: ({ labels }) => [labels ? "label" : "answer", { type: "string", ...(labels && { enum: labels }) }],
    rating: {
      read: (written, { labels }) =>
        labels ? labelFor(written, labels) : isMissing(written) ? undefined : String(written).trim(),
      expected: ({ labels = [] }) => `one of ${list(labels, 12, "or")}`,
      consensus(ratings) {
        const [commonest = []] = [...groupBy(ratings, (rating) => labelKey(String(rating))).values()].sort(
          (a, b) => b.length - a.length,
        );
        return commonest.length > ratings.length / 2 ? commonest[0]! : null;
      },
    },
    remembered: () => ({ ...settings, multiple, criteria: options.criteria && criteriaAsWritten(criteria!.each) }),
    needs: stop && ((values, runs) => votesToDraw(stop, countVotes(values), values.length, runs)),
    glance(cells) {
      const agreement = mean(cells, (values) => pairAgreement(values));
      return agreement === undefined ? null : `votes agree ${percent(agreement)}`;
    },
  };
}

export const votes: Kind<typeof options, VotesSettings> = {
  options,
  prepare(options, context) {
    return prepareExperiment(options, context, votesDesign(options, context.dir));
  },
  tables: VOTES_TABLES,
  analyse,
  repeating: {
    level: "labels",
    // Votes that stopped on agreement would show more of it than there is.
    answerOf: ({ value }, { stop }) => (stop ? null : value),
    steadiness: ({ agreement }) => agreement as number | null,
    combine(parts) {
      const all = parts.map(({ evidence }) => evidence.settings);
      return all.find(({ stop }) => stop) ?? all.at(-1)!;
    },
  },
  reread: rereadWith<VotesSettings>(voteReader),
  withoutText({ settings, criteria }) {
    const each = (criteria?.each ?? [undefined]).map((one) => settingsOf(settings, one).labels ?? []);
    const labels = distinct(each.flat());
    const alias = aliases();
    // In an open answer set, a vote is the model's own text.
    return {
      settings,
      value: memoise((vote: unknown) =>
        labels.includes(vote as string) ? (vote as string) : (labelFor(vote, labels) ?? alias(labelKey(String(vote)))),
      ),
    };
  },
};
