import fc from "fast-check";
import { expect, test } from "vitest";
import { fromColumns, toColumns } from "../../src/report/columns.js";
import { payloadHtml, readPayloads } from "../../src/report/payload.js";
import { jsonPieces } from "../../src/report/sliced-json.js";

const roundTrip = (rows) => fromColumns(readPayloads(payloadHtml({ source: toColumns(rows) }).markup)[0].source);

test("any rows come back from a page as they went in", () => {
  const value = fc.oneof(fc.constantFrom(null, true, 1.5, "a"), fc.string({ unit: "binary" }));
  const rows = fc.array(fc.record({ x: value, y: value }, { noNullPrototype: true }));
  fc.assert(fc.property(rows, (some) => void expect(roundTrip(some)).toEqual(some)));
});

test("so do megabytes of them, whose characters lie across the buffers that are compressed", () => {
  const rows = Array.from({ length: 20_000 }, (_, i) => ({ rep: i % 7, text: `${i} ${"🙂語é".repeat(i % 40)}` }));
  expect(roundTrip(rows)).toEqual(rows);
});

test("long lists are plain JSON, in lines that are short however much text there is", () => {
  const source = { texts: Array.from({ length: 60 }, (_, i) => `${i}\n\t],${"x".repeat(50_000)}`), empty: [] };
  const json = [...jsonPieces(source)].join("");
  expect(JSON.parse(json)).toEqual(source);
  expect(Math.max(...json.split("\n").map(({ length }) => length))).toBeLessThan(400_000);
  expect(readPayloads(payloadHtml({ source }).markup)).toEqual([{ source }]);
});
