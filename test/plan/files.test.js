import fc from "fast-check";
import { danfo, labelVotes, scoreRuns } from "llm-retest";
import Papa from "papaparse";
import { beforeEach, describe, expect, test } from "vitest";
import { parseCsv } from "../../src/plan/csv.js";
import { literal, render } from "../../src/plan/template.js";
import { folder, write } from "../support/folder.js";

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
    ["rows.yaml", "- id: 007\n  Review Comment: Fine, ship it\n- id: no\n  review_comment: größer; 大きい\n"],
  ])("in %s read like clean ones", async (name, content) => {
    write(name, content);
    expect(await asked(name)).toEqual(CLEAN);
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
    ["book.xlsx", "PK", /cannot tell the format/],
  ])("in %s are refused with the cause", async (name, content, message) => {
    write(name, content);
    await expect(asked(name)).rejects.toThrow(message);
  });
});

test("any table survives any delimiter", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;\t|"\n大') });
  const table = fc.array(fc.record({ id: fc.nat().map(String), text: cell }), { minLength: 1 });
  fc.assert(
    fc.property(table, fc.constantFrom(",", ";", "\t"), (rows, delimiter) => {
      const parsed = parseCsv(Papa.unparse(rows, { delimiter, newline: "\n" }), "t.csv", ["text", "id"]);
      expect(parsed.map((row) => Object.fromEntries(row))).toEqual(rows);
    }),
  );
});

describe("templates", () => {
  const text = fc.string({ unit: fc.constantFrom(..."{}{}x$&\\ 1") });

  test("never read a value as a template", () => {
    fc.assert(fc.property(text, (value) => expect(render("<{{ x }}>", () => value)).toBe(`<${value}>`) && true));
  });

  test("can hold any text literally", () => {
    fc.assert(fc.property(text, (value) => expect(render(literal(value), () => "FILLED")).toBe(value) && true));
  });

  test("leave JSON alone, and take __proto__ as a name like any other", async () => {
    write("odd.json", '[{"id":"__proto__","__proto__":"{{x}}"}]');
    expect(await asked("odd.json", '{{"a": 1}} {{__proto__}}')).toEqual([["__proto__", '{{"a": 1}} {{x}}']]);
    await expect(asked(undefined, "{{constructor}}")).rejects.toThrow(/uses \{\{constructor\}\}/);
  });
});

describe("answers", () => {
  const score = (answers) => scoreRuns({ answers, scale: [0, 100] });

  test("are put in rep order, and a blank one is empty", async () => {
    write("a.csv", "Item;Rep;Text;Gold\nx;1;7,5;8\nx;0;9;8\nx;2;;8\n");
    const { tables } = await score("a.csv");
    expect(tables.samples.map(({ value, status }) => value ?? status)).toEqual([9, 7.5, "empty"]);
    expect(tables.cells[0].gold).toBe(8);
  });

  test.each([
    [["a", "a", "b"].map((id) => ({ id, text: "5" })), /"id" sorts its answers into groups. Rename that to "item"/],
    [["bare", "Bare"].map((condition) => ({ condition, text: "5" })), /the conditions "bare" and "Bare"/],
    [[{ answer: "5" }], /no "text" column, only answer/],
    [
      [
        { rep: 0, text: "5" },
        { rep: 0, text: "6" },
      ],
      /has rep 0 twice/,
    ],
    [
      [
        { item: "a", text: "5" },
        { item: "", text: "6" },
      ],
      /answer 2 has no item/,
    ],
    [[{ rep: "first", text: "5" }], /the rep "first"/],
  ])("%j are refused", (rows, message) => expect(score(rows)).rejects.toThrow(message));
});
