import { byAccuracy, byAgreement } from "../../analysis/agreement.js";
import { byCondition, descending } from "../../analysis/cells.js";
import type { Pairing } from "../../analysis/contrasts.js";
import { comparisons } from "../../analysis/contrasts.js";
import { mainView } from "../../analysis/main-view.js";
import { answersRead, keyFigure, under } from "../../analysis/sentences.js";
import { slices } from "../../analysis/slices.js";
import { sources } from "../../analysis/sources.js";
import type { Analysis, Quantity } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { labelRightness } from "../../analysis/validity/labels.js";
import { ratedItem, unusableGold } from "../../analysis/validity/truth.js";
import { varianceSplit } from "../../analysis/variance.js";
import { memoise } from "../../base/collections.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { percent } from "../../report/figures.js";
import type { LabelValidity, RatedItem } from "../../stats/index.js";
import { bothOrders, hitsOf, labelValidity, rankSystems, winsOf } from "../../stats/index.js";
import { matchupChart, ordersChart, rankingChart } from "./charts.js";
import { PAIRWISE_TABLES } from "./columns.js";
import { position } from "./findings.js";
import { cellRow, conditionRow, matchupRows, rankRows } from "./tables.js";
import type { Duel, PairwiseSettings } from "./verdicts.js";
import { duels, writtenOutcome } from "./verdicts.js";
import { winners } from "./winners.js";

const MAIN_COLUMNS = ["win_a", "position_consistency", "first_share", "agreement", "accuracy", "winner_changes"];

export function analyse(evidence: Evidence<PairwiseSettings>, all: Cell[], pairing: Pairing): Analysis {
  const { settings } = evidence;
  const cells = duels(evidence, all);
  const rows = cells.map(cellRow);
  const groups = [...byCondition(evidence, cells)];
  const summarise = (condition: string, some: Duel[]) =>
    conditionRow(condition, some, groups.length * (pairing.families ?? 1));
  const rankings = groups.map(([, some]) => rankSystems(some.map(({ pair }) => pair)));
  const conditions = groups.map(([name, some], i) => ({
    ...summarise(name, some),
    winner_changes: rankings[i]?.winnerChanges ?? null,
  }));
  const ranking = groups.flatMap(([name], i) => rankRows(name, rankings[i]!));
  const matchups = groups.flatMap(([name], i) => matchupRows(name, rankings[i]!));

  const asOutcome = memoise((written: unknown) => writtenOutcome(written, settings));
  const rated = (duel: Duel): RatedItem<string> => ({
    ...ratedItem(evidence, duel, asOutcome),
    answers: bothOrders(duel.pair),
  });
  const right = labelRightness(evidence, cells, (some) => withoutRuns(labelValidity(some.map(rated), ["a", "b"])));
  const graded = rows.some(({ gold }) => gold !== null);
  const quantity: Quantity = graded
    ? { name: "accuracy", unit: "share", cells, numbersOf: (place) => hitsOf(rated(cells[place]!)) }
    : { name: "how often a wins", unit: "share", cells, numbersOf: (place) => winsOf(bothOrders(cells[place]!.pair)) };
  // A difference between the orders is no noise of the runs, so each is split by itself.
  const eachOrder = (["ab", "ba"] as const).map(
    (order): Quantity => ({
      name: "which answer wins",
      unit: "share",
      cells,
      numbersOf: (place) => winsOf(cells[place]!.pair[order]),
    }),
  );
  const figure = graded ? "accuracy" : "position_consistency";
  const unranked = groups.filter(([, some], i) => rankings[i] === null && some.some(({ pair }) => pair.systems));

  return joined(
    {
      tables: { cells: rows, conditions, ranking, matchups },
      views: [
        mainView(conditions, {}, MAIN_COLUMNS),
        {
          name: "ranking",
          title: "The ranking",
          columns: ["condition", "rank", "system", "strength", "win_rate", "p_first"],
        },
        {
          name: "cells",
          title: "Every pair",
          caption: "Those that depend most on the order first.",
          columns: [
            "item",
            "condition",
            "winner",
            "win_first",
            "win_second",
            "position_consistency",
            "agreement",
            "gold",
            "correct",
          ],
          rows: descending(rows, ({ position_consistency }) =>
            position_consistency === null ? null : -position_consistency,
          ),
        },
      ],
      charts: [
        () => rankingChart(evidence, ranking),
        () => ordersChart(evidence, rows),
        () => matchupChart(evidence, ranking, matchups),
      ],
      quantities: [quantity],
      overview: { table: "conditions", column: "win_a" },
      warnings: [
        ...unusableGold(evidence, asOutcome, "is not a, b or tie"),
        ...unranked.map(([name]) => ({
          text: under(
            evidence,
            name,
            "too few verdicts could be read to connect all the systems, so there is no ranking.",
          ),
        })),
      ],
      methods: [
        "A verdict names a slot, and is mapped back to the answer that stood there. A tie is half a win, each order of a pair counts once, and intervals are over pairs.",
        ...(settings.stop
          ? [
              "The votes in each order ended once their majority was clear, and that majority stands as the order's one verdict.",
            ]
          : []),
      ],
    },
    position(evidence, conditions, cells),
    { ...right, keyFigures: right.keyFigures?.slice(0, 1) },
    winners(evidence, conditions, ranking),
    comparisons(
      evidence,
      cells,
      [...byAgreement<Duel>("verdict", ({ answers }) => answers, ", in either order,"), byAccuracy(rated)],
      pairing,
    ),
    varianceSplit(evidence, eachOrder),
    sources(evidence, all),
    slices(evidence, cells, summarise, MAIN_COLUMNS, { name: figure, declared: PAIRWISE_TABLES.slices[figure] }),
    { keyFigures: [keyFigure("Same verdict on a re-run", conditions, "agreement", percent), answersRead(conditions)] },
  );
}

/** The two orders are no two runs of the same thing, so the worst and the best of them are no range over runs. */
const withoutRuns = (validity: LabelValidity<string>): LabelValidity<string> => ({ ...validity, accuracyRange: null });
