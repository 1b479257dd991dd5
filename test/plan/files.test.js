import fc from "fast-check";
import { danfo, issueCoverage, labelVotes, runStudy } from "llm-retest";
import Papa from "papaparse";
import { beforeEach, describe, expect, test } from "vitest";
import { parseCsv } from "../../src/plan/csv.js";
import { parseData } from "../../src/plan/json.js";
import { literal, render } from "../../src/plan/template.js";
import { folder, write } from "../support/folder.js";
import { workbook } from "./workbook.js";

beforeEach(() => void folder());

/** What the model is asked, by item. */
async function asked(items, prompt = "{{Review Comment}}") {
  const result = await labelVotes({
    model: { call: ({ messages }) => messages[0].content },
    items,
    prompt,
    runs: 1,
    log: false,
  });
  return result.tables.samples.map(({ item, text }) => [item, text]);
}

const CLEAN = [
  ["007", "Fine, ship it"],
  ["no", "größer; 大きい"],
];

describe("items", () => {
  test.each([
    ["plain.csv", 'id,review_comment\n007,"Fine, ship it"\nno,größer; 大きい\n'],
    ["bom-crlf.csv", '\ufeffid,review_comment\r\n007,"Fine, ship it"\r\nno,größer; 大きい'],
    ["semicolons.csv", 'sep=;\nID; Review Comment \n007;Fine, ship it\n;\n\nno;"größer; 大きい"\n'],
    ["title.CSV", 'Comments for review, May 2027,\n,,\n,Id,Review-Comment\n,007,"Fine, ship it"\n,no,größer; 大きい\n'],
    ["typed.csv", 'id, review comment\n007, "Fine, ship it"\nno, größer; 大きい\n'],
    ["half-typed.csv", 'id, review comment\n007,"Fine, ship it"\nno, größer; 大きい\n'],
    ["tabs.tsv", "id\treview comment\t\n007\tFine, ship it\t\nno\tgrößer; 大きい\t\n"],
    ["utf16.txt", Buffer.from("\ufeffid\treview comment\r\n007\tFine, ship it\r\nno\tgrößer; 大きい\r\n", "utf16le")],
    [
      "rows.jsonl",
      '\ufeff{"ID":"007","review_comment":"Fine, ship it"}\r\n\r\n{"review_comment":"größer; 大きい","id":"no"}',
    ],
    ["wrapped.json", { items: CLEAN.map(([id, review_comment]) => ({ id, review_comment })) }],
    [
      "book.xlsx",
      workbook({
        Notes: [["Read me"]],
        Items: [["Comments"], [], ["ID", "Review Comment"], [{ v: 7, z: "000" }, CLEAN[0][1]], CLEAN[1]],
      }),
    ],
    ["rows.yaml", "- id: 007\n  Review Comment: Fine, ship it\n- id: no\n  review_comment: größer; 大きい\n"],
  ])("in %s read like clean ones", async (name, content) => {
    write(name, content);
    expect(await asked(name)).toEqual(CLEAN);
  });

  test.each([
    ["comma.csv", "review_comment\n7,5\nFine, ship it\n", ["7,5", "Fine, ship it"]],
    ["script.tsv", 'id\treview_comment\n1\t"Fine," she said\n2\t5" wide\n', ['"Fine," she said', '5" wide']],
    ["excel.tsv", 'id\treview_comment\n1\t"two\nlines"\n2\tb\n', ["two\nlines", "b"]],
    [
      "long.jsonl",
      '{"review_comment":12345678901234567891}\n{"review_comment":1e999}',
      ["12345678901234567891", "1e999"],
    ],
    ["long.json", '[{"review_comment":0.12345678901234567891}]', ["0.12345678901234567891"]],
    ["python.jsonl", '{"review_comment":"NaN \\" 12345678901234567891","gold":NaN}', ['NaN " 12345678901234567891']],
    [
      "rounded.xlsx",
      workbook({ A: [["review_comment"], [{ v: 7.46, z: "0.0" }], [{ v: 46391, z: "m/d/yy" }]] }),
      ["7.46", "2027-01-04"],
    ],
  ])("in %s reach the prompt as they are written", async (name, content, texts) => {
    write(name, content);
    expect((await asked(name)).map(([, text]) => text)).toEqual(texts);
  });

  test("may be a DataFrame", async () => {
    expect(await asked(new danfo.DataFrame(CLEAN, { columns: ["id", "review comment"] }))).toEqual(CLEAN);
  });

  test.each([
    ["latin1.csv", Buffer.from("review_comment\ngrößer", "latin1"), /not UTF-8.*Save it as UTF-8/],
    ["comma.csv", "id,review_comment\n1,Fine, ship it\n", /row 2 has 3 cells under 2 columns.*quotes/],
    ["short.csv", "id,review_comment\n1,one\ntwo\n", /row 3 has only 1 cell/],
    ["quote.csv", 'id,review_comment\n1,"open\n2,b\n', /row 2: Quoted field unterminated/],
    ["twice.csv", "review_comment,Review Comment\na,b\n", /two columns are named/],
    ["same-id.csv", "id,review_comment\n1,a\n1,b\n", /two items have the id "1"/],
    ["misspelt.csv", "id,reveiw_comment\n1,a\n", /the items lack. Did you mean "reveiw_comment"/],
    ["header.csv", "id,review_comment\n", /holds no rows/],
    ["broken.jsonl", '{"review_comment":"a"}\n{"review', /broken.jsonl:2 is not valid JSON/],
    ["uneven.jsonl", '{"review_comment":"a"}\n{"id":"b"}', /which item "b" lacks/],
    ["deep.json", `[{"review_comment":${"[".repeat(5000)}${"]".repeat(5000)}}]`, /nested more than 64/],
    ["deep.yaml", "[".repeat(5000), /deep.yaml/],
    ["huge.yaml", "#".repeat(17 << 20), /over the limit of 16 MB/],
    ["book.xls", "PK", /cannot tell the format/],
    ["book.xlsx", "id,review_comment", /damaged, locked with a password, or not what its name says/],
    ["two.xlsx", workbook({ A: [["review_comment"], ["a"]], B: [["review_comment"], ["b"]] }), /sheets "A" and "B"/],
    [
      "formula.xlsx",
      workbook({ A: [["review_comment"], [{ t: "n", f: "1+1" }]] }),
      /row 2 has a formula with no value/,
    ],
    [
      "merging.tsv",
      'id\treview_comment\n1\t"Open\n2\tb\n3\tshut"\n',
      /row 2: a cell starts with a quote that closes only/,
    ],
    ["column.tsv", 'review_comment\n"Open\nb\nshut"\n', /row 2: a cell starts with a quote/],
    ["latex.yaml", '- review_comment: "\\frac{1}{2}"', /latex.yaml:1: between double quotes, \\f is a control/],
  ])("in %s are refused with the cause", async (name, content, message) => {
    write(name, content);
    await expect(asked(name)).rejects.toThrow(message);
  });
});

