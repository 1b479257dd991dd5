import { resolve } from "node:path";
import { distinct } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { fold, list } from "../../base/text.js";
import { trace } from "../../base/trace.js";
import type { Sample } from "../../evidence/types.js";
import { checkRowCount } from "../../plan/row-count.js";
import type { AnswersFile, AnswersOption, ColumnsOption } from "../../plan/row-source.js";
import type { InputRow } from "../../plan/rows.js";
import { suggest } from "../../plan/suggest.js";
import type { Factors, Item } from "../../plan/types.js";
import { ambiguityCheck } from "./ambiguity.js";
import { keepGold } from "./gold.js";
import { columnsLine, layoutOf, namedIn, ROLES } from "./layout.js";
import { namedColumns } from "./named-columns.js";
import { openAnswers } from "./open.js";
import { OUTCOME_COLUMNS, outcomeOf } from "./outcome.js";
import { publishedIn, rowsOf } from "./page.js";
import { places } from "./places.js";
import { KEPT_COLUMNS, sampleIn } from "./sample.js";
import { likelyText } from "./wide.js";

export interface Wanted {
  kind: string;
  name?: string;
  /** Further columns to carry: raters, a cluster, the systems of a pair. */
  columns?: readonly string[];
  /** The declared labels, which are never taken for a missing gold. */
  labels?: readonly string[];
}

export interface Recorded {
  /** Where the file says what was asked, that is their field `input`. */
  items: Item[];
  conditions: string[];
  /** Each condition's level of every factor, where several columns name it. */
  factors: Map<string, Factors>;
  /** Cell by cell, in `rep` order. */
  samples: Sample[];
  /** What is odd about the file, and no error. */
  notices: string[];
  /** From a page, the settings of its experiment, if that is of the same kind. */
  settings?: unknown;
}

/** Answers recorded elsewhere: rows, a table file, another tool's results, or a page that llm-retest published. */
export function loadAnswers(option: AnswersOption, dir: string, wanted: Wanted): Recorded {
  const source = typeof option === "object" && "file" in option ? option : { file: option };
  if (typeof source.file !== "string" || !/\.html?$/i.test(source.file)) return readAnswers(source, dir, wanted);
  const evidence = publishedIn(resolve(dir, source.file), wanted);
  const recorded = readAnswers({ ...source, file: rowsOf(evidence) }, dir, wanted);
  return { ...recorded, settings: evidence.kind === wanted.kind ? evidence.settings : undefined };
}

function readAnswers(source: AnswersFile, dir: string, wanted: Wanted): Recorded {
  const { columns: given = {} } = source;
  const further = (wanted.columns ?? []).map(fold).filter((name) => !ROLES.some((role) => role === name));
  const sought = distinct([...layoutOf(given).text, ...ROLES, ...namedIn(given), ...further]);
  const { rows, first, tool, trusted, notices } = openAnswers(source, dir, sought);

  const columns = trusted
    ? { ...(tool?.unnamed && !given.item && { input: "input" }), ...given }
    : withText(given, first, further);
  const layout = layoutOf(columns);
  const read = [...ROLES.flatMap((role) => layout[role]), ...layout.input, ...further, ...OUTCOME_COLUMNS];
  if (typeof source.file === "string" && !tool) {
    const kept = [...read, ...KEPT_COLUMNS].filter((name) => !layout.ignore.includes(name));
    trace({ file: resolve(dir, source.file), columns: trusted ? undefined : kept, sheet: source.sheet });
  }
  const ambiguity = trusted ? undefined : ambiguityCheck(new Set(read), given, columns);
  const place = places(layout, tool !== undefined);
  const named = namedColumns(further);
  const unseen = new Set(read.filter((name) => namedIn(given).includes(name)));
  let [number, answers, hasGold] = [0, 0, false];

  for (const row of rows) {
    number++;
    for (const name of unseen) if (row.has(name)) unseen.delete(name);
    for (const name of layout.ignore) row.delete(name);
    try {
      const outcome = outcomeOf(row, layout.status);
      for (const column of layout.text) {
        // A run that a wide row lacks was never made.
        if (!row.has(column) && layout.text.length > 1) continue;
        if (!row.has(column) && outcome === "answered") throw lacking(column, row, given, answers > 0);
        const { item, cell, at } = place.of(row, number, layout.conditionOf.get(column));
        const sample = sampleIn(row, column, at, outcome);
        cell.push(sample);
        answers++;
        hasGold = keepGold(item, row, layout.gold[0], at.criterion, wanted.labels) || hasGold;
        named.add(row, item, sample);
        ambiguity?.add(row, cell);
      }
    } catch (error) {
      throw error instanceof InputError ? new InputError(`answer ${number} ${error.problem}`) : error;
    }
    checkRowCount(answers, "answers");
  }

  for (const name of unseen)
    throw new InputError(`names the column "${name}", which the file lacks. ${suggest(name, [...first.keys()])}`, [
      "columns",
    ]);
  ambiguity?.settle({ ...place.named(), gold: hasGold });
  const recorded = place.settle();
  named.settle(recorded.items);
  return { ...recorded, notices: [...notices] };
}

/** Where there is no `text`, a guess lets the rest be read, so that one error can say all that is wrong. */
function withText(given: ColumnsOption, first: InputRow, further: string[]): ColumnsOption {
  if (given.text !== undefined || first.has("text")) return given;
  const taken = [...ROLES, ...namedIn(given), ...further];
  const free = [...first.keys()].filter((name) => !taken.includes(name));
  return { ...given, text: likelyText(free, { orVerdict: true }) };
}

function lacking(column: string, row: InputRow, given: ColumnsOption, othersHave: boolean): InputError {
  if (othersHave)
    return new InputError(`has no "${column}", though others do. Fill it in, or give it a status of error.`);
  const names = [...row.keys()];
  const fix =
    given.text === undefined
      ? `Name the one that holds the answers, in answers: { file, columns }:\n  ${columnsLine({ ...given, text: "…" })}`
      : suggest(column, names);
  return new InputError(`has no "${column}" column, only ${list(names, 12)}. ${fix}`);
}
