import { isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { isPacked, unpack } from "../evidence/packing.js";
import type { Evidence } from "../evidence/types.js";
import { isFrame } from "../plan/frame-rows.js";
import { checkNesting } from "../plan/validate.js";
import { type Columns, fromColumns, toColumns } from "../report/columns.js";
import type { Block, Content, Row, Spec } from "../report/types.js";
import { type Indexed, labelledTable } from "../run/danfo/labels.js";
import type { DataFrame, Series } from "../run/frames.js";
import { evidenceOf, isResult } from "../run/result.js";
import type { Summary } from "../run/result-types.js";
import { experimentBlock } from "../run/write-up.js";

/** Markdown, a result, a DataFrame, plain rows, or a Vega-Lite spec whose `data` may be a DataFrame. */
export type Section = string | Summary | readonly Summary[] | DataFrame | Series | readonly object[] | Spec;

/** A section as plain data. */
export type Material = Content | { type: "experiment"; evidence: Evidence };

const SPEC_KEYS = ["mark", "layer", "spec", "concat", "hconcat", "vconcat"];

export function toMaterial(section: Section): Material[] {
  if (typeof section === "string") return [{ type: "markdown", text: section }];
  if (isResult(section)) return [{ type: "experiment", evidence: evidenceOf(section) }];
  if (isFrame(section)) {
    const { rows, columns } = labelledTable(section as Indexed);
    return [table(rows, columns)];
  }
  if (Array.isArray(section)) return section.some(isResult) ? section.flatMap(toMaterial) : [table(section)];
  if (isRecord(section) && SPEC_KEYS.some((key) => key in section)) {
    const spec = JSON.parse(JSON.stringify(inlined(section)));
    checkNesting(spec, "the spec");
    if (!JSON.stringify(spec).includes('"data":')) throw new InputError("the spec has no data. Add `data: frame`.");
    return [{ type: "chart", spec }];
  }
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

/** The spec with each DataFrame turned into rows, and only the columns that the spec mentions: the rest may be private. */
function inlined(spec: Spec): unknown {
  const mentioned = JSON.stringify(withFrames(spec, () => []));
  const isMentioned = ([column]: [string, unknown]) => mentioned.includes(JSON.stringify(column).slice(1, -1));
  return withFrames(spec, (frame) =>
    labelledTable(frame).rows.map((row) => Object.fromEntries(Object.entries(row).filter(isMentioned))),
  );
}

function withFrames(value: unknown, rowsOf: (frame: Indexed) => object[], key?: string): unknown {
  const plain = isFrame(value) ? rowsOf(value as Indexed) : value;
  if (Array.isArray(plain)) {
    if (key === "data") return { values: plain };
    return key === "values" ? plain : plain.map((child) => withFrames(child, rowsOf));
  }
  if (!isRecord(plain)) return plain;
  return Object.fromEntries(Object.entries(plain).map(([name, child]) => [name, withFrames(child, rowsOf, name)]));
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
