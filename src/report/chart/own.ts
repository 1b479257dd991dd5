import { distinct, isRecord } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { Indexed } from "../../plan/frame-labels.js";
import { labelledTable } from "../../plan/frame-labels.js";
import { isFrame } from "../../plan/frame-rows.js";
import { suggest } from "../../plan/suggest.js";
import { checkNesting } from "../../plan/validate.js";
import type { Spec } from "../types.js";
import { CHANNEL_KEYS, CHANNELS, FIELD_TYPES, MARKS, SPEC_KEYS } from "./vocabulary.js";

// A user's own Vega-Lite spec. Vega-Lite passes over most slips in silence, and draws nothing or something else.

const NESTED = ["layer", "concat", "hconcat", "vconcat", "spec"];

/** Whether an object is meant as a spec, though perhaps a faulty one. */
export const isChart = (value: unknown): value is Spec =>
  isRecord(value) && ["mark", "marks", "encoding", ...NESTED].some((key) => key in value);

/** The spec as plain data, checked. Its rows keep only the columns that it mentions: the rest may be private. */
export function ownChart(given: Spec): Spec {
  const spec = withRows(given, (rows) => rows);
  check(spec, undefined, []);
  const words = JSON.stringify(withRows(spec, () => [])).replaceAll("\\\\", "");
  // A map's shapes are read from columns that no spec mentions.
  const isMentioned = (column: string) =>
    words.includes('"geoshape"') || words.includes(JSON.stringify(column).slice(1, -1));
  const lean = withRows(spec, (rows) => {
    const kept = new Set(columnsOf(rows).filter(isMentioned));
    return rows.map((row) =>
      isRecord(row) ? Object.fromEntries(Object.entries(row).filter(([key]) => kept.has(key))) : row,
    );
  });
  // Only Vega's own source of random numbers can be seeded, and a page must be the same each time it is made.
  const seeded = (key: string, value: unknown) =>
    key === "calculate" && typeof value === "string" ? value.replace(/\brandom\(\)/g, "sampleUniform()") : value;
  return JSON.parse(JSON.stringify(lean, seeded));
}

const columnsOf = (rows: unknown[]): string[] =>
  distinct(rows.flatMap((row) => (isRecord(row) ? Object.keys(row) : "data")));

/** The spec with every `data`, be it a frame, rows or `{ values }`, as `{ values: change(rows) }`. */
function withRows(spec: Spec, change: (rows: unknown[]) => unknown[]): Spec {
  const walk = (value: unknown, key?: string): unknown => {
    if (key === "data") {
      const { values, ...rest } = isRecord(value) && !isFrame(value) ? value : { values: value };
      const rows = isFrame(values) ? labelledTable(values as Indexed).rows : values;
      return Array.isArray(rows) ? { ...rest, values: change(rows) } : value;
    }
    if (Array.isArray(value)) return value.map((child) => walk(child));
    if (!isRecord(value) || value instanceof Date) return value;
    return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, walk(child, name)]));
  };
  return walk(spec) as Spec;
}

function insist(word: unknown, known: readonly string[], what: string): void {
  if (typeof word === "string" && known.includes(word)) return;
  throw new InputError(`the chart has ${JSON.stringify(word)}, which is no ${what}. ${suggest(String(word), known)}`);
}

/** `fields` are those that the enclosing specs give: undefined before any data, and null where they cannot be known. */
function check(spec: Spec, inherited: string[] | null | undefined, outerChannels: Spec[]): void {
  checkNesting({ ...spec, data: null }, "the spec");
  for (const key of Object.keys(spec)) insist(key, SPEC_KEYS, "key of a Vega-Lite spec");
  const fields = fieldsIn(spec, inherited);
  const channels = [...outerChannels];
  for (const [name, channel] of Object.entries(isRecord(spec.encoding) ? spec.encoding : {})) {
    insist(name, CHANNELS, "channel");
    for (const one of [channel].flat().filter((one) => one !== null && one !== undefined)) {
      if (!isRecord(one))
        throw new InputError(`the chart's ${name} must be an object, such as { field: ${JSON.stringify(one)} }.`);
      for (const key of Object.keys(one)) insist(key, CHANNEL_KEYS, `key of the channel ${name}`);
      if (one.type !== undefined) insist(one.type, FIELD_TYPES, "type of field");
      channels.push(one);
    }
  }
  if (isRecord(spec.facet)) channels.push(...[spec.facet, spec.facet.row, spec.facet.column].filter(isRecord));

  const parts = NESTED.flatMap((key) => spec[key]).filter(isRecord);
  for (const part of parts) check(part, fields, part.data ? [] : channels);
  if (parts.length > 0) return;

  if (spec.mark === undefined) throw new InputError('the chart has no mark. Add one, such as `mark: "point"`.');
  insist(isRecord(spec.mark) ? spec.mark.type : spec.mark, MARKS, "mark");
  if (fields === undefined) throw new InputError("the spec has no data. Add `data: frame`.");
  for (const { field } of channels) {
    if (!fields || typeof field !== "string" || field === "*") continue;
    if (fields.includes(field) && /[.[]/.test(field))
      throw new InputError(
        `Vega-Lite reads the field "${field}" as a path. Write ${JSON.stringify(field.replace(/[.[\]]/g, "\\$&"))}.`,
      );
    insist(field.split(/(?<!\\)[.[]/)[0]!.replaceAll("\\", ""), fields, "column of its data");
  }
}

/** Transforms that name every field they make in an `as`. Others, such as `pivot`, make up names of their own. */
const NAMING = ["calculate", "filter", "aggregate", "joinaggregate", "window", "sample"];

function fieldsIn({ data, transform }: Spec, inherited: string[] | null | undefined): string[] | null | undefined {
  const rows = isRecord(data) && Array.isArray(data.values) && data.values.length > 0 ? data.values : undefined;
  const fields = data === undefined ? inherited : rows ? columnsOf(rows) : null;
  const steps = [transform].flat().filter(isRecord);
  if (!fields) return fields;
  if (!steps.every((step) => NAMING.some((key) => key in step))) return null;
  const made = steps.flatMap((step) => [step, ...Object.values(step).flat()]).filter(isRecord);
  return [...fields, ...made.flatMap(({ as }) => (typeof as === "string" ? as : []))];
}
