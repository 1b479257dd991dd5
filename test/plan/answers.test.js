import { join } from "node:path";
import { labelVotes, scoreRuns } from "llm-retest";
import Papa from "papaparse";
import { beforeEach, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { loadAnswers } from "../../src/collect/recorded/index.js";
import { folder, ROOT, write } from "../support/folder.js";
import { workbook } from "./workbook.js";

beforeEach(() => void folder());

const load = (answers, wanted) => loadAnswers(answers, ".", { kind: "score", ...wanted });
const placed = ({ samples }) => samples.map(({ item, condition, text }) => `${item}|${condition}|${text}`).join(" ");

/** Writes a CSV file from its rows with " / " between them. */
function csv(rows) {
  write("a.csv", rows.replaceAll(" / ", "\n"));
  return "a.csv";
}

function refusal(answers) {
  try {
    load(answers);
  } catch (error) {
    return error.message;
  }
}

test("answers are put in rep order, and a blank one is empty", async () => {
  const { tables } = await scoreRuns({
    answers: csv("Item;Rep;Text;Gold / x;1;7,5;8 / x;0;9;8,0 / x;2;;NA"),
    scale: [0, 10],
  });
  expect(tables.samples.map(({ value, status }) => value ?? status)).toEqual([9, 7.5, "empty"]);
  expect(tables.cells[0].gold).toBe(8);
});

describe("a file whose columns are ambiguous", () => {
  test.each([
    ["item,condition,model,text / a,c,m,1 / a,c,n,2", "a|c / m|1 a|c / n|2"],
    ["item,judge,text / a,m,1 / a,n,2", "a|m|1 a|n|2"],
    ["item,rep,Judge Model,text / a,0,m,1 / a,1,n,2", "a|m|1 a|n|2"],
    ["item,prompt,text / a,v1,1 / a,v2,2", "a|v1|1 a|v2|2"],
    ["item,wording,text / a,x,1 / a,y,2 / b,x,3 / b,y,4", "a|x|1 a|y|2 b|x|3 b|y|4"],
    ["item,rep,k,text / a,0,1,1 / a,1,1,2 / a,0,5,3 / a,1,5,4", "a|1|1 a|1|2 a|5|3 a|5|4"],
    ["doc_id,text / 7,1 / 7,2 / 8,3", "7|default|1 7|default|2 8|default|3"],
    ["id,text / a,1 / a,2 / b,3", "a|default|1 a|default|2 b|default|3"],
    ["story,text / a,1 / a,2 / b,3", "a|default|1 a|default|2 b|default|3"],
    ["item,text,run1,run2 / a,Is it good?,1,2", "a|default|1 a|default|2"],
    ["item,top_k,text / a,1,1 / a,40,2 / b,1,3 / b,40,4", "a|1|1 a|40|2 b|1|3 b|40|4"],
    ["item,source,text / a,gpt-4,1 / a,claude,2", "a|gpt-4|1 a|claude|2"],
    ["item,text,x,y / a,Is it good?,1,1 / b,Is it bad?,2,3", "a|default|1 a|default|1 b|default|2 b|default|3"],
    ["item,text,text_2 / a,1,2", "a|default|1 a|default|2"],
    ["item,text,First run,Second run / a,Good?,1,2", "a|default|1 a|default|2"],
    ["item,text,response / a,Good?,1 / a,Good?,2", "a|default|1 a|default|2"],
    ["item,text,gpt-4o,claude / a,Good?,1,2", "a|gpt_4o|1 a|claude|2"],
    [
      "id,gpt_run1,gpt_run2,claude_run1,claude_run2 / a,1,2,3,4 / b,5,6,7,8",
      /^a\|gpt\|1 a\|gpt\|2 a\|claude\|3 .* b\|claude\|8$/,
    ],
    ["question,model,response / Is it good?,m,1 / Is it bad?,m,2 / Is it good?,n,3", "1|m|1 1|n|3 2|m|2"],
  ])("%s is refused, with a line that reads it rightly", (rows, expected) => {
    const file = csv(rows);
    const [line] = /^ {2}columns: .*/m.exec(refusal(file));
    expect(placed(load({ file, ...parse(line) }))).toMatch(expected);
  });

  test("is never told to use sentences as names", () => {
    expect(refusal(csv("question,text / Is it good?,1 / Is it bad?,2"))).toContain('columns: { input: "question" }');
    expect(refusal(csv("item,prompt,text / a,Rate this now,1 / a,Score it all,2"))).toMatch(
      /Give each "prompt" a short name/,
    );
  });

  test("is refused for a nested field too", () => {
    const rows = ["m", "n"].map((model, ms) => ({ item: "a", text: "1", meta: { model, ms } }));
    expect(refusal(rows)).toContain('columns: { condition: "meta.model" }');
  });

  test("is pooled on request", () => {
    expect(placed(load({ file: csv("item,judge,text / a,m,1 / a,n,2"), columns: { ignore: "judge" } }))).toBe(
      "a|default|1 a|default|2",
    );
  });
});

test.each([
  "item,text,score,latency_ms / a,1,1,30 / a,2,2,41 / a,1,1,30",
  "item,run,text / a,1,1 / a,2,2 / b,1,1",
  "id,text / 1,1 / 2,2 / 3,1",
  "item,rep,reviewer,text / a,0,x,1 / a,1,y,2 / a,2,z,1",
  "item,condition,model,prompt,text / a,c,m,p,1 / a,d,n,q,2 / b,c,m,r,1",
  "item,text,human_1,human_2,answer_length / a,1,4,5,1 / b,2,3,3,1 / c,1,2,2,1",
  "text / 1 / 2 / 1",
])("columns that tell no conditions apart are no obstacle: %s", (rows) => {
  expect(load(csv(rows)).samples.map(({ text }) => text)).toEqual(["1", "2", "1"]);
});

test.each([
  ["item,rubric,text / a,,1 / a,banded,2", /differ in "rubric"/],
  ["condition,text / bare,5 / Bare,5", /the conditions "bare" and "Bare"/],
  ["foo,bar / 1,2", /no "text" column, only foo and bar/],
  ["rep,text / 0,5 / 0,6", /has rep 0 twice/],
  ["item,text / a,5 / ,6", /answer 2 has no item/],
  ["rep,text / first,5", /the rep "first"/],
  ["order,text / 1,5", /the order "1". Use ab or ba/],
  ["status,text / pending,5", /answer 1 has the status "pending"/],
  ["item,gold,text / a,A,5 / a,NA,5 / a,B,5", /answer 3 gives item “a” the gold “B”, after “A”/],
])("%s is refused", (rows, message) => expect(refusal(csv(rows))).toMatch(message));

test("a misspelt name in `columns` is an error", () => {
  expect(refusal({ file: csv("question,text / a,1"), columns: { item: "qeustion" } })).toMatch(
    /Did you mean "question"/,
  );
});

test("a call that did not end well is no answer, however the file says so", () => {
  const statuses = (rows) => load(csv(rows)).samples.map(({ status }) => status);
  expect(statuses("status,text / Truncated,5 / failed,5 / Timed out,5 / 429,5 / SUCCESS,5 / ,5")).toEqual([
    ...["truncated", "error", "timeout", "error", "ok", "ok"],
  ]);
  expect(statuses("finish_reason,error,text / length,,5 / stop,NaN,5 / ,no route,")).toEqual([
    "truncated",
    "ok",
    "error",
  ]);
});

test("a missing gold is none, unless it is a declared label", async () => {
  const answers = csv("item,gold,text / a,NA,x / b,NaN,x / c,#N/A,x / d,None,None / e,x,x");
  const golds = async (labels) => (await labelVotes({ answers, labels })).tables.cells.map(({ gold }) => gold);
  expect(await golds()).toEqual([null, null, null, null, "x"]);
  expect(await golds(["x", "None"])).toEqual([null, null, null, "None", "x"]);
});

test("criterion and order are part of a sample's place, and named columns go where they belong", () => {
  const file = csv("item,criterion,order,gold,doc,seat,text / a,Tone,ab,4,d,1,1 / a,Tone,BA,4,d,2,2 / a,wit,ab,2,,3,3");
  const { items, samples } = load(file, { columns: ["Doc", "seat"] });
  expect(Object.fromEntries(items[0].fields)).toEqual({ doc: "d", tone_gold: "4", wit_gold: "2" });
  expect(samples.map(({ criterion, order, rep, seat }) => `${criterion} ${order} ${rep} ${seat}`)).toEqual([
    ...["Tone ab 0 1", "Tone ba 0 2", "wit ab 0 3"],
  ]);
});

test("a workbook's merged cells hold for each of their rows, and `sheet` chooses among several", () => {
  const rows = [
    ["item", "text"],
    ["a", 1],
    [null, 2],
    ["b", 3],
  ];
  write("a.xlsx", workbook({ First: [["item", "text"]], Second: rows }, ["A2:A3"]));
  expect(placed(load({ file: "a.xlsx", sheet: "second" }))).toBe("a|default|1 a|default|2 b|default|3");
});

test("our own samples load back from a guarded CSV file as they were", async () => {
  const answers = ["-1", "+2", "=4", "'quoted'"].map((text) => ({ item: "-a", text }));
  const { tables } = await scoreRuns({ answers, scale: [-5, 5] });
  write("samples.csv", `\ufeff${Papa.unparse(tables.samples, { escapeFormulae: /^[=+\-@\t\r]/ })}`);
  expect((await scoreRuns({ answers: "samples.csv", scale: [-5, 5] })).tables.samples).toEqual(tables.samples);
});

test("a page from version 0.1.0 loads as answers", () => {
  const { samples } = load(join(ROOT, "test/fixtures/v1/report.html"));
  expect(samples.length).toBeGreaterThan(0);
  expect(samples.every(({ text, prompt_hash }) => text && prompt_hash)).toBe(true);
});

test.each([
  ["a.jsonl", () => `${"1\n".repeat(2_000_000)}{broken`],
  ["a.json", () => `[${"1,".repeat(2_000_000)}broken]`],
  ["a.csv", () => `text\n${"1\n".repeat(2_000_000)}"broken`],
])("too many answers in %s are counted before any is read", (name, content) => {
  write(name, content());
  expect(refusal(name)).toMatch(/more than 2,000,000 rows/);
});
