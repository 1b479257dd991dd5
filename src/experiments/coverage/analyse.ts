import { countIf, groupBy } from "../../base/collections.js";
import { count, list, quote, whole } from "../../base/text.js";
import { figure, percent, signed, withInterval } from "../../report/figures.js";
import { compareMeans, type Pair, tally } from "../../stats/index.js";
import type { Analysis, Evidence } from "../evidence.js";
import { byCondition, type Cell, columns, estimateIn, filled, leastStable } from "../shared/cells.js";
import { cellsAgainstBaseline, type Pairing } from "../shared/pairing.js";
import { modelPhrase } from "../shared/provenance.js";
import {
  corrected,
  effectText,
  isClear,
  littleProof,
  sampleSize,
  scopeNote,
  spoken,
  tooFew,
  under,
} from "../shared/sentences.js";
import { charts } from "./charts.js";
import { JUDGE_PROMPT } from "./match.js";
import {
  CORE,
  type ConditionRow,
  type CoverageSettings,
  cellRow,
  conditionRow,
  discoveryRows,
  type IssueRow,
  issueRows,
  passageText,
  type Sighting,
  sightings,
} from "./tables.js";

export function analyse(evidence: Evidence<CoverageSettings>, all: Cell[], pairing?: Pairing): Analysis {
  const { settings, samples } = evidence;
  const cells = sightings(evidence, all);
  const issuesByCell = cells.map(issueRows);
  const issues = issuesByCell.flat();
  const cellRows = cells.map((cell, i) => cellRow(cell, issuesByCell[i]!));
  const [groups, rowsUnder, issuesUnder] = [
    byCondition(evidence, cells),
    byCondition(evidence, cellRows),
    byCondition(evidence, issues),
  ];
  const conditions = [...groups].map(([name, some]) => conditionRow(name, some, rowsUnder.get(name)!));
  const discovery = [...groups].flatMap(([name, some]) => discoveryRows(name, some));

  const baseline = conditions[0]!.condition;
  const found = ({ answers, issues }: Sighting) => answers.map((_, i) => countIf(issues, ({ raised }) => raised[i]));
  const others = settings.issues.length > 0 ? cellsAgainstBaseline(evidence, cells, pairing) : [];
  const tests = corrected(
    others.map(([, pairs]) => compareMeans(pairs.map(([a, b]): Pair<number> => [found(a), found(b)]))),
    pairing?.untested,
  );
  const compared = others.map(([condition], i) => ({ condition, test: tests[i]! }));

  const matches = settings.matches.map(([index, issue, passage]) => {
    const { item, condition, rep } = samples[index]!;
    return { item, condition, rep, issue, passage: passageText(samples[index]!, passage) };
  });
  const unmatched = settings.unmatched.map(([index, passage]) => {
    const { item, condition, rep } = samples[index]!;
    return { item, condition, rep, passage: passageText(samples[index]!, passage) };
  });

  const findings = [
    ...spoken(evidence, conditions).flatMap((row) =>
      sentences(row, issuesUnder.get(row.condition)!).map((said) => under(evidence, row.condition, said)),
    ),
    ...spoken(evidence, compared).map(({ condition, test }) =>
      isClear(test)
        ? `${quote(condition)} raises ${test.effect!.value > 0 ? "more" : "fewer"} issues an answer than ${quote(baseline)}: ${effectText(test, signed(figure))}.${scopeNote(test)}`
        : `The data cannot tell whether ${quote(condition)} raises more issues an answer than ${quote(baseline)}: ${effectText(test, signed(figure))}.`,
    ),
  ];
  if (settings.issues.length === 0)
    findings.push("There is no catalogue yet. Give `issues`, or let `discoverIssues` propose some from these answers.");
  else if (unmatched.length > 0)
    findings.push(
      `${count(unmatched.length, "passage")} matched no issue. They are in \`unmatched\`, for the catalogue to grow from.`,
    );
  const warnings =
    settings.undecided.length === 0
      ? []
      : [
          `${count(settings.undecided.length, "match", "matches")} could not be decided, and left out of those issues' rates.`,
        ];

  const comparisons = compared.map(({ condition, test }) => ({
    condition,
    baseline,
    items: test.items,
    ...columns("issues_shift", test.effect),
    shift_p: test.p,
    scope: test.scope,
  }));
  return {
    findings,
    warnings,
    tables: { cells: cellRows, conditions, comparisons, issues, matches, unmatched, discovery },
    views: [
      {
        name: "issues",
        title: "Issues",
        caption:
          "Answers to see is how many it takes to raise the issue at least once, 95% of the time. 95% intervals in brackets.",
        columns: ["item", "condition", "issue", "hits", "n", "rate", "frequency", "answers_to_see"],
        main: true,
      },
      {
        name: "conditions",
        title: "Conditions",
        columns: filled(conditions, [
          "condition",
          "n",
          "n_ok",
          "issues_mean",
          "overlap",
          "alpha",
          "chars_mean",
          "chars_sd",
        ]),
      },
      {
        name: "comparisons",
        title: "Against the baseline",
        columns: ["condition", "baseline", "items", "issues_shift", "shift_p", "scope"],
        main: true,
      },
      {
        name: "cells",
        title: "Cells",
        caption: "The least overlap first.",
        columns: filled(cellRows, [
          "item",
          "condition",
          "n",
          "n_ok",
          "issues_mean",
          "issues_core",
          "issues_occasional",
          "issues_never",
          "overlap",
          "chars_mean",
          "chars_sd",
        ]),
        rows: leastStable(cellRows, (row) => (row.overlap === null ? null : -row.overlap)),
      },
      {
        name: "matches",
        title: "Matches, with their passages",
        columns: ["item", "condition", "rep", "issue", "passage"],
      },
      { name: "unmatched", title: "Passages that match nothing", columns: ["item", "condition", "rep", "passage"] },
      {
        name: "catalogue",
        title: "Catalogue",
        columns: ["id", "description", "patterns"],
        rows: settings.issues.map((issue) => ({ ...issue, patterns: issue.patterns.join("  ") || null })),
      },
    ],
    charts: () => charts(evidence, cells, discovery),
    excerpts: settings.judge && [
      {
        title: "The judge's prompt",
        panels: [{ label: `Parameters: ${JSON.stringify(settings.judge.params)}`, text: JUDGE_PROMPT }],
      },
    ],
    methods: [
      matchingMethod(settings),
      `An issue is core if at least ${percent(CORE)} of readable answers raise it; rates have Wilson intervals. Overlap is the mean Jaccard index over pairs of answers, and the discovery curve is exact rarefaction.`,
    ],
  };
}

