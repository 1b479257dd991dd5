import { max } from "d3-array";
import { answerGrid } from "../../analysis/answer-grid.js";
import { leastStable } from "../../analysis/cells.js";
import type { Evidence } from "../../evidence/types.js";
import {
  CHART_ROWS,
  chartSpec,
  conditionColour,
  countAxis,
  curveLayers,
  selectionNote,
  shareAxis,
  targetLine,
} from "../../report/encodings.js";
import { CATEGORY_COLOURS } from "../../report/theme.js";
import type { Chart, Row } from "../../report/types.js";
import { tally } from "../../stats/index.js";
import type { Ballot, VotesSettings } from "./tables.js";

export function charts(
  evidence: Evidence<VotesSettings>,
  cells: Ballot[],
  convergence: Row[],
  accuracy: Row[],
): Chart[] {
  const conditions = evidence.conditions.map(({ name }) => name);
  const curve = (rows: Row[], field: string, title: string, target?: number) =>
    chartSpec(rows, {
      layer: [
        ...curveLayers(
          countAxis("k", "Votes", max(rows, ({ k }) => k as number)!),
          shareAxis(field, title),
          conditionColour(conditions),
        ),
        ...(target ? targetLine("y", target, "95%") : []),
      ],
    });
  const all: (Chart | false)[] = [
    cells.length > 0 && grid(evidence, cells),
    convergence.length > 0 && {
      title: "Majority convergence",
      caption:
        "The chance that so many new votes elect an item's commonest label outright, averaged over items. The band shows the uncertainty in the observed shares.",
      spec: curve(convergence, "p_majority", "Chance of the same majority", 0.95),
    },
    accuracy.length > 0 && {
      title: "Accuracy by number of votes",
      caption: "How often a majority of so many votes matches gold, with its 95% interval. A tie counts as wrong.",
      spec: curve(accuracy, "accuracy", "Majority matches gold"),
    },
  ];
  return all.filter((chart) => chart !== false);
}

function grid(evidence: Evidence<VotesSettings>, cells: Ballot[]): Chart {
  const { labels, groupSize, stop } = evidence.settings;
  const shown =
    cells.length > CHART_ROWS
      ? leastStable(cells, ({ counts, values }) => (counts[0] ? -counts[0] / values.length : null)).slice(0, CHART_ROWS)
      : cells;
  // In an open set, items share no labels, so a colour means a rank within the item.
  const ranked = !labels && new Set(shown.flatMap(({ values }) => values)).size > CATEGORY_COLOURS.length;
  const ranks = ["commonest", "second", "third"];
  const commonest = [...tally(shown.flatMap(({ values }) => values)).keys()];
  const names = ranked
    ? ranks
    : labels && labels.length <= CATEGORY_COLOURS.length
      ? labels
      : commonest.slice(0, CATEGORY_COLOURS.length);
  const { spec, note } = answerGrid(evidence, shown, names, stop ? Infinity : groupSize, (value, { tally }) =>
    ranked ? ranks[[...tally.keys()].indexOf(value as string)] : (value as string),
  );
  return {
    title: stop ? "Votes" : "Votes by group",
    caption: `Each square is one vote, in the order drawn${stop ? "" : `, in groups of ${groupSize}`}.${note}${selectionNote(shown.length, cells.length, "cells")}`,
    spec,
  };
}
