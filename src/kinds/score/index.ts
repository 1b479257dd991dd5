import { mean } from "d3-array";
import * as z from "zod";
import { refuseLimits } from "../../analysis/gate.js";
import { readScore } from "../../answers/score.js";
import { distinct } from "../../base/collections.js";
import { atOption, InputError } from "../../base/errors.js";
import { criteriaAsWritten, criteriaOption, namedCriteria } from "../../collect/criteria.js";
import { prepareExperiment } from "../../collect/prepare.js";
import type { ReaderFor } from "../../collect/reading.js";
import { rereadWith } from "../../collect/reading.js";
import type { Limits } from "../../evidence/types.js";
import { probabilitiesOption, ratersOption, rubricOption, sharedOptions } from "../../plan/options.js";
import { loadRubric } from "../../plan/rubric.js";
import { figure } from "../../report/figures.js";
import { sampleSd } from "../../stats/index.js";
import type { Kind } from "../kind.js";
import { analyse } from "./analyse.js";
import { SCORE_TABLES } from "./columns.js";
import type { ScoreSettings } from "./tables.js";
import { goldScore } from "./tables.js";

const ownOptions = z.strictObject({
  scale: z
    .array(z.number(), { error: "must be the lowest and highest score, such as [0, 100]." })
    .refine(
      (ends) => ends.length === 2 && ends[0]! < ends[1]!,
      "must be the lowest score, then the highest, such as [0, 100].",
    )
    .optional()
    .describe("The lowest and highest score."),
  threshold: z.number().optional().describe("A score at or above this passes a gate."),
});

const options = sharedOptions.extend({
  ...ownOptions.shape,
  probabilities: probabilitiesOption.optional(),
  raters: ratersOption.optional(),
  criteria: criteriaOption(ownOptions.extend({ rubric: rubricOption.optional() })).optional(),
});

const scoreReader: ReaderFor<ScoreSettings> =
  ({ scale }) =>
  (text) =>
    readScore(text, scale) ?? undefined;

function checked({ scale, threshold }: z.output<typeof ownOptions>): ScoreSettings {
  if (!scale) throw new InputError("is missing. Give the lowest and highest score, such as [0, 100].", ["scale"]);
  const [lowest, highest] = scale as [number, number];
  if (threshold !== undefined && (threshold <= lowest || threshold > highest))
    throw new InputError(`must lie inside the scale: above ${lowest} and at most ${highest}.`, ["threshold"]);
  return { scale: [lowest, highest], threshold };
}

function checkExpected(expect: Limits | undefined, all: ScoreSettings[]): void {
  if (all.some(({ threshold }) => threshold === undefined))
    refuseLimits(expect, ["flip_chance", "pass_share"], "it needs a `threshold`");
  const isOutside = (limit?: number) =>
    limit !== undefined && all.every(({ scale }) => limit < scale[0] || limit > scale[1]);
  if (Object.values(expect?.score_mean ?? {}).some(isOutside))
    throw new InputError("lies outside the scale.", ["expect", "score_mean"]);
}

export const score: Kind<typeof options, ScoreSettings> = {
  options,

  prepare(options, context) {
    const each = namedCriteria(options.criteria).map(([name, { rubric, ...own }]) =>
      atOption(options.scale || own.scale ? ["criteria", name] : [], () => {
        const settings = checked({ ...options, ...own });
        // A criterion with no rubric of its own is asked with the shared one, whose bands must then fit its scale.
        if (!rubric && own.scale) atOption(["scale"], () => loadRubric(options.rubric, context.dir, settings.scale));
        return {
          name,
          settings,
          rubric: atOption(["rubric"], () => loadRubric(rubric, context.dir, settings.scale)) ?? undefined,
        };
      }),
    );
    const settings = each[0] && !options.scale ? each[0].settings : checked(options);
    checkExpected(options.expect, each.length > 0 ? each.map((one) => one.settings) : [settings]);
    return prepareExperiment(options, context, {
      kind: "score",
      runs: 10,
      format: "bare",
      settings,
      scale: settings.scale,
      criteria: { each },
      reader: scoreReader,
      possible: ({ scale }) => ({ scale }),
      field: ({ scale }) => ["score", { type: "number", minimum: scale[0], maximum: scale[1] }],
      rating: {
        read: (written, settings) => goldScore(written, settings) ?? undefined,
        expected: ({ scale }) => `a score from ${scale[0]} to ${scale[1]}`,
        consensus: (ratings) => mean(ratings as number[]) ?? null,
      },
      remembered: () => (each.length > 0 ? { criteria: criteriaAsWritten(each) } : { ...settings }),
      glance(cells) {
        const variance = mean(cells, (values) => (sampleSd(values as number[])?.value ?? Number.NaN) ** 2);
        return variance === undefined ? null : `SD ${figure(Math.sqrt(variance))}`;
      },
    });
  },

  tables: SCORE_TABLES,
  analyse,
  repeating: {
    level: "numbers",
    answerOf: ({ value }) => value,
    steadiness: ({ score_sd, collapsed }) => (score_sd === null || collapsed ? null : -(score_sd as number)),
    combine(parts) {
      const all = parts.map(({ evidence }) => evidence.settings);
      if (distinct(all.map(({ scale }) => String(scale))).length > 1)
        throw new InputError("cannot compare scores on different scales.");
      return all.at(-1)!;
    },
  },
  withoutText: ({ settings, criteria }) => ({
    settings,
    // A gold that is no score may be anything. With criteria, each has a scale of its own.
    value: (value) => goldScore(value, criteria ? { scale: [-Infinity, Infinity] } : settings),
  }),
  reread: rereadWith(scoreReader),
};