test("any table survives any delimiter, unless a TSV file has two readings", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;\t|"\n大') });
  const table = fc.array(fc.record({ id: fc.nat().map(String), text: cell }), { minLength: 1 });
  fc.assert(
    fc.property(table, fc.constantFrom(",", ";", "\t"), (rows, delimiter) => {
      const text = Papa.unparse(rows, { delimiter, newline: "\n" });
      const read = () => [...parseCsv(text, "t.csv", ["text", "id"])].map((row) => Object.fromEntries(row));
      const lines = text.split("\n").filter((line) => line.trim());
      const twoReadings =
        lines.every((line) => line.split("\t").length === 2) && rows.some((row) => /[\t\n]/.test(row.text));
      if (delimiter === "\t" && twoReadings) expect(read).toThrow(/one text or several/);
      else expect(read()).toEqual(rows);
    }),
  );
});

test("JSON reads as JavaScript reads it, but for digits that it would lose", () => {
  fc.assert(fc.property(fc.json(), (text) => expect(parseData(text, "t")).toEqual(JSON.parse(text)) && true));
  fc.assert(fc.property(fc.bigInt(), (n) => String(parseData(`{"n":${n}}`, "t").n) === String(n)));
});

test("a pattern's \\b is never taken for a backspace", async () => {
  const study = (pattern) =>
    `experiments:\n  - kind: coverage\n    answers: [{ text: It rounds. }]\n    issues:\n      - { id: a, patterns: [${pattern}] }\n`;
  write("double.yaml", study('"\\bround"'));
  write("single.yaml", study("'\\bround'"));
  await expect(runStudy("double.yaml")).rejects.toThrow(/double.yaml:5: .*\\b is a control character.*single quotes/);
  expect((await runStudy("single.yaml")).results[0].tables.issues[0].rate).toBe(1);
  const issues = [{ id: "a", patterns: ["\bround"] }];
  await expect(issueCoverage({ answers: ["It rounds."], issues })).rejects.toThrow(/holds a backspace/);
});

