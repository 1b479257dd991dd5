import { mean } from "d3-array";
import * as z from "zod";
import { readScore } from "../../answers/score.js";
import { distinct } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { prepareExperiment } from "../../collect/prepare.js";
import { type Reader, rereadWith, withOwnReader } from "../../collect/reading.js";
import { strictObject } from "../../plan/json-schema.js";
import { sharedOptions } from "../../plan/options.js";
import { figure } from "../../report/figures.js";
import { sampleSd } from "../../stats/index.js";
import type { Kind } from "../kind.js";
import { analyse } from "./analyse.js";
import type { ScoreSettings } from "./tables.js";

const options = sharedOptions.extend({
  scale: z
    .array(z.number(), { error: "must be the lowest and highest score, such as [0, 100]." })
    .refine(
      (ends) => ends.length === 2 && ends[0]! < ends[1]!,
      "must be the lowest score, then the highest, such as [0, 100].",
    )
    .describe("The lowest and highest score."),
  threshold: z.number().optional().describe("A score at or above this passes a gate."),
});

const scoreReader =
  ({ scale }: ScoreSettings): Reader =>
  (text) =>
    readScore(text, scale) ?? undefined;

export const score: Kind<typeof options, ScoreSettings> = {
  options,

  prepare(options, context) {
    const { threshold } = options;
    const scale = options.scale as [number, number];
    if (threshold !== undefined && (threshold <= scale[0] || threshold > scale[1])) {
      throw new InputError(`must lie inside the scale: above ${scale[0]} and at most ${scale[1]}.`, ["threshold"]);
    }
    const settings = { scale, threshold };
    const read = withOwnReader(options.read, scoreReader(settings));
    const properties = { score: { type: "number", minimum: scale[0], maximum: scale[1] } };
    return prepareExperiment(options, context, {
      kind: "score",
      runs: 10,
      format: "bare",
      scale,
      schema: strictObject(properties),
      remembered: () => settings,
      settings: () => settings,
      reader: () => read,
      glance: {
        read,
        describe(cells) {
          const variance = mean(cells, (values) => (sampleSd(values as number[])?.value ?? Number.NaN) ** 2);
          return variance === undefined ? null : `SD ${figure(Math.sqrt(variance))}`;
        },
      },
    });
  },

  analyse,
  answerOf: ({ value }) => value,
  steadiness: ({ score_sd, collapsed }) => (score_sd === null || collapsed ? null : -(score_sd as number)),
  combine(parts) {
    const all = parts.map(({ evidence }) => evidence.settings);
    if (distinct(all.map(({ scale }) => String(scale))).length > 1)
      throw new InputError("cannot compare scores on different scales.");
    return all.at(-1)!;
  },
  reread: (evidence) => rereadWith(evidence, scoreReader(evidence.settings)),
};
