import { isRecord } from "../../base/collections.js";
import { fold } from "../../base/text.js";
import type { ColumnsOption } from "../../plan/row-source.js";

export const ROLES = ["text", "item", "condition", "rep", "gold", "status", "criterion", "order"] as const;
export type ColumnRole = (typeof ROLES)[number] | "input";

/** The folded names of the columns that play each part. Most parts have one column or none. */
export type Layout = Record<ColumnRole | "ignore", string[]> & {
  /** In a wide sheet with columns for each condition, the condition of each `text` column. */
  conditionOf: Map<string, string>;
};

const folded = (names: string | string[] | undefined) => [names ?? []].flat().map(fold);

/** The columns that the user named, part by part. */
export function namedIn({ text, ...rest }: ColumnsOption): string[] {
  return [...(isRecord(text) ? Object.values(text) : [text]), ...Object.values(rest)].flatMap(folded);
}

/** A part that `columns` leaves out is played by the column of its own name, unless that has another part. */
export function layoutOf(columns: ColumnsOption): Layout {
  const taken = namedIn(columns);
  const { text, input, ignore } = columns;
  const byCondition = isRecord(text) ? Object.entries(text) : [];
  const conditionOf = new Map(byCondition.flatMap(([name, runs]) => folded(runs).map((run) => [run, name] as const)));
  const given = { ...columns, text: isRecord(text) ? [...conditionOf.keys()] : text };
  const roles = ROLES.map((role) => [role, folded(given[role] ?? (taken.includes(role) ? [] : role))]);
  return { ...Object.fromEntries(roles), input: folded(input), ignore: folded(ignore), conditionOf };
}

/** `columns` as it is written in TypeScript and in YAML alike. */
export function columnsLine(columns: ColumnsOption): string {
  const written = (value: unknown): string => {
    if (Array.isArray(value)) return value.length === 1 ? written(value[0]) : `[${value.map(written).join(", ")}]`;
    if (!isRecord(value)) return JSON.stringify(value);
    const entries = Object.entries(value).filter(([, names]) => names !== undefined);
    return `{ ${entries.map(([key, names]) => `${/^[a-z]+$/.test(key) ? key : written(key)}: ${written(names)}`).join(", ")} }`;
  };
  return `columns: ${written(columns)}`;
}
