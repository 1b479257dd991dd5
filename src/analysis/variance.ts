import { sum } from "d3-array";
import { groupBy } from "../base/collections.js";
import { list } from "../base/text.js";
import type { RowOf } from "../evidence/columns.js";
import type { VARIANCE } from "../evidence/tables.js";
import type { Evidence } from "../evidence/types.js";
import { chartSpec, rowAxis, shareAxis, tooltip } from "../report/encodings.js";
import { percent } from "../report/figures.js";
import { NEUTRAL } from "../report/theme.js";
import type { Spec } from "../report/types.js";
import type { VarianceSplit } from "../stats/index.js";
import { generalisabilityAcross, splitVariance } from "../stats/index.js";
import { descending, meanRuns } from "./cells.js";
import type { Contribution, Quantity } from "./types.js";

// What makes the answers vary: the item, the way of asking, the two together, or the run.

const SOURCES: Record<string, string> = {
  item: "Which item it is",
  condition: "The condition",
  interaction: "Items and conditions together",
  run: "The run: pure noise",
};

/** The `variance` table. Several quantities, such as one for each label, have their variances added up. */
export function varianceSplit(evidence: Evidence, quantities: readonly Quantity[]): Contribution {
  const conditions = evidence.conditions.filter(({ perturbation }) => !perturbation);
  const factors = Object.keys(conditions[0]?.factors ?? {});
  const levels =
    factors.length > 0 ? factors.map((factor) => conditions.map((each) => each.factors![factor])) : undefined;
  const splits = quantities.flatMap(({ cells, numbersOf }) => {
    const table = [...groupBy(cells.keys(), (place) => cells[place]!.item).values()].map((places) =>
      conditions.map(({ name }) => {
        const place = places.find((i) => cells[i]!.condition === name);
        return place === undefined ? [] : numbersOf(place);
      }),
    );
    return splitVariance(table, levels) ?? [];
  });

  const several = conditions.length > 1;
  const named = several ? (factors.length > 0 ? factors : ["condition"]) : [];
  const parts: [source: string, variance: (split: VarianceSplit) => number | null][] = [
    ["item", ({ item }) => item],
    ...named.map((name, i): (typeof parts)[number] => [name, ({ factors }) => factors[i]!]),
    ["interaction", ({ interaction }) => (several ? interaction : null)],
    ["run", ({ run }) => run],
  ];
  const sizes = parts.flatMap(([source, of]) =>
    splits.some((split) => of(split) !== null) ? { source, size: sum(splits, of) } : [],
  );
  const total = sum(sizes, ({ size }) => size);
  const rows = total > 0 ? sizes.map(({ source, size }) => ({ source, share: size / total })) : [];
  if (rows.length === 0) return { tables: { variance: [] } };

  const phrase = (source: string) =>
    source === "interaction"
      ? "items reacting differently to conditions"
      : source === "run"
        ? "plain re-runs"
        : `the ${source}`;
  const shares = descending(rows, ({ share }) => share).map(
    ({ source, share }) => `${percent(share)} from ${phrase(source)}`,
  );
  const runs = meanRuns(quantities[0]!.cells);
  const own = splits.length === 1 && runs > 1 ? generalisabilityAcross(splits[0]!, runs) : null;
  const lasting =
    own !== null && several
      ? ` Of the variation in a mean of ${runs} runs, ${percent(own)} is the item's own, whichever condition is used.`
      : "";
  const caption = `How much of the variation in single answers comes from each source.${lasting}`;
  return {
    tables: { variance: rows },
    views: [{ name: "variance", title: "What makes it vary", caption, columns: ["source", "share"] }],
    findings: several
      ? [
          {
            topic: factors.length > 0 ? "steadiness" : "detail",
            text: `The variation in ${quantities.length > 2 || quantities[0]!.name !== quantities.at(-1)!.name ? "the answers" : quantities[0]!.name} comes ${list(shares, 6)}.`,
          },
        ]
      : [],
    charts: several ? [() => ({ title: "What makes it vary", caption, spec: bars(rows) })] : [],
    methods: [
      "The variation is split by a two-way analysis of variance of the cells' means, with each part floored at zero.",
    ],
  };
}

function bars(rows: readonly RowOf<typeof VARIANCE>[]): Spec {
  const values = rows.map(({ source, share }) => ({ source: SOURCES[source] ?? `The ${source}`, share }));
  return chartSpec(values, {
    height: { step: 26 },
    mark: { type: "bar", color: NEUTRAL },
    encoding: {
      x: shareAxis("share", "Share of the variation"),
      y: rowAxis(
        "source",
        values.map(({ source }) => source),
      ),
      description: tooltip(["source", ""], ["share", "Share", "share"]),
    },
  });
}
