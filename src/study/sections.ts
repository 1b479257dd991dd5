import { InputError } from "../base/errors.js";
import { isPacked, unpack } from "../evidence/packing.js";
import type { Evidence } from "../evidence/types.js";
import { type Indexed, labelledTable } from "../plan/frame-labels.js";
import { isFrame } from "../plan/frame-rows.js";
import { isChart, ownChart } from "../report/chart/own.js";
import type { ChartSpec } from "../report/chart/vocabulary.js";
import { type Columns, fromColumns, toColumns } from "../report/columns.js";
import type { Block, Content, Row } from "../report/types.js";
import type { DataFrame, Series } from "../run/frames.js";
import { evidenceOf, isResult } from "../run/result.js";
import type { Summary } from "../run/result-types.js";
import { experimentBlock } from "../run/write-up.js";

/** Markdown, a result, a DataFrame, plain rows, or a Vega-Lite spec whose `data` may be a DataFrame. */
export type Section = string | Summary | readonly Summary[] | DataFrame | Series | readonly object[] | ChartSpec;

/** A section as plain data. */
export type Material = Content | { type: "experiment"; evidence: Evidence };

export function toMaterial(section: Section): Material[] {
  if (typeof section === "string") return [{ type: "markdown", text: section }];
  if (isResult(section)) return [{ type: "experiment", evidence: evidenceOf(section) }];
  if (isFrame(section)) {
    const { rows, columns } = labelledTable(section as Indexed);
    return [table(rows, columns)];
  }
  if (Array.isArray(section)) return section.some(isResult) ? section.flatMap(toMaterial) : [table(section)];
  if (isChart(section)) return [{ type: "chart", spec: ownChart(section) }];
  const hint = section instanceof Promise ? " This is a promise: put `await` before the call." : "";
  throw new InputError(`can show only Markdown, results, DataFrames, rows and Vega-Lite specs.${hint}`);
}

function table(given: readonly object[], columns = [...new Set(given.flatMap(Object.keys))]): Material {
  const cell = (value: unknown) =>
    typeof value === "object" && value !== null
      ? JSON.stringify(value)
      : typeof value === "number" && !Number.isFinite(value)
        ? null
        : (value ?? null);
  const rows = given.map(
    (row) => Object.fromEntries(columns.map((column) => [column, cell((row as Row)[column])])) as Row,
  );
  return { type: "table", columns, rows };
}

export function toBlock(material: Material): Block {
  if (material.type === "experiment") return experimentBlock(material.evidence);
  return {
    ...material,
    source: material.type === "table" ? { ...material, rows: toColumns(material.rows) } : material,
  };
}

/** The material that a block's `source` came from. */
export function fromSource(source: unknown): Material {
  if (isPacked(source)) return { type: "experiment", evidence: unpack(source) };
  const content = source as Content;
  return content.type === "table" ? { ...content, rows: fromColumns(content.rows as unknown as Columns) } : content;
}
