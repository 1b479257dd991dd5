import * as z from "zod";
import { distinct, groupBy, only } from "../../base/collections.js";
import { atOption, InputError } from "../../base/errors.js";
import { remember } from "../../collect/plan.js";
import { prepareExperiment } from "../../collect/prepare.js";
import { freeText } from "../../collect/reading.js";
import type { Context } from "../../collect/types.js";
import { checkModel } from "../../models/backend.js";
import { mergeParams } from "../../plan/conditions.js";
import { resolveModel } from "../../plan/model.js";
import type { Model } from "../../plan/model-types.js";
import { sharedOptions } from "../../plan/options.js";
import type { Item } from "../../plan/types.js";
import type { Kind } from "../kind.js";
import { analyse } from "./analyse.js";
import { type Catalogue, catalogueOption, loadCatalogue } from "./catalogue.js";
import { COVERAGE_TABLES } from "./columns.js";
import { combine } from "./combine.js";
import { findIssues } from "./find.js";
import { JUDGE_VOTES, type Judge, matchOption } from "./match.js";
import { shareable } from "./shareable.js";
import type { CoverageSettings } from "./tables.js";

const options = sharedOptions.omit({ read: true }).extend({
  issues: z
    .union([z.string().min(1), ...catalogueOption.options])
    .optional()
    .describe("A catalogue: a list, a map from item to list, or a YAML file of either."),
  match: matchOption
    .optional()
    .describe("How an issue is found in an answer: by patterns, a function, or a judge model."),
});

export const coverage: Kind<typeof options, CoverageSettings> = {
  options,

  prepare(options, context) {
    const { match = "patterns" } = options;
    const method = match === "patterns" ? match : typeof match === "function" ? "function" : "judge";
    const judging = typeof match === "object" && !options.offline && !options.dryRun;
    const helpers = judging ? [atOption(["match"], () => checkedJudge(match, context))] : [];
    let catalogue: Catalogue | undefined;
    function catalogueFor(items: readonly Item[]): Catalogue {
      const rules = {
        useGold: method !== "patterns",
        subset: Boolean(options.limit ?? options.only ?? options.holdout),
      };
      catalogue ??= atOption(["issues"], () => loadCatalogue(options.issues, context.dir, items, rules));
      return catalogue;
    }

    return prepareExperiment<CoverageSettings>(options, context, {
      kind: "coverage",
      runs: 10,
      format: "free",
      columns: ["issues"],
      remembered: (items) => ({
        match: typeof match === "object" ? withoutAddress(match) : remember(match),
        issues: asWritten(catalogueFor(items)),
      }),
      logs: method === "judge",
      helpers,
      helperCalls: (item) =>
        typeof match === "object" ? catalogue!.get(item)!.length * (match.votes ?? JUDGE_VOTES) : 0,
      reader: () => freeText,
      settings: { method, issues: [], itemIssues: [], matches: [], undecided: [], unmatched: [] },
      settingsFrom(items) {
        const lists = items.map(({ id }) => catalogueFor(items).get(id)!);
        const issues = distinct(lists.flat());
        const blind = method === "patterns" && issues.find(({ patterns }) => patterns.length === 0);
        if (blind)
          throw new InputError(`"${blind.id}" has no patterns. Add some, or set \`match\` to a judge or a function.`, [
            "issues",
          ]);
        const places = new Map(issues.map((issue, i) => [issue, i]));
        return {
          issues: issues.map(({ id, description, patterns }) => ({ id, description, patterns: patterns.map(String) })),
          itemIssues: lists.map((some) => some.map((issue) => places.get(issue)!)),
        };
      },
      enrich: (evidence, tools) => findIssues(evidence, catalogue!, match, tools, context),
    });
  },

  tables: COVERAGE_TABLES,
  analyse,
  repeating: {
    level: "labels",
    answerOf: ({ value }) => value,
    steadiness: ({ overlap }) => overlap as number | null,
    combine,
  },
  takenAsRecorded: true,
  withoutText: shareable,
};

/** The judge's model, checked before any answer is paid for. */
function checkedJudge({ model, params }: Judge, { dir }: Context): Model {
  atOption(["params"], () => mergeParams(params));
  const judge = atOption(["model"], () => resolveModel(model, dir));
  checkModel(judge);
  return judge;
}

/** The catalogue as an `issues` option that the log can hold. */
function asWritten(catalogue: Catalogue) {
  const uses = groupBy(
    [...catalogue].flatMap(([item, issues]) => issues.map((issue) => ({ item, issue }))),
    ({ issue }) => issue,
  );
  return [...uses].map(([issue, some]) => ({
    ...issue,
    patterns: issue.patterns.map(remember),
    items: some.length < catalogue.size ? some.map(({ item }) => item) : undefined,
  }));
}

/** An address may hold credentials, and a replay finds it in the judge's own run line. */
function withoutAddress({ model, ...judge }: Judge): unknown {
  if (typeof model === "string") return { ...judge, model };
  return model.call || model.command || model.sdk
    ? remember(() => {})
    : { ...judge, model: only(model, "name", "version", "quantization", "server") };
}
