import { labelVotes, report, scoreRuns } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { fromColumns } from "../../src/report/columns.js";
import { readPayloads } from "../../src/report/payload.js";
import { seededRandom } from "../../src/stats/random.js";
import { folder, read, times } from "../support/folder.js";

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
  expect(page.match(/<svg /g)).toHaveLength(4);
  expect(page.replace(/<script.*?<\/script>/gs, "").length).toBeLessThan(500_000);
});
