import type { Format } from "../answers/format.js";
import { distinct } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { count, fold } from "../base/text.js";
import type { Evidence } from "../evidence/types.js";
import { carryColumns } from "../evidence/types.js";
import type { SharedOptions } from "../plan/options.js";
import { suggest } from "../plan/suggest.js";
import { Session } from "../sampling/session.js";
import { oneForEachCriterion } from "./criteria.js";
import type { AnalysisOptions, Design, Workbench } from "./design.js";
import { keptColumns, readerOf } from "./design.js";
import { fromAnswers } from "./from-answers.js";
import { itemFacts, keptValue } from "./item-facts.js";
import { logOf, nameOf } from "./plan.js";
import { sampleReader, toFormat } from "./reading.js";
import { publicCondition, toSample, withoutPaths } from "./samples.js";
import { logNotices } from "./sampling.js";
import { fromModel, type SampleSource } from "./sources.js";
import { truthColumns } from "./truth.js";
import type { Collected, Context, Prepared } from "./types.js";

export function prepareExperiment<Settings>(
  options: SharedOptions & AnalysisOptions,
  context: Context,
  given: Design<Settings>,
): Prepared<Settings> {
  const { raters, against, by, cluster } = options;
  const keep = keptColumns(options);
  const columns = [...(given.columns ?? []), ...keep, ...truthColumns(given.criteria?.each ?? [], raters)];
  const design = { ...given, columns };
  const usesLog = options.answers === undefined || design.logs;
  const session = new Session(logOf(usesLog ? options : { log: false }, context.dir), options, context.account);
  if (!options.offline) session.budget.approve(0, design.helpers ?? []);
  const source =
    options.answers === undefined
      ? fromModel(options, context, design, session)
      : fromAnswers(options, context, design);

  const { criteria, ways } = source;
  const formatOf = ({ params }: SampleSource["conditions"][number]): Format => {
    if (options.format) return toFormat(options.format);
    if (/json/.test(JSON.stringify(params?.response_format ?? ""))) return "json";
    if (design.format !== "bare") return design.format;
    if (source.mostlyJson) return "json";
    // Several values have no bare form.
    return criteria && criteria.form !== "apart" ? "free" : "bare";
  };
  const settings = design.settingsFrom
    ? { ...design.settings, ...design.settingsFrom(source.items, source.published as Settings | undefined) }
    : design.settings;
  const carried = distinct([...keep, ...(design.carried ?? []).filter((name) => source.items[0]!.fields.has(name))]);
  const described = { settings, criteria, ways, raters, keep: carried.length > 0 ? carried : undefined };
  checkKept(options, source);
  const outline: Evidence<Settings> = {
    kind: design.kind,
    name: nameOf(design.kind, options, context),
    title: options.title,
    notes: options.notes,
    ...described,
    against,
    probabilities: options.probabilities || undefined,
    by: by && fold(by),
    cluster: cluster && fold(cluster),
    conditions: source.conditions.map((condition) => ({
      ...publicCondition(condition),
      format: formatOf(condition),
    })),
    items: itemFacts(source, described, design.rating),
    heldOut: source.heldOut,
    samples: [],
    missing: 0,
    formatAssumed: (options.answers !== undefined && options.format === undefined) || undefined,
    ownReader: options.read === undefined ? undefined : true,
    shuffle: options.shuffle,
    expect: options.expect,
  };

  async function collect(): Promise<Collected<Settings>> {
    const { samples: answers, missing, end, stages, ...counts } = await source.gather();
    const samples = criteria ? oneForEachCriterion(answers, criteria) : answers;
    const problems: string[] = [];
    const read = sampleReader(outline, readerOf(design, options, source), problems);
    for (const sample of samples) Object.assign(sample, read(sample));
    carryColumns(outline, samples);

    const conditions = outline.conditions.map((condition) => ({ ...condition, chances: stages?.get(condition.name) }));
    const evidence = { ...outline, conditions, samples, missing };
    const { experiment, take } = source;
    let helperFailed = false;
    const tools: Workbench = {
      session,
      experiment,
      take,
      items: new Map(source.items.map((item) => [item.id, item])),
      count(calls, open) {
        helperFailed ||= open;
        for (const key of ["new", "reused", "failed"] as const) counts.calls[key] += calls[key];
      },
    };
    await session.logging(async () => {
      await design.enrich?.(evidence, tools);
      end?.(helperFailed);
    });
    const notices = [...source.notices, ...logNotices(session)];
    if (problems.length > 0) {
      notices.push(
        `\`read\` threw on ${count(problems.length, "distinct answer")}, now counted as unparsed: ${withoutPaths(problems[0]!)}`,
      );
    }
    const logged =
      options.answers === undefined ? { log: session.log.file ?? (false as const), experiment } : undefined;
    return { evidence, ...counts, notices, stop: session.stop, logged, helperFailed };
  }
  return { outline, notices: source.notices, preview: source.preview, collect: () => session.guard(collect) };
}

/** Refuses a column that is to be carried and is not there, or would hide one of ours. */
function checkKept(
  options: AnalysisOptions,
  { items, conditions, answerColumns = [] }: Pick<SampleSource, "items" | "conditions" | "answerColumns">,
): void {
  const known = distinct(items.flatMap(({ fields }) => [...fields.keys()]));
  for (const option of ["by", "cluster", "keep"] as const) {
    for (const name of [options[option] ?? []].flat().map(fold)) {
      const refuse = (problem: string) => new InputError(problem, [option]);
      if (
        Object.hasOwn(toSample({ item: "", condition: "", rep: 0 }, {}), name) ||
        (name === "gold" && option !== "by")
      )
        throw refuse(`"${name}" is the name of a column of our own. Rename yours.`);
      if (conditions.some(({ factors }) => factors?.[name] !== undefined))
        throw refuse(`"${name}" is a factor of the conditions too. Rename the column.`);
      if (option === "keep" && answerColumns.includes(name)) continue;
      if (!known.includes(name))
        throw refuse(`the items have no column "${name}". ${suggest(name, known) || "Give `items` with it."}`);
      const blank = option === "cluster" && items.find(({ fields }) => keptValue(fields.get(name), name) === null);
      if (blank) throw refuse(`item "${blank.id}" has no ${name}. Fill it in.`);
    }
  }
}
