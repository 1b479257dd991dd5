import { mean } from "d3-array";
import * as z from "zod";
import { labelKey, labelReader, readOpenAnswer } from "../../answers/label.js";
import { firstDuplicate, isPresent, memoise, obtain } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { type Design, prepareExperiment } from "../../collect/prepare.js";
import { answerIn, type Reader, rereadWith, withOwnReader } from "../../collect/reading.js";
import { aliases } from "../../collect/samples.js";
import { strictObject } from "../../plan/json-schema.js";
import { positiveInt, word } from "../../plan/option-parts.js";
import { sharedOptions } from "../../plan/options.js";
import { percent } from "../../report/figures.js";
import type { Attempt } from "../../sampling/format.js";
import { pairAgreement, tally, votesToDraw } from "../../stats/index.js";
import type { Kind } from "../kind.js";
import { analyse } from "./analyse.js";
import type { VotesSettings } from "./tables.js";

export const labelsOption = z
  .array(word)
  .min(2)
  .refine(
    (labels) => firstDuplicate(labels.map(labelKey)) === undefined,
    "lists a label twice, or two that differ only in case or punctuation.",
  );

const options = sharedOptions.extend({
  labels: labelsOption.optional().describe("The possible answers. Left out, the answer set is open."),
  groupSize: positiveInt.optional().describe("Votes in a group. Default 5."),
  stop: z
    .enum(["settled", "early"])
    .optional()
    .describe(
      'Ends an item\'s votes once the rest cannot change the majority, or with "early" on a decisive lead too.',
    ),
});

/** In an open answer set, the first spelling seen stands for all that mean the same. */
function voteReader(labels: string[] | undefined, extracted = false): Reader {
  if (labels) {
    const read = labelReader(labels);
    return (text) => read(text) ?? undefined;
  }
  const spellings = new Map<string, string>();
  return (text) => {
    const answer = extracted ? text.trim() : readOpenAnswer(text);
    return answer ? obtain(spellings, labelKey(answer), () => answer) : undefined;
  };
}

/** Counts the votes among a cell's samples so far. */
export function voteCounter(reader: Reader): (samples: readonly (Attempt | undefined)[]) => number[] {
  const voteIn = memoise((text: string) => {
    try {
      return reader(text) ?? null;
    } catch {
      return null;
    }
  });
  return (samples) => [
    ...tally(
      samples
        .map((sample) => (sample?.outcome === "answered" ? voteIn(answerIn(sample.text, sample.tool_calls)) : null))
        .filter(isPresent),
    ).values(),
  ];
}

export function votesDesign({ labels, groupSize = 5, stop, read }: z.output<typeof options>): Design<VotesSettings> {
  const settings = { labels, groupSize, stop };
  const reader = () => withOwnReader(read, voteReader(labels, read !== undefined));
  const key = labels ? "label" : "answer";
  const counts = voteCounter(reader());
  return {
    kind: "votes",
    runs: 25,
    format: "bare",
    labels,
    schema: strictObject({ [key]: { type: "string", ...(labels && { enum: labels }) } }),
    remembered: () => settings,
    settings: (_, published) => ({ ...settings, stop: stop ?? published?.stop }),
    reader,
    quota: stop && ((runs) => (soFar) => votesToDraw(stop, counts(soFar), soFar.length, runs)),
    glance: {
      read: reader(),
      describe(cells) {
        const agreement = mean(cells, pairAgreement);
        return agreement === undefined ? null : `votes agree ${percent(agreement)}`;
      },
    },
  };
}

export const votes: Kind<typeof options, VotesSettings> = {
  options,
  prepare(options, context) {
    if (options.stop && options.answers !== undefined)
      throw new InputError("saves calls, and `answers` makes none. Remove it.", ["stop"]);
    if (options.stop && options.perturb)
      throw new InputError("inflates agreement, which `perturb` is there to measure. Keep one.", ["stop"]);
    return prepareExperiment(options, context, votesDesign(options));
  },
  analyse,
  // Votes that stopped on agreement would show more of it than there is.
  answerOf: ({ value }, { stop }) => (stop ? null : value),
  steadiness: ({ agreement }) => agreement as number | null,
  combine(parts) {
    const all = parts.map(({ evidence }) => evidence.settings);
    return all.find(({ stop }) => stop) ?? all.at(-1)!;
  },
  reread: (evidence) => rereadWith(evidence, voteReader(evidence.settings.labels)),
  withoutText({ items, samples, ...evidence }) {
    // In an open answer set, a vote is the model's own text.
    const alias = aliases();
    const hidden = <T>(vote: T) =>
      evidence.settings.labels || !isPresent(vote) ? vote : alias(labelKey(String(vote)));
    return {
      ...evidence,
      samples: samples.map((sample) => ({ ...sample, value: hidden(sample.value) })),
      items: items.map((item) => ({ ...item, gold: hidden(item.gold) })),
    };
  },
};