describe("templates", () => {
  const text = fc.string({ unit: fc.constantFrom(..."{}{}x$&\\ 1") });

  test("never read a value as a template", () => {
    fc.assert(fc.property(text, (value) => expect(render("<{{ x }}>", () => value)).toBe(`<${value}>`) && true));
  });

  test("can hold any text literally", () => {
    fc.assert(fc.property(text, (value) => expect(render(literal(value), () => "FILLED")).toBe(value) && true));
  });

  test("reach nested fields, in rows and in a CSV file's JSON", async () => {
    const question = { Text: "Why?", choices: ["a", "b"] };
    write("nested.csv", Papa.unparse([{ id: "1", question: JSON.stringify(question) }]));
    for (const items of [[{ question }], "nested.csv"])
      expect(await asked(items, "{{question.text}} {{question.choices.1}}")).toEqual([["1", "Why? b"]]);
    await expect(asked([{ question }], "{{question.txet}}")).rejects.toThrow(/Did you mean "question.text"/);
  });

  test("come from any file that they name, and a wrong path is never sent", async () => {
    write("my prompts/s.prompt", "Rate {{x}}\n");
    for (const prompt of ["my prompts/s.prompt", [{ role: "user", content: "my prompts/s.prompt" }]])
      expect(await asked([{ x: "this" }], prompt)).toEqual([["1", "Rate this"]]);
    await expect(asked(undefined, "judge.j2")).rejects.toThrow(/there is no file .*judge.j2/);
  });

  test("refuse a column in single braces, and what was logged that way replays, or is reused once escaped", async () => {
    const ask = (prompt, item, rest) =>
      labelVotes({
        name: "n",
        model: { name: "m", version: "1", call: ({ messages }) => messages[0].content },
        items: [item],
        prompt,
        runs: 1,
        ...rest,
      });
    await ask("{{q}} {answer}", { q: "Why?" });
    const item = { q: "Why?", answer: "secret" };
    await expect(ask("{{q}} {answer}", item)).rejects.toThrow(/has \{answer\}.*Write \{\{answer\}\}.*or \\\{answer\}/);
    await expect(ask("{{q}} {{answer | upper}}", item)).rejects.toThrow(/would be sent as it is/);
    expect((await ask("{{q}} {answer}", item, { offline: true })).calls).toMatchObject({ new: 0, reused: 1 });
    expect((await ask("{{q}} \\{answer}", item)).calls).toMatchObject({ new: 0, reused: 1 });
    expect(await asked([item], "{{q}} \\boxed{answer}")).toEqual([["1", "Why? \\boxed{answer}"]]);
  });

  test("leave JSON alone, and take __proto__ as a name like any other", async () => {
    write("odd.json", '[{"id":"__proto__","__proto__":"{{x}}"}]');
    expect(await asked("odd.json", '{{"a": 1}} {{__proto__}}')).toEqual([["__proto__", '{{"a": 1}} {{x}}']]);
    await expect(asked(undefined, "{{constructor}}")).rejects.toThrow(/uses \{\{constructor\}\}/);
  });
});
