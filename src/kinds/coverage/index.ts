import * as z from "zod";
import { stripThinking } from "../../answers/thinking.js";
import { distinct, groupBy, obtain } from "../../base/collections.js";
import { atOption, InputError } from "../../base/errors.js";
import { hash } from "../../base/hash.js";
import type { Tools } from "../../collect/design.js";
import { remember } from "../../collect/plan.js";
import { prepareExperiment } from "../../collect/prepare.js";
import { freeText } from "../../collect/reading.js";
import { publicModel } from "../../collect/samples.js";
import type { Context } from "../../collect/types.js";
import type { Evidence } from "../../evidence/types.js";
import { keyFor } from "../../models/client.js";
import { mergeParams } from "../../plan/conditions.js";
import { resolveModel } from "../../plan/model.js";
import type { Model } from "../../plan/model-types.js";
import { sharedOptions } from "../../plan/options.js";
import type { Item } from "../../plan/types.js";
import type { Kind } from "../kind.js";
import { analyse } from "./analyse.js";
import { type Catalogue, catalogueOption, loadCatalogue } from "./catalogue.js";
import {
  JUDGE_VOTES,
  type Judge,
  matchFunction,
  matchJudge,
  matchOption,
  matchPatterns,
  passageFinder,
  type Verdict,
} from "./match.js";
import { type CoverageSettings, passageIn } from "./tables.js";

const options = sharedOptions.omit({ read: true }).extend({
  issues: z
    .union([z.string().min(1), ...catalogueOption.options])
    .optional()
    .describe("A catalogue: a list, a map from item to list, or a YAML file of either."),
  match: matchOption
    .optional()
    .describe("How an issue is found in an answer: by patterns, a function, or a judge model."),
});

type Options = z.output<typeof options>;

export const coverage: Kind<typeof options, CoverageSettings> = {
  options,

  prepare(options, context) {
    const { match = "patterns" } = options;
    const method = match === "patterns" ? match : typeof match === "function" ? "function" : "judge";
    const judging = typeof match === "object" && !options.offline && !options.dryRun;
    const helpers = judging ? [atOption(["match"], () => checkedJudge(match, context))] : [];
    let catalogue: Catalogue | undefined;
    function catalogueFor(items: readonly Item[]): Catalogue {
      const rules = { useGold: method !== "patterns", subset: options.limit !== undefined };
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

  analyse,
  answerOf: ({ value }) => value,
  steadiness: ({ overlap }) => overlap as number | null,
  hasPrivateGold: true,
  combine(parts, items) {
    const issuesOf = new Map<string, CoverageSettings["issues"]>();
    for (const { items, settings } of parts.map(({ evidence }) => evidence)) {
      items.forEach(({ id }, i) => {
        const own = settings.itemIssues[i]!.map((place) => settings.issues[place]!);
        if (hash(obtain(issuesOf, id, () => own)) !== hash(own))
          throw new InputError(`the results have different catalogues for item "${id}". Run them with the same one.`);
      });
    }
    const issues = distinct([...issuesOf.values()].flat());
    const places = new Map(issues.map((issue, i) => [issue, i]));
    const moved = <K extends "matches" | "undecided" | "unmatched">(key: K) =>
      parts.flatMap(({ evidence, places }) =>
        evidence.settings[key].flatMap(([sample, ...rest]) =>
          places.has(sample) ? [[places.get(sample), ...rest]] : [],
        ),
      ) as CoverageSettings[K];
    return {
      ...parts.at(-1)!.evidence.settings,
      issues,
      itemIssues: items.map(({ id }) => issuesOf.get(id)!.map((issue) => places.get(issue)!)),
      matches: moved("matches"),
      undecided: moved("undecided"),
      unmatched: moved("unmatched"),
    };
  },
  withoutText({ settings, ...evidence }) {
    const issues = settings.issues.map(({ id }) => ({ id, description: "", patterns: [] }));
    const matches = settings.matches.map(([sample, issue]): CoverageSettings["matches"][number] => [
      sample,
      issue,
      null,
    ]);
    return {
      ...evidence,
      settings: { ...settings, issues, matches, unmatched: settings.unmatched.map(([sample]) => [sample, null]) },
    };
  },
};

/** The judge's model, checked before any answer is paid for. */
function checkedJudge({ model, params }: Judge, { dir }: Context): Model {
  atOption(["params"], () => mergeParams(params));
  const judge = atOption(["model"], () => resolveModel(model, dir));
  if (judge.connection?.type === "server") keyFor(judge.connection);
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
  return model.call || model.command
    ? remember(() => {})
    : { ...judge, model: { name: model.name, version: model.version } };
}

async function findIssues(
  evidence: Evidence<CoverageSettings>,
  catalogue: Catalogue,
  match: NonNullable<Options["match"]>,
  tools: Tools,
  context: Context,
) {
  const { samples, settings } = evidence;
  const passagesOf = passageFinder();
  const readable = samples.flatMap(({ status, item, text }, index) =>
    status === "ok" ? { index, item, text: text!, passages: passagesOf(text!) } : [],
  );
  const questions = readable.flatMap((answer) => catalogue.get(answer.item)!.map((issue) => ({ answer, issue })));

  let verdicts: Verdict[] = [];
  if (match === "patterns") verdicts = matchPatterns(questions);
  else if (typeof match === "function") verdicts = await matchFunction(questions, match, tools);
  else if (questions.length > 0) {
    const judged = await matchJudge(questions, match, tools, context);
    verdicts = judged.verdicts;
    settings.judge = {
      model: publicModel(judged.judge.model),
      params: judged.judge.params,
      votes: match.votes ?? JUDGE_VOTES,
    };
  }

  let next = 0;
  for (const sample of samples)
    sample.chars = sample.status === "ok" ? stripThinking(sample.text!).trim().length : null;
  for (const { index, item, text, passages } of readable) {
    const found = catalogue.get(item)!.map(({ id }) => ({ id, verdict: verdicts[next++] ?? null }));
    for (const { id, verdict } of found) {
      if (verdict === null) settings.undecided.push([index, id]);
      else if (verdict.length > 0) settings.matches.push([index, id, passageIn(text, verdict[0]!)]);
    }
    // While one match is undecided, so is the set of issues that the answer raises.
    if (found.every(({ verdict }) => verdict))
      samples[index]!.value =
        found.flatMap(({ id, verdict }) => (verdict!.length > 0 ? id : [])).join(", ") || "(none)";
    const shown = found.flatMap(({ verdict }) => verdict ?? []);
    for (const passage of passages) {
      if (!shown.some((quoted) => passage.includes(quoted) || quoted.includes(passage)))
        settings.unmatched.push([index, passageIn(text, passage)]);
    }
  }
}
