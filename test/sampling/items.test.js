import { statSync } from "node:fs";
import fc from "fast-check";
import { history, scoreRuns } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { hash } from "../../src/base/hash.js";
import { identified, loggedItems, recordItems } from "../../src/sampling/item-lines.js";
import { CallLog } from "../../src/sampling/log.js";
import { folder, logLines, read, write } from "../support/folder.js";

beforeEach(() => void folder());

const model = { call: () => "3", version: "1" };
const score = (items, options) =>
  scoreRuns({ name: "judge", model, items, prompt: "{{text}}", scale: [1, 5], runs: 1, limit: 2, ...options });

function reopened(file) {
  const log = new CallLog(file);
  log.refresh();
  return log;
}

test.each([10, 2000])("editing one gold in 10 MB of %i items logs only what changed", async (count) => {
  const items = Array.from({ length: count }, (_, i) => ({
    id: `q${i}`,
    text: `${i} `.padEnd(1e7 / count, "x"),
    gold: 1,
  }));
  const [{ item }] = (await score(items)).tables.cells;
  const before = statSync("calls.jsonl").size;
  await score(items.map((row) => (row.id === item ? { ...row, gold: 5 } : row)));
  expect(statSync("calls.jsonl").size - before).toBeLessThan(1500);
  const versions = await history("judge");
  expect(versions.map(({ tables }) => tables.cells[0].gold)).toEqual([1, 5]);
});

test("every version of the items reads back as it was, whatever was added, dropped, moved or edited", () => {
  const fields = {
    id: fc.nat(6).map(String),
    text: fc.constantFrom("a", "long ".repeat(20)),
    gold: fc.constantFrom(null, 1, [2]),
  };
  const rows = fc.uniqueArray(fc.record(fields, { requiredKeys: ["id"] }), { selector: ({ id }) => id });
  fc.assert(
    fc.property(fc.array(rows, { maxLength: 6 }), (versions) => {
      write("items.jsonl", "");
      const log = reopened("items.jsonl");
      const logged = versions.map(identified);
      for (const [i, items] of logged.entries()) recordItems(log, items, logged[i - 1]?.id);
      log.close();
      expect(logged.map(({ id }) => id)).toEqual(versions.map(hash));
      for (const view of [log, reopened("items.jsonl")])
        expect(logged.map(({ id }) => loggedItems(view, id))).toEqual(versions);
    }),
  );
});

test("items whose earlier version is damaged are logged whole", async () => {
  const items = ["a", "b"].map((id) => ({ id, text: id.repeat(100), gold: 1 }));
  const edited = [items[0], { ...items[1], gold: 2 }];
  await score(items);
  await score(edited);
  write("calls.jsonl", read("calls.jsonl").replace(/^.*"type":"items".*\n/m, ""));
  await score(edited);
  expect(logLines("items").map(({ rows }) => rows)).toEqual([edited]);
});
