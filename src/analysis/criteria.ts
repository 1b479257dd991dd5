import { greatest, mean } from "d3-array";
import { countIf, distinct, groupBy, isPresent } from "../base/collections.js";
import { clip, count, list, quote } from "../base/text.js";
import type { Column, Tables } from "../evidence/columns.js";
import type { Criterion, Evidence, Sample } from "../evidence/types.js";
import { settingsOf } from "../evidence/types.js";
import type { Chart, Row, Warning } from "../report/types.js";
import { intervalChart } from "./charts.js";
import { ranked } from "./headline.js";
import { extremes, twoDecimals } from "./sentences.js";
import type { Analysis, Finding } from "./types.js";
import { joined } from "./types.js";
import { truthOf } from "./validity/truth.js";

// An experiment with criteria is analysed once for each, as if it had no other, and the analyses are then set together.

/** The evidence on one criterion alone. */
function evidenceOn(evidence: Evidence, criterion: Criterion, place: number, samples: Sample[]): Evidence {
  return {
    ...evidence,
    criteria: undefined,
    settings: settingsOf(evidence.settings, criterion),
    conditions: evidence.conditions.map((condition) => ({
      ...condition,
      rubric: condition.rubrics?.[place] ?? criterion.rubric ?? condition.rubric,
    })),
    items: evidence.items.map((item) => ({ ...item, ...item.criteria?.[place] })),
    samples,
  };
}

/** The evidence on each criterion, or on the one value that has no name. */
export function byCriterion(evidence: Evidence): [name: string | undefined, evidence: Evidence][] {
  if (!evidence.criteria) return [[undefined, evidence]];
  const groups = groupBy(evidence.samples, ({ criterion }) => criterion);
  return evidence.criteria.each.map((one, i) => [one.name, evidenceOn(evidence, one, i, groups.get(one.name) ?? [])]);
}

/** A sentence as it goes on after an opening phrase. One that has such a phrase of its own loses its comma. */
const continuing = (sentence: string) =>
  sentence
    .replace(/^\p{Lu}(?=[\p{Ll} ])/u, (letter) => letter.toLowerCase())
    .replace(/^(under .*?(?:”|conditions)|on a re-run|after the latest edit), /, "$1 ");

/** The analyses of an experiment's criteria as one. The criterion that matters most gives the key figures and charts. */
export function acrossCriteria(evidence: Evidence, analyses: [string, Analysis][], declared: Tables): Analysis {
  const openingFor = (names: string[]) => {
    const which =
      names.length > 2
        ? names.length === analyses.length
          ? "every criterion"
          : `${names.length} of the ${analyses.length} criteria`
        : list(names.map((name) => quote(name, 30)));
    return `On ${which}, `;
  };
  /** Each distinct sentence once, with the criteria that it was said of. */
  function merged<T>(sentencesOf: (analysis: Analysis) => T[], textOf: (said: T) => string | undefined) {
    const all = analyses.flatMap(([name, analysis]) => sentencesOf(analysis).map((said) => ({ name, said })));
    return [...groupBy(all, ({ said }) => textOf(said))].flatMap(([text, alike]) => {
      const opening = openingFor(alike.map(({ name }) => name));
      return text ? { ...alike[0]!, opening, text: opening + continuing(text) } : [];
    });
  }
  const findingsOf = ({ findings }: Analysis) => findings;
  const headlines = merged(findingsOf, ({ headline }) => headline).map(({ said, text, name, opening }) => ({
    ...said,
    opening,
    text: undefined,
    headline: text,
    name,
  }));
  const texts = merged(findingsOf, ({ text }) => text).map(({ said, text }) => ({
    ...said,
    text,
    headline: undefined,
  }));

  const leading = (ranked(headlines)[0] as (typeof headlines)[number] | undefined)?.name;
  const [leadName, lead] = analyses.find(([name]) => name === leading) ?? analyses[0]!;
  const stacked = (rowsOf: (analysis: Analysis) => readonly Row[] | undefined) =>
    analyses.flatMap(([criterion, analysis]) => rowsOf(analysis)?.map((row) => ({ criterion, ...row })) ?? []);
  const all = joined(...analyses.map(([, analysis]) => analysis));
  const tables = Object.fromEntries(
    Object.keys(all.tables).map((name) => [name, stacked(({ tables }) => tables[name])]),
  );
  const views = [...new Map(all.views.map((view) => [view.name, view])).values()].map((view) => ({
    ...view,
    columns: ["criterion", ...view.columns],
    rows: view.rows && stacked(({ views }) => views.find(({ name }) => name === view.name)?.rows),
  }));
  const overviews = groupBy(
    analyses.flatMap(([, each]) => each.overview ?? []),
    ({ table }) => table,
  );
  const graded = overviews.get("validity") ?? [];
  const [overview] = graded.length > 1 ? graded : (greatest(overviews.values(), ({ length }) => length) ?? []);

  return {
    ...all,
    tables,
    views,
    findings: [
      ...headlines,
      ...texts,
      ...(overview?.table === "validity" ? acrossAll(evidence, tables.validity!, overview.column) : []),
    ],
    warnings: [
      ...merged(
        ({ warnings }) => warnings,
        ({ text }) => text,
      ).map(({ said, text }) => ({ ...said, text })),
      ...blankSets(evidence),
    ],
    failures: merged(
      ({ failures }) => failures,
      (text) => text,
    ).map(({ text }) => text),
    advice: distinct(all.advice),
    methods: [
      ...distinct(all.methods),
      `Each of ${count(analyses.length, "criterion", "criteria")} is analysed by itself, and tests are corrected for all of them together.`,
    ],
    keyFigures: lead.keyFigures.map((figure) => ({ ...figure, label: `${figure.label}, on ${clip(leadName, 24)}` })),
    charts: [
      () =>
        overview &&
        criteriaChart(evidence, tables[overview.table]!, overview.column, declared[overview.table]![overview.column]!),
      ...lead.charts.map((draw) => () => {
        const chart = draw();
        return chart && { ...chart, title: `${chart.title}: ${leadName}` };
      }),
    ],
    excerpts: lead.excerpts.map((excerpt) => ({ ...excerpt, title: `${excerpt.title}: ${leadName}` })),
    details: lead.details,
  };
}

