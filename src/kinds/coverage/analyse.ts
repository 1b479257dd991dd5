import { byCondition, descending, summariser } from "../../analysis/cells.js";
import { hasManyItems } from "../../analysis/charts.js";
import type { Pairing } from "../../analysis/contrasts.js";
import { comparisons } from "../../analysis/contrasts.js";
import { mainView } from "../../analysis/main-view.js";
import { modelPhrase } from "../../analysis/provenance.js";
import { answersRead } from "../../analysis/sentences.js";
import { slices } from "../../analysis/slices.js";
import type { Analysis, Quantity, View } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { varianceSplit } from "../../analysis/variance.js";
import { count, whole } from "../../base/text.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { percent } from "../../report/figures.js";
import type { Row } from "../../report/types.js";
import { discoveryChart, issuesChart } from "./charts.js";
import { CATALOGUE, COVERAGE_TABLES } from "./columns.js";
import { coverageFindings, MEASURES } from "./findings.js";
import { JUDGE_PROMPT } from "./match.js";
import type { CoverageSettings } from "./tables.js";
import { CORE, cellRow, conditionRow, discoveryRows, issueRows, passageText, sightings } from "./tables.js";

const MAIN_COLUMNS = ["issues_mean", "overlap", "alpha", "chars_mean"];

export function analyse(evidence: Evidence<CoverageSettings>, all: Cell[], pairing: Pairing): Analysis {
  const { settings, samples } = evidence;
  const cells = sightings(evidence, all);
  const issuesByCell = cells.map(issueRows);
  const issues = issuesByCell.flat();
  const rows = cells.map((cell, i) => cellRow(cell, issuesByCell[i]!));
  const summarise = summariser(cells, rows, (...given) => conditionRow(evidence, ...given));
  const groups = [...byCondition(evidence, cells)];
  const conditions = groups.map(([name, some]) => summarise(name, some));
  const discovery = groups.flatMap(([name, some]) => discoveryRows(evidence, name, some));

  const matches = settings.matches.map(([index, issue, passage]) => {
    const { item, condition, rep } = samples[index]!;
    return { item, condition, rep, issue, passage: passageText(samples[index]!, passage) };
  });
  const unmatched = settings.unmatched.map(([index, passage]) => {
    const { item, condition, rep } = samples[index]!;
    return { item, condition, rep, passage: passageText(samples[index]!, passage) };
  });
  const catalogued = cells.filter((cell) => cell.issues.length > 0);
  const raised: Quantity = {
    name: "the issues that an answer raises",
    unit: "figure",
    cells: catalogued,
    numbersOf: (place) => catalogued[place]!.sets.map(({ length }) => length),
  };
  const undecided = count(settings.undecided.length, "match", "matches");

  return joined(
    {
      tables: { cells: rows, conditions, issues, matches, unmatched, discovery },
      views: [
        mainView(conditions, {}, MAIN_COLUMNS),
        {
          name: "issues",
          title: "Every issue",
          columns: ["item", "condition", "issue", "hits", "n", "rate", "frequency", "answers_to_see"],
        },
        {
          name: "cells",
          title: "Every item",
          caption: "The least overlap first.",
          columns: [
            "item",
            "condition",
            "n_ok",
            "issues_mean",
            "issues_core",
            "issues_occasional",
            "issues_never",
            "overlap",
            "chars_mean",
          ],
          rows: descending(rows, ({ overlap }) => (overlap === null ? null : -overlap)),
        },
        passageView("matches", "Matches, with their passages", matches),
        passageView("unmatched", "Passages that match nothing", unmatched),
        {
          name: "catalogue",
          title: "Catalogue",
          columns: Object.keys(CATALOGUE),
          declared: CATALOGUE,
          rows: settings.issues.map((issue) => ({ ...issue, patterns: issue.patterns.join("  ") || null })),
        },
      ],
      charts: hasManyItems(evidence)
        ? [() => discoveryChart(evidence, discovery), () => issuesChart(evidence, cells)]
        : [() => issuesChart(evidence, cells), () => discoveryChart(evidence, discovery)],
      quantities: [raised],
      warnings:
        settings.undecided.length > 0
          ? [
              {
                text: `${undecided} could not be decided. Rates leave them out, and figures about whole answers leave out those answers.`,
              },
            ]
          : [],
      advice:
        settings.issues.length > 0 && unmatched.length > 0
          ? [
              `${count(unmatched.length, "passage")} matched no issue: see \`unmatched\`, from which the catalogue can grow.`,
            ]
          : [],
      methods: [
        matchingMethod(settings),
        `An issue comes up reliably if at least ${percent(CORE)} of answers raise it, an empty answer raising none; rates have Wilson intervals. Overlap is the mean Jaccard index over pairs of answers, and the discovery curve is exact rarefaction.`,
      ],
      prompts: settings.judge && [
        {
          title: "The judge's prompt",
          panels: [{ label: `Parameters: ${JSON.stringify(settings.judge.params)}`, text: JUDGE_PROMPT }],
        },
      ],
    },
    coverageFindings(evidence, conditions, issues, discovery),
    comparisons(evidence, catalogued, MEASURES, pairing),
    varianceSplit(evidence, [raised]),
    slices(evidence, cells, summarise, MAIN_COLUMNS, { name: "overlap", declared: COVERAGE_TABLES.conditions.overlap }),
    { keyFigures: [answersRead(conditions)] },
  );
}

function matchingMethod({ method, judge }: CoverageSettings): string {
  if (judge)
    return `Whether an answer raises an issue was decided by a majority of up to ${count(judge.votes, "vote")} from ${modelPhrase(judge)}.`;
  return `Issues were found in answers by ${method === "patterns" ? "regular expressions, tried on each passage; a plain denial of an issue does not raise it" : "the author's own function"}.`;
}

/** A page holds every answer already, and more passages than this would double it. */
const MOST_PASSAGES = 20_000;

function passageView(name: string, title: string, rows: Row[]): View {
  const view = { name, title, columns: ["item", "condition", "rep", "issue", "passage"] };
  if (rows.length <= MOST_PASSAGES) return view;
  const caption = `The first ${whole(MOST_PASSAGES)} of ${whole(rows.length)}. The rest are in the answers themselves.`;
  return { ...view, caption, rows: rows.slice(0, MOST_PASSAGES) };
}
