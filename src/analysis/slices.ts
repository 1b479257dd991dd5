import { groupBy } from "../base/collections.js";
import { quote } from "../base/text.js";
import type { Column } from "../evidence/columns.js";
import { estimateIn } from "../evidence/columns.js";
import { SLICE } from "../evidence/tables.js";
import type { Cell, Evidence } from "../evidence/types.js";
import { percent, rounded } from "../report/figures.js";
import type { Row } from "../report/types.js";
import { byCondition } from "./cells.js";
import { intervalChart, titled } from "./charts.js";
import { called, capital, extremes, plainLabel } from "./sentences.js";
import type { Contribution } from "./types.js";

/** Where a slice has fewer items, its figure is too loose to be called the worst. */
const FEWEST_ITEMS = 3;

/** The figure that slices are set side by side on. */
export interface SliceFigure {
  name: string;
  declared: Column;
}

/** The `slices` table: `summarise`, which gives a condition's row, for the items with each value of `by`. */
export function slices<C extends Cell>(
  evidence: Evidence,
  cells: readonly C[],
  summarise: (condition: string, cells: C[]) => Row,
  shown: readonly string[],
  { name, declared }: SliceFigure,
): Contribution {
  const { by } = evidence;
  if (by === undefined) return { tables: { slices: [] } };
  const rows = [...groupBy(cells, ({ facts }) => facts.columns?.[by] ?? null)].flatMap(([value, some]) =>
    [...byCondition(evidence, some)].flatMap(([condition, ofCondition]): Row[] =>
      ofCondition.length > 0
        ? [{ slice: String(value ?? "(blank)"), [by]: value, ...summarise(condition, ofCondition) }]
        : [],
    ),
  );
  const ends = extremes(
    rows.filter(({ items }) => (items as number) >= FEWEST_ITEMS),
    name,
  );
  const write = declared.unit === "share" ? percent : rounded;
  const at = (row: Row) =>
    `${write(row[name] as number)} for ${quote(String(row.slice), 30)}${evidence.conditions.length > 1 ? ` under ${called(evidence, row.condition as string)}` : ""}`;
  const text =
    ends && ends[0] !== ends[1]
      ? `By ${by}, “${plainLabel(declared)}” runs from ${at(ends[0])} to ${at(ends[1])}.`
      : undefined;
  const [low, high] = ends?.map((row) => estimateIn(row, name)!) ?? [];
  const apart = text && (low!.hi ?? Infinity) < (high!.lo ?? -Infinity) && ends![0].condition === ends![1].condition;
  const title = `${declared.label}, by ${by}`;
  const spec = () =>
    intervalChart(
      evidence,
      rows.map((row) => ({ ...row, row: row.slice! })),
      name,
      declared,
    );
  return {
    tables: { slices: rows },
    views: [
      {
        name: "slices",
        title: `By ${by}`,
        columns: ["slice", "condition", "items", ...shown],
        declared: { slice: { ...SLICE.slice, label: capital(by) } },
      },
    ],
    findings: [apart ? { topic: "difference", weight: 0, headline: text, text } : { topic: "steadiness", text }],
    charts: [() => titled(title, `${declared.meaning} Lines are 95% intervals.`, spec())],
  };
}
