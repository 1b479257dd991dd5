import { inspect } from "node:util";
import { danfo, report, scoreRuns } from "llm-retest";
import { expect, test } from "vitest";
import { folder, read, recorded } from "../support/folder.js";

const scores = () => scoreRuns({ scale: [0, 100], answers: recorded({ "007": [85, "no idea", 5, 85], b: [0, 1, 0] }) });

const printed = (frame) =>
  inspect(frame)
    .split("\n")
    .map((line) => line.split(/ +/));

test("an unreadable sample is left out of a group's figures, in a result's frame and in one made from its rows", async () => {
  const { samples, tables } = await scores();
  for (const frame of [samples, new danfo.DataFrame(tables.samples)]) {
    expect(frame.groupby(["item"]).agg({ value: ["count", "min", "max", "sum"] }).values).toEqual([
      ["007", 3, 5, 85, 175],
      ["b", 3, 0, 1, 1],
    ]);
  }
});

test("labels are printed, also when they look like row numbers, and row numbers are not", async () => {
  const { samples } = await scores();
  const counts = samples.query(samples.item.eq("b")).value.valueCounts();
  expect(printed(counts.head(2).mul(10))).toEqual([
    ["value", "count"],
    ["0", "20"],
    ["1", "10"],
  ]);
  expect(printed(samples.value.describe())[1]).toEqual(["count", "6"]);
  expect(printed(samples.value.sortValues())[0]).toEqual(["value"]);
  expect(printed(counts.resetIndex())[0]).toEqual(["count"]);
  const pairs = new danfo.DataFrame({ id: [7, 8], n: [1, 2] });
  for (const drop of [true, false]) expect(printed(pairs.setIndex({ column: "id", drop }))[0]).toEqual(["id", "n"]);
  expect(pairs.T.toCSV()).toBe("index,0,1\nid,7,8\nn,1,2\n");
});

test("a page shows a frame's labels, and a chart can use them", async () => {
  folder();
  const { samples } = await scores();
  const encoding = { x: { field: "count", type: "quantitative" }, y: { field: "status" } };
  const chart = { data: samples.status.valueCounts(), mark: "bar", encoding };
  expect(read(await report({ sections: [samples.describe(), chart] }))).toMatch(
    />statistic<.*>median<.*>unparsed<\/text>/s,
  );
});

test("a column's type is that of all its values, and a change of type keeps the gaps", () => {
  const frame = new danfo.DataFrame({ late: [...Array(600).fill(null), "x"], id: Array(601).fill("007") });
  expect(frame.dtypes).toEqual(["string", "string"]);
  expect(new danfo.Series([undefined, "2"]).asType("float32").values).toEqual([Number.NaN, 2]);
  expect(frame.asType("id", "int32").id.sum()).toBe(7 * 601);
  expect(() => frame.id.mean()).toThrow('"007" is text');
});

test("`inplace` changes the frame, and no other", () => {
  const frame = new danfo.DataFrame({ a: [2, null, 1] });
  const copy = frame.copy();
  frame.addColumn("index", ["x", "y", "z"], { inplace: true, atIndex: 0 });
  frame.sortValues("a", { inplace: true });
  frame.a = frame.a.mul(2);
  expect(frame.dropNa().values).toEqual([
    ["z", 2],
    ["x", 4],
  ]);
  expect(copy.a.values).toEqual([2, Number.NaN, 1]);
});

test("a sample is drawn from all rows, and again for the same seed", async () => {
  const frame = new danfo.DataFrame({ n: [...Array(1000).keys()] });
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => frame.sample(20, { seed })));
  expect([first.n.nUnique(), first.n.max() > 500]).toEqual([20, true]);
  expect(again.values).toEqual(first.values);
  expect(other.values).not.toEqual(first.values);
});

test("a query that finds nothing gives a frame that still works", () => {
  const frame = new danfo.DataFrame({ key: ["a"], n: [1] });
  const none = frame.query(frame.n.gt(1));
  expect([none.n.sum(), none.sortValues("n").shape, none.groupby(["key"]).mean().columns, none.toCSV()]).toEqual([
    0,
    [0, 2],
    ["key", "n_mean"],
    "key,n\n",
  ]);
});