function matchingMethod({ method, judge }: CoverageSettings): string {
  if (judge)
    return `Whether an answer raises an issue was decided by a majority of up to ${count(judge.votes, "vote")} from ${modelPhrase(judge)}.`;
  return `Issues were found in answers by ${method === "patterns" ? "regular expressions, tried on each passage" : "the author's own function"}.`;
}

function sentences(row: ConditionRow, issues: IssueRow[]): string[] {
  if (row.chars_sd === null) return [tooFew(row, "coverage")];
  const length = `answers run to ${count(Math.round(row.chars_mean!), "character")} on average, with an SD of ${figure(row.chars_sd)} for one item`;
  const kinds = groupBy(issues, ({ frequency }) => frequency);
  const [core, occasional, never] = [kinds.get("core") ?? [], kinds.get("occasional") ?? [], kinds.get("never") ?? []];
  if (issues.length === 0) return [`${length} (${sampleSize(row, "answer")}).`];

  const name = ({ item, issue }: IssueRow) => `${quote(issue, 40)}${row.items > 1 ? ` in ${item}` : ""}`;
  const named = (some: IssueRow[]) => (some.length > 0 && issues.length <= 12 ? ` (${list(some.map(name), 4)})` : "");
  const overlap = estimateIn(row, "overlap");
  const rarest = leastStable(occasional, ({ answers_to_see }) => answers_to_see)[0];
  const typical = [...tally(issues.map(({ n }) => n)).keys()][0]!;
  return [
    `of ${count(issues.length, "issue")}, ${whole(core.length)} came up in at least ${percent(CORE)} of answers${named(core)}, ` +
      `${whole(occasional.length)} only sometimes, and ${whole(never.length)} never${named(never)}; ${sampleSize(row, "answer")}.` +
      (issues.every(({ hits, n }) => hits === 0 || hits === n) ? ` ${littleProof(typical)}` : ""),
    ...(rarest
      ? [
          `the rarest, ${name(rarest)}, came up in ${withInterval(estimateIn(rarest, "rate")!, percent)} of answers, so it takes about ${whole(rarest.answers_to_see!)} to see it 95% of the time.`,
        ]
      : []),
    overlap
      ? `two answers share ${withInterval(overlap, percent)} of the issues that they raise, and ${length}.`
      : `${length}.`,
  ];
}
