import { frameRows } from "./frame-rows.js";

type Row = ReturnType<typeof frameRows>[number];

// An index holds either labels, which are data, or the row numbers that a sort or a query left behind, which are not.
// Text is always a label. Numbers are labels if the index has a name.

/** The name is kept in the display settings, since danfo hands those to every frame that it derives from another. */
const INDEX_NAME = Symbol.for("llm-retest.indexName");

export interface Indexed {
  columns: string[];
  values: unknown[];
  index: unknown[];
  config: { tableDisplayConfig: { [INDEX_NAME]?: string } };
}

export function nameIndex<T extends Indexed>(frame: T, name: string | undefined): T {
  frame.config.tableDisplayConfig = { ...frame.config.tableDisplayConfig, [INDEX_NAME]: name };
  return frame;
}

/** The name of the index, if it holds labels. */
export function labelName({ config, index }: Indexed): string | undefined {
  return (
    config.tableDisplayConfig[INDEX_NAME] ?? (index.some((label) => typeof label !== "number") ? "index" : undefined)
  );
}

/** A frame as plain rows. Its labels come first, unless a column holds them already. */
export function labelledTable(frame: Indexed): { columns: string[]; rows: Row[] } {
  const { columns, index } = frame;
  const rows = frameRows(frame);
  let name = labelName(frame);
  if (name === undefined || rows.every((row, i) => row[name!] === index[i])) return { columns, rows };
  while (columns.includes(name)) name += "_";
  return { columns: [name, ...columns], rows: rows.map((row, i) => ({ [name]: index[i], ...row }) as Row) };
}