/** A blank may have been meant as the empty set of labels. */
function blankSets({ criteria, items }: Evidence): Warning[] {
  const blank = countIf(items, (item) => !item.criteria?.some(({ gold }) => isPresent(gold)));
  if (criteria?.form !== "set" || blank === 0 || blank === items.length) return [];
  return [
    {
      text: `A blank gold, as on ${count(blank, "item")}, is taken as unknown.`,
      advice: "Where no label applies, write none.",
    },
  ];
}

function criteriaChart(evidence: Evidence, rows: readonly Row[], name: string, declared: Column): Chart | undefined {
  const values = rows.map((row) => ({ ...row, row: row.criterion! }));
  const spec = intervalChart(evidence, values, name, declared);
  return (
    spec && { title: `${declared.label}, by criterion`, caption: `${declared.meaning} Lines are 95% intervals.`, spec }
  );
}

/** Words for a rank correlation or a kappa, each from its bound up. */
const STRENGTHS = [
  [0.8, "closely"],
  [0.6, "well"],
  [0.4, "moderately"],
  [0.2, "weakly"],
  [-0.2, "hardly at all"],
  [-Infinity, "backwards"],
] as const;

/** How well the judge follows gold over all the criteria, which says more than any one of them. */
function acrossAll(evidence: Evidence, validity: readonly Row[], name: string): Finding[] {
  const means = [...groupBy(validity, ({ criterion }) => criterion)].map(([criterion, rows]) => ({
    criterion: criterion!,
    value: mean(rows, (row) => row[name] as number) ?? null,
  }));
  const ends = extremes(means, "value");
  if (!ends || ends[0] === ends[1] || (name !== "spearman" && name !== "kappa")) return [];
  const [worst, best] = ends.map(({ criterion }) => quote(String(criterion), 24));
  const [least, most] = ends.map(({ value }) => STRENGTHS.find(([bound]) => value! >= bound)![1]);
  const follows = `The judge follows ${truthOf(evidence)}`;
  const figure = name === "kappa" ? "kappa" : "the rank correlation";
  return [
    {
      topic: "rightness",
      weight: 10,
      headline:
        least === most
          ? `${follows} ${most} on every criterion${means.length < evidence.criteria!.each.length ? " that has any" : ""}.`
          : `${follows} ${most} on ${best}, and ${least} on ${worst}.`,
      text: `Over ${count(means.length, "criterion", "criteria")}, ${figure} with ${truthOf(evidence)} runs from ${twoDecimals(ends[0].value!)} on ${worst} to ${twoDecimals(ends[1].value!)} on ${best}.`,
    },
  ];
}
