import { byCondition, filled, leastStable } from "../../analysis/cells.js";
import { compareConditions, type Pairing } from "../../analysis/contrasts.js";
import { modelPhrase } from "../../analysis/provenance.js";
import { spoken, under } from "../../analysis/sentences.js";
import type { Analysis } from "../../analysis/types.js";
import { count } from "../../base/text.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { percent } from "../../report/figures.js";
import { charts } from "./charts.js";
import { contrastSentences, coverageSentences } from "./findings.js";
import { JUDGE_PROMPT } from "./match.js";
import {
  BY_ISSUES,
  CORE,
  type CoverageSettings,
  cellRow,
  conditionRow,
  discoveryRows,
  issueRows,
  passageText,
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

  const compared = compareConditions(
    evidence,
    cells.filter(({ issues }) => issues.length > 0),
    BY_ISSUES,
    pairing,
  );

  const matches = settings.matches.map(([index, issue, passage]) => {
    const { item, condition, rep } = samples[index]!;
    return { item, condition, rep, issue, passage: passageText(samples[index]!, passage) };
  });
  const unmatched = settings.unmatched.map(([index, passage]) => {
    const { item, condition, rep } = samples[index]!;
    return { item, condition, rep, passage: passageText(samples[index]!, passage) };
  });

  const findings = [
    ...spoken(evidence, compared.contrasts).flatMap(contrastSentences),
    ...spoken(evidence, conditions).flatMap((row) =>
      coverageSentences(row, groups.get(row.condition)!, issuesUnder.get(row.condition)!).map((said) =>
        under(evidence, row.condition, said),
      ),
    ),
  ];
  if (settings.issues.length === 0)
    findings.push("There is no catalogue yet. Give `issues`, or let `discoverIssues` propose some from these answers.");
  else if (unmatched.length > 0)
    findings.push(
      `${count(unmatched.length, "passage")} matched no issue: see \`unmatched\`, from which the catalogue can grow.`,
    );
  const warnings =
    settings.undecided.length === 0
      ? []
      : [
          `${count(settings.undecided.length, "match", "matches")} could not be decided. Rates leave them out, and figures about whole answers leave out those answers.`,
        ];

  return {
    findings,
    warnings,
    tables: { cells: cellRows, conditions, comparisons: compared.rows, issues, matches, unmatched, discovery },
    contrasts: compared.contrasts,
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
      compared.view,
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
