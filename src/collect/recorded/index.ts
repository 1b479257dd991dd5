import { resolve } from "node:path";
import { groupBy, obtain } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { readText } from "../../base/files.js";
import { LIMITS } from "../../base/limits.js";
import { fold, list, whole } from "../../base/text.js";
import { isPacked, unpack } from "../../evidence/packing.js";
import type { Evidence, Sample } from "../../evidence/types.js";
import { DEFAULT_CONDITION } from "../../plan/conditions.js";
import type { AnswersOption } from "../../plan/row-source.js";
import { goldIn, type InputRow, nameIn, readRows } from "../../plan/rows.js";
import type { Item } from "../../plan/types.js";
import { readPayloads } from "../../report/payload.js";
import { toSample } from "../samples.js";
import { namedColumns } from "./named-columns.js";

const COLUMNS = ["text", "item", "condition", "rep", "gold", "criterion", "order"];
/** What our own `samples` table adds, kept when one is loaded back. */
const KEPT_TEXT = ["tool_calls", "served_model", "fingerprint", "provider", "prompt_hash", "recorded_at"];
const KEPT_NUMBERS = ["latency_ms", "input_tokens", "output_tokens"];
/** Other names that people give these columns. Ignoring one would pool answers that do not belong together. */
const LOOK_ALIKES = {
  item: ["id", "item_id", "question", "question_id", "input", "prompt"],
  condition: ["model", "variant", "temperature"],
};
const NOT_ANSWERS = ["truncated", "refused", "timeout", "cached", "error"] as const;

export interface Recorded {
  items: Item[];
  conditions: string[];
  /** Cell by cell, in `rep` order. */
  samples: Sample[];
  /** From a page, the settings of its experiment, if that is of the same kind. */
  settings?: unknown;
}

export interface Wanted {
  kind: string;
  name?: string;
  /** Further columns to carry: raters, a cluster, the systems of a pair. */
  columns?: readonly string[];
  /** The declared labels, which are never taken for a missing gold. */
  labels?: readonly string[];
}

