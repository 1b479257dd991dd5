import { danfo } from "llm-retest";
import { describe, expect, test } from "vitest";
import { ROOT, read } from "../support/folder.js";

// frames.py made the answers, with pandas.
const { rows, gold, answers } = JSON.parse(read(`${ROOT}/test/fixtures/frames.json`));

const KEYS = ["item", "condition"];
const numbers = (df) => df.loc({ columns: ["rep", "value", "cost"] });
const groups = (df, column = "value") => df.groupby(KEYS).col([column]);
const each = (names, cases) => Object.assign({}, ...names.map(cases));

const CASES = {
  ...each(["count", "mean", "std", "min", "median", "max", "var", "sum"], (name) => ({
    [`series ${name}`]: (df) => df.value[name](),
    [`empty ${name}`]: (df) => df.query(df.item.eq("lost")).value[name](),
    [`columns ${name}`]: (df) => numbers(df)[name]({ axis: 0 }),
    [`rows ${name}`]: (df) => numbers(df)[name]({ axis: 1 }),
    [`groups ${name}`]: (df) => df.groupby(KEYS).agg({ value: name }),
  })),
  ...each(["cumSum", "cumProd", "cumMin", "cumMax"], (name) => ({
    [`series ${name}`]: (df) => df.value[name](),
    [`columns ${name}`]: (df) => numbers(df)[name]({ axis: 0 }),
    [`rows ${name}`]: (df) => numbers(df)[name]({ axis: 1 }),
    [`groups ${name}`]: (df) => groups(df)[name](),
  })),
  ...each(["add", "sub", "mul", "div", "mod", "pow", "lt", "le", "gt", "ge", "eq", "ne"], (name) => ({
    [`series ${name}`]: (df) => df.value[name](df.rep),
    [`frame ${name}`]: (df) => numbers(df)[name](2),
    [`columns ${name}`]: (df) => numbers(df)[name](df.rep, { axis: 0 }),
  })),
  ...each(["inner", "left", "right", "outer"], (how) => ({
    [`merge ${how}`]: (df) =>
      danfo.merge({ left: df.loc({ columns: [...KEYS, "value"] }), right: new danfo.DataFrame(gold), on: KEYS, how }),
  })),
  describe: (df) => df.describe(),
  "describe a series": (df) => df.value.describe(),
  "share of true": (df) => df.compliant.mean(),
  "grouped share of true": (df) => df.groupby(["item"]).col(["compliant"]).mean(),
  "group by a column with gaps": (df) => df.groupby(["label"]).col(["cost"]).sum(),
  "count text in groups": (df) => groups(df, "label").count(),
  "first in groups": (df) => groups(df).first(),
  "last in groups": (df) => groups(df).last(),
  "size of groups": (df) => df.groupby(KEYS).size(),
  sort: (df) => df.sortValues("value"),
  "sort down": (df) => df.sortValues("value", { ascending: false }),
  "sort text": (df) => df.label.sortValues(),
  "query after a sort": (df) => df.sortValues("value").query(df.value.lt(6)),
  "query twice": (df) => {
    const late = df.query(df.rep.gt(1));
    return late.iloc({ rows: late.value.ge(2) });
  },
  "add a sorted column": (df) => df.addColumn("again", df.value.sortValues()),
  "subtract a sorted series": (df) => df.value.sub(df.sortValues("value").cost),
  "count numbers": (df) => df.value.valueCounts(),
  "count text": (df) => df.label.valueCounts(),
  "divide counts": (df) =>
    df
      .loc({ rows: df.rep.eq(0) })
      .label.valueCounts()
      .div(df.label.valueCounts()),
  distinct: (df) => df.value.nUnique(),
  modes: (df) => df.rep.mode(),
  "place of the greatest": (df) => df.value.argMax(),
  "place of the least": (df) => df.value.argMin(),
  "drop duplicates": (df) => df.value.dropDuplicates({ keep: "last" }),
  "drop rows with gaps": (df) => df.dropNa(),
  "drop columns with gaps": (df) => df.dropNa({ axis: 0 }),
  "fill gaps": (df) => df.fillNa([0], { columns: ["value"] }),
  round: (df) => numbers(df).round(0),
  abs: (df) => df.value.abs(),
  diff: (df) => numbers(df).diff(1),
  change: (df) => numbers(df).pctChange(1),
  "subtract means": (df) => numbers(df).sub(numbers(df).mean({ axis: 0 })),
  "apply to rows": (df) => numbers(df).apply((row) => row[2]),
  "apply to columns": (df) => numbers(df).apply((column) => column.map((cell) => cell * 2), { axis: 0 }),
  stack: (df) => danfo.concat({ dfList: [df, new danfo.DataFrame(gold)], axis: 0 }),
  csv: (df) => df.loc({ columns: ["item", "label", "rep"] }).toCSV(),
  "csv of one column": (df) => danfo.toCSV(df.label),
};

/** As JSON would hold it, to 11 digits. Single precision has 7. */
function plain(answer) {
  if (Array.isArray(answer)) return answer.map(plain);
  if (answer?.index) return { index: plain(answer.index), values: plain(answer.values) };
  if (typeof answer !== "number") return answer;
  if (Number.isNaN(answer)) return null;
  return Number.isFinite(answer) ? Number(answer.toPrecision(11)) + 0 : String(answer);
}

const withGaps = (gap) =>
  rows.map((row) =>
    Object.fromEntries(Object.entries(row).flatMap(([key, cell]) => (cell === null ? gap(key) : [[key, cell]]))),
  );

describe.each([
  ["null", rows],
  ["NaN", withGaps((key) => [[key, Number.NaN]])],
  ["left out", withGaps(() => [])],
])("where a missing value is %s", (_, data) => {
  test.each(Object.keys(answers))("%s gives pandas' answer, and leaves the frame as it was", (name) => {
    const df = new danfo.DataFrame(data, { columns: Object.keys(rows[0]) });
    const before = structuredClone([df.values, df.getColumnData, df.index]);
    expect(plain(CASES[name](df))).toEqual(plain(answers[name]));
    expect([df.values, df.getColumnData, df.index]).toEqual(before);
  });
});
