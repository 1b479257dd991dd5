import { pairs, sum } from "d3-array";
import fc from "fast-check";
import { labelVotes, report, scoreRuns } from "llm-retest";
import { beforeEach, expect, test, vi } from "vitest";
import { ordersChart } from "../../src/kinds/pairwise/charts.js";
import { shortLabels } from "../../src/report/chart/labels.js";
import { drawSvg } from "../../src/report/chart/svg.js";
import { textWidth } from "../../src/report/chart/text-width.js";
import { fromColumns } from "../../src/report/columns.js";
import { chartSpec, conditionColour, tooltip } from "../../src/report/encodings.js";
import { readPayloads } from "../../src/report/payload.js";
import { CATEGORY_COLOURS, CONDITION_COLOURS } from "../../src/report/theme.js";
import { seededRandom } from "../../src/stats/random.js";
import { cli, folder, read, times } from "../support/folder.js";

beforeEach(() => void folder());

test.each([1, 10_000])("charts and tables for %i items stay small", async (items) => {
  const random = seededRandom(items);
  const answers = Array.from({ length: items * 10 }, (_, i) => ({
    item: Math.floor(i / 10),
    condition: i % 2,
    text: Math.floor(random() * 4),
  }));
  await report({ sections: [await scoreRuns({ answers, scale: [0, 3] }), await labelVotes({ answers })] });
  const page = read("report.html");
  expect(readPayloads(page).map(({ source }) => fromColumns(source.samples).at(-1).text)).toEqual(
    times(2, String(answers.at(-1).text)),
  );
  expect(page).toContain("<svg ");
  expect(page.replace(/<script.*?<\/script>/gs, "").length).toBeLessThan(800_000);
});

test("labels fit their room and stay distinct, whatever the names", () => {
  const word = fc.constantFrom(
    "professional",
    "accounting",
    "Llama-3.1-8B",
    "Instruct",
    "12",
    "13",
    "語語語語",
    "WWWW",
    "·",
  );
  const name = fc.array(word, { minLength: 1, maxLength: 9 }).map((words) => words.join("_"));
  fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 20 }), fc.constantFrom(112, 220), (names, pixels) => {
      const labels = shortLabels(names, pixels);
      expect(new Set(labels).size).toBe(names.length);
      expect(labels.filter((label) => textWidth(label) > pixels)).toEqual([]);
    }),
    { numRuns: 30 },
  );
});

test("long labels lose what they share", () => {
  const names = ["12", "13"].map((n) => `professional_accounting-${n} · Meta-Llama-3.1-8B-Instruct`);
  expect(shortLabels(names, 112)).toEqual([expect.stringContaining("12"), expect.stringContaining("13")]);
});

test("where a pair's verdicts differ, each slot gets its own share of that", () => {
  const pair = { condition: "c", win_first: 0.57, win_second: 0.48, position_consistency: 0.57 * 0.48 + 0.43 * 0.52 };
  const { values } = ordersChart({ conditions: [{ name: "c" }] }, [pair]).spec.data;
  expect(values.map(({ share }) => share)).toEqual([0.4972, 0.2964, 0.2064]);
});

test("no two conditions share a colour, and a palette's colours differ in grey print", () => {
  expect(new Set(conditionColour(times(60, "")).scale.range).size).toBe(60);
  const linear = (hex) => ((Number.parseInt(hex, 16) / 255 + 0.055) / 1.055) ** 2.4;
  const lightness = (colour) =>
    116 * Math.cbrt(sum(colour.match(/\w\w/g), (hex, i) => linear(hex) * [0.2126, 0.7152, 0.0722][i])) - 16;
  for (const palette of [CONDITION_COLOURS, CATEGORY_COLOURS]) {
    const steps = (colours) =>
      pairs(
        colours.map(lightness).sort((a, b) => a - b),
        (a, b) => b - a,
      );
    expect(Math.min(...steps(palette))).toBeGreaterThan(4.5);
    expect(Math.min(...steps(palette.slice(0, 4)))).toBeGreaterThan(9);
  }
});

test.each([
  ["share", 0.75656566, "76%"],
  ["share", 0.9996, "99.96%"],
  ["figure", 0.5773503, "0.58"],
  ["count", 12000, "12,000"],
  ["ms", 1534.2, "1.53 s"],
  ["p", 0.00001, "&lt;0.001"],
])("a tooltip writes the %s %d as %s", async (unit, x, written) => {
  const description = tooltip(["x", "It", unit], ["absent", "Not"]);
  expect(await drawSvg(chartSpec([{ x }], { mark: "point", encoding: { description } }))).toContain(
    `aria-label="It: ${written}"`,
  );
});

const data = [
  { score_sd: 1, day: "2024-03-10T02:30", secret: "Private" },
  { score_sd: 2, day: "2024-03-12", secret: "" },
];
const x = { field: "score_sd", type: "quantitative" };

test.each([
  [{ mark: "bars", encoding: { x } }, /"bars", which is no mark. Did you mean "bar"/],
  [{ mark: "bar", encodings: { x } }, /"encodings".*Did you mean "encoding"/],
  [{ marks: "bar", encoding: { x } }, /"marks".*Did you mean "mark"/],
  [{ mark: "bar", encoding: { colour: x } }, /"colour".*Did you mean "color"/],
  [{ mark: "bar", encoding: { x: { ...x, field: "score_sdd" } } }, /"score_sdd", which is no column.*"score_sd"/],
  [{ mark: "bar", encoding: { x: { ...x, type: "quantitive" } } }, /Did you mean "quantitative"/],
  [{ mark: "bar", encoding: { x: "score_sd" } }, /such as \{ field: "score_sd" \}/],
  [{ encoding: { x: { field: "dya" } }, layer: [{ mark: "bar" }] }, /Did you mean "day"/],
])("a slip in a user's chart is named: %j", async (spec, message) => {
  await expect(report({ sections: [{ data, ...spec }] })).rejects.toThrow(message);
});

test("a user's chart with dates and jitter is the same in every time zone, and holds only the columns that it uses", async () => {
  const encoding = { x: { field: "day", type: "temporal" }, y: { field: "jitter", type: "quantitative" } };
  await report({ sections: [{ data, transform: [{ calculate: "random()", as: "jitter" }], mark: "point", encoding }] });
  expect(JSON.stringify(readPayloads(read("report.html")))).not.toContain("Private");
  expect((await cli(["verify", "report.html"], { env: { TZ: "America/New_York" } })).stdout).toMatch(/^Verified/);
});

test("drawing leaves the time zone as it was", async () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  await drawSvg(chartSpec([{ zone: 1 }], { mark: "point" }));
  expect(new Date(0).getHours()).toBe(9);
});