/** Answers recorded elsewhere: rows, a table file, or a page that llm-retest published. */
export function loadAnswers(option: AnswersOption, dir: string, experiment: Wanted): Recorded {
  const source = typeof option === "object" && "file" in option ? option.file : option;
  if (typeof source === "string" && /\.html?$/i.test(source)) {
    const { samples, items, settings, kind } = publishedIn(resolve(dir, source), experiment);
    const gold = new Map(items.map((item) => [item.id, item.gold]));
    const rows = samples.map((sample) => ({ ...sample, gold: gold.get(sample.item) }));
    return { ...loadAnswers(rows, dir, experiment), settings: kind === experiment.kind ? settings : undefined };
  }
  const items = new Map<string, Item & { cells: Map<string, Map<string, Sample[]>> }>();
  const conditions = new Map<string, string>();
  const blanks = new Map<string, { given?: true; blankAt?: number }>();
  const strays = new Map<string, Set<unknown>>();
  let standIns: string[] | undefined;
  let number = 0;
  const further = (experiment.columns ?? []).map(fold).filter((name) => !COLUMNS.includes(name));
  const named = namedColumns(further);

  /** A column is filled in every row or in none: a blank among names is a merged cell or a slip. */
  function optional(row: InputRow, column: string): string | undefined {
    const value = nameIn(row, column);
    const seen = obtain(blanks, column, () => ({}) as { given?: true; blankAt?: number });
    if (value === undefined) seen.blankAt ??= number;
    else seen.given = true;
    if (seen.given && seen.blankAt)
      throw new InputError(`answer ${seen.blankAt} has no ${column}, though others do. Fill it in.`);
    return value;
  }

  for (const row of readRows(source, dir, COLUMNS)) {
    if (++number > LIMITS.samples) throw new InputError(`holds more than ${whole(LIMITS.samples)} answers. Split it.`);
    if (!row.has("text"))
      throw new InputError(`answer ${number} has no "text" column, only ${list([...row.keys()], 8)}.`);
    standIns ??= Object.entries(LOOK_ALIKES).flatMap(([column, names]) =>
      row.has(column) ? [] : names.filter((name) => row.has(name) && !further.includes(name)),
    );
    for (const name of standIns) obtain(strays, name, () => new Set()).add(nameIn(row, name));
    const item = obtain(items, optional(row, "item") ?? "1", (id) => ({
      id,
      gold: null,
      fields: new Map(),
      cells: new Map(),
    }));
    item.gold ??= goldIn(row);
    const condition = obtain(conditions, optional(row, "condition") ?? DEFAULT_CONDITION, (name) => name);
    const criterion = optional(row, "criterion");
    const order = optional(row, "order")?.toLowerCase();
    if (order !== undefined && order !== "ab" && order !== "ba")
      throw new InputError(`answer ${number} has the order "${order}". Use ab or ba.`);
    const cell = obtain(
      obtain(item.cells, condition, () => new Map<string, Sample[]>()),
      `${order} ${criterion}`,
      () => [],
    );
    const given = optional(row, "rep");
    const rep = given === undefined ? cell.length : Number(given.replace(/,0+$/, ""));
    if (!Number.isInteger(rep) || rep < 0)
      throw new InputError(`answer ${number} has the rep "${given}". Use 0, 1, 2…`);
    const sample = sampleIn(row, { item: item.id, condition, rep });
    if (criterion) sample.criterion = criterion;
    if (order) sample.order = order;
    named.add(row, item, sample);
    cell.push(sample);
  }
  if (number === 0) throw new InputError("holds no answers.");
  const spellings = groupBy(conditions.keys(), (name) => fold(name.normalize("NFKC")).replace(/\.$/, ""));
  const alike = [...spellings.values()].find(({ length }) => length > 1);
  if (alike)
    throw new InputError(
      `has the conditions "${alike[0]}" and "${alike[1]}". Spell one condition one way, or tell the two apart.`,
    );
  const [grouping] = [...strays].find(([, { size }]) => size > 1 && size < number) ?? [];
  if (grouping) {
    const column = LOOK_ALIKES.item.includes(grouping) ? "item" : "condition";
    throw new InputError(
      `has no "${column}" column, but "${grouping}" sorts its answers into groups. Rename that to "${column}", or remove it to pool them.`,
    );
  }

  const cells = [...items.values()].flatMap(({ cells }) =>
    [...conditions.keys()].flatMap((name) => [...(cells.get(name)?.values() ?? [])].map(inRepOrder)),
  );
  named.settle([...items.values()]);
  return { items: [...items.values()], conditions: [...conditions.keys()], samples: cells.flat() };
}

function sampleIn(row: InputRow, place: Pick<Sample, "item" | "condition" | "rep">): Sample {
  const text = row.get("text") ?? "";
  const outcome = NOT_ANSWERS.find((status) => status === row.get("status")) ?? "answered";
  const sample = toSample(place, { outcome, text: typeof text === "object" ? JSON.stringify(text) : String(text) });
  if (row.has("status")) {
    for (const column of KEPT_TEXT) sample[column] = nameIn(row, column) ?? null;
    for (const column of KEPT_NUMBERS)
      sample[column] = Number.isFinite(Number(nameIn(row, column))) ? Number(row.get(column)) : null;
  }
  return sample;
}

function inRepOrder(cell: Sample[]): Sample[] {
  const twice = cell.sort((a, b) => a.rep - b.rep).find(({ rep }, i) => rep === cell[i - 1]?.rep);
  if (!twice) return cell;
  throw new InputError(
    `item "${twice.item}" has rep ${twice.rep} twice under "${twice.condition}". Remove the copy, or add the item or condition that tells them apart.`,
  );
}

function publishedIn(file: string, { kind, name }: { kind: string; name?: string }): Evidence {
  const all = readPayloads(readText(file)).flatMap(({ source }) => (isPacked(source) ? source : []));
  const candidates = [all.filter((e) => e.name === name), all.filter((e) => e.kind === kind), all].find(
    ({ length }) => length > 0,
  );
  if (!candidates) throw new InputError(`${file} holds no samples.`);
  if (candidates.length > 1) {
    throw new InputError(
      `${file} holds several experiments. Choose with \`name\`: ${list(
        all.map((e) => e.name),
        20,
        "or",
      )}.`,
    );
  }
  const evidence = unpack(candidates[0]!);
  if (evidence.textLeftOut)
    throw new InputError(`${file} was published without its text, so it holds no answers to read.`);
  return evidence;
}
