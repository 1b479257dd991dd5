import { resolve } from "node:path";
import { isRecord } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { fold } from "../../base/text.js";
import type { AnswersFile } from "../../plan/row-source.js";
import { type InputRow, readRecords, toRows } from "../../plan/rows.js";
import { ROLES } from "./layout.js";
import { OUTCOME_COLUMNS } from "./outcome.js";
import { inspect, unpackEval } from "./tools/inspect.js";
import { lmEval } from "./tools/lm-eval.js";
import { openAiBatch } from "./tools/openai-batch.js";
import { promptfoo } from "./tools/promptfoo.js";
import type { Tool, ToolRow } from "./tools/tool.js";

const TOOLS = [inspect, promptfoo, lmEval, openAiBatch];

const authorOf = (record: unknown): Tool | undefined => TOOLS.find((tool) => isRecord(record) && tool.wrote(record));

/** Names that mark the header of a table that has none of ours. */
const COMMON_NAMES = ["response", "output", "question", "model"];

export interface Opened {
  rows: Iterable<InputRow>;
  first: InputRow;
  /** The tool that wrote the file, if we know its format. */
  tool?: Tool;
  /** Whether llm-retest or a known tool chose the columns, so that none needs a second look. */
  trusted: boolean;
  /** Complete once the rows have been read. */
  notices: Set<string>;
}

/** The first value, and then all of them. */
function peek<T>(values: Iterable<T>): [T, Iterable<T>] {
  const rest = values[Symbol.iterator]();
  const first = rest.next();
  if (first.done) throw new InputError("holds no answers.");
  function* all() {
    for (let next = first as IteratorResult<T>; !next.done; next = rest.next()) yield next.value;
  }
  return [first.value, all()];
}

/** The rows of a table, or of another tool's results. */
export function openAnswers({ file: source, sheet, customId }: AnswersFile, dir: string, wanted: string[]): Opened {
  const file = typeof source === "string" ? resolve(dir, source) : undefined;
  const [record, records] = peek(
    file && /\.eval$/i.test(file)
      ? [unpackEval(file)]
      : readRecords(source, dir, { wanted, hints: COMMON_NAMES, sheet, isWhole: (data) => Boolean(authorOf(data)) }),
  );
  const tool = authorOf(record);
  if (customId && tool !== openAiBatch) throw new InputError("applies to OpenAI batch output alone.", ["customId"]);
  if (sheet && !/\.xlsx$/i.test(file ?? "")) throw new InputError("applies to a workbook alone.", ["sheet"]);

  const notices = new Set<string>();
  const [first, rows] = peek(
    toRows(tool ? flattened(tool.rows(records, { file, customId, notices })) : records, wanted),
  );
  const ours = first.has("status") && first.has("compliant");
  const guarded = ours && record instanceof Map;
  return { rows: guarded ? unguarded(rows) : rows, first, tool, trusted: ours || tool !== undefined, notices };
}

const RESERVED = [...ROLES, ...OUTCOME_COLUMNS];

/** A name in the user's metadata never takes a part that the tool's own fields play. */
function* flattened(rows: Iterable<ToolRow>): Generator<InputRow> {
  for (const { extra, ...ours } of rows) {
    const theirs = Object.entries(extra ?? {}).map(([name, value]) => [fold(name), value] as const);
    yield new Map([...theirs.filter(([name]) => !RESERVED.includes(name)), ...Object.entries(ours)]);
  }
}

/** Our CSV files put an apostrophe before text that a spreadsheet would take for a formula. */
function* unguarded(rows: Iterable<InputRow>): Generator<InputRow> {
  for (const row of rows) {
    for (const [name, cell] of row) if (/^'[=+\-@\t\n]/.test(cell as string)) row.set(name, (cell as string).slice(1));
    yield row;
  }
}
