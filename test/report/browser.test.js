import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { issueCoverage, labelVotes, repeatProbe, report, scoreRuns } from "llm-retest";
import Papa from "papaparse";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { launch } from "../support/chromium.js";
import { folder, ROOT, read, recorded } from "../support/folder.js";
import { serve } from "../support/server.js";

const AXE = read(createRequire(import.meta.url).resolve("axe-core/axe.min.js"));
const SHIPPED = ["code-review", "determinism", "load-sweep", "rubric-iteration", "index"].map(
  (name) => `${ROOT}/reports/${name}.html`,
);

let browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser.close());
beforeEach(() => void folder());

/** Opens a page from disk. `trouble` collects its errors and any request beyond the file itself. */
async function open(file, options) {
  const context = await browser.newContext({ offline: true, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const trouble = [];
  const url = pathToFileURL(file).href;
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  await page.goto(url);
  return { page, trouble };
}

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return read(await download.path());
}

/** Text that sticks out of its chart, or a page that is wider than its window. */
const clipped = (page) =>
  page.evaluate(() => {
    const outside = [...document.querySelectorAll("svg text")].filter((text) => {
      const [inner, outer] = [text, text.closest("svg")].map((element) => element.getBoundingClientRect());
      return inner.width > 0 && (inner.left < outer.left - 1 || inner.right > outer.right + 1);
    });
    return [
      ...outside.map((text) => text.textContent),
      ...(document.documentElement.scrollWidth > innerWidth ? ["the page"] : []),
    ];
  });

test("the main report reads fully without JavaScript", async () => {
  const { page, trouble } = await open(SHIPPED[0], { javaScriptEnabled: false });
  const text = await page.locator("main").textContent();
  for (const part of [
    "Summary",
    "Contents",
    "Score spread",
    "Majority convergence",
    "Reply with the number only",
    "Methods",
    "Q8_0",
    "Ollama",
  ]) {
    expect(text).toContain(part);
  }
  expect([await page.locator("figure svg").count(), trouble]).toEqual([6, []]);
});

test.each(SHIPPED)("%s passes axe in light and dark, and fits a phone", async (file) => {
  for (const options of [{ colorScheme: "light" }, { colorScheme: "dark", viewport: { width: 375, height: 700 } }]) {
    const { page, trouble } = await open(file, options);
    await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
    });
    await page.evaluate(AXE);
    const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)).toEqual([]);
    expect([await clipped(page), trouble]).toEqual([[], []]);
  }
});

test("tables sort, search and download all their rows, a cell opens its answers, and charts have tooltips", async () => {
  const cells = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`item-${i}`, [`Score: ${i % 100}`, "50"]]));
  const { page, trouble } = await open(
    await report({ sections: [await scoreRuns({ answers: recorded(cells), scale: [0, 100] })] }),
  );
  const table = page.locator("details", { hasText: "Cells (300 rows)" });
  await table.locator("summary").click();

  await table.getByRole("button", { name: "score sd" }).click();
  await expect.poll(() => table.locator("td").first().textContent()).toBe("item-50");
  await table.getByRole("searchbox").fill("item-249");
  await expect.poll(() => table.locator("tbody tr").count()).toBe(1);
  await table.getByRole("button", { name: "item-249" }).click();
  expect(await page.getByRole("dialog").textContent()).toMatch(/rep 0: ok, read as 49\s*Score: 49/);
  await page.getByRole("button", { name: "Close" }).click();
  expect((await downloaded(page, table.getByRole("button", { name: "CSV" }))).split("\n")).toHaveLength(301);

  const figure = page.locator("figure").first();
  await figure.locator(".mark-symbol.role-mark path").first().hover();
  expect(await page.locator(".tooltip").textContent()).toMatch(/Score: \d+/);
  expect(await downloaded(page, figure.getByRole("button", { name: "SVG" }))).toMatch(/^<svg/);
  expect(JSON.parse(await downloaded(page, figure.getByRole("button", { name: "Vega-Lite" }))).layer).toBeDefined();
  expect(trouble).toEqual([]);
});

test("hostile and long text stays text in the page, its charts and its CSV", async () => {
  const script = "</script><img src=x onerror=window.hacked=1>";
  const names = [
    script,
    "=CMD()",
    "__proto__",
    "{{x}}",
    "\u001b[31m",
    "とても長い名前の項目です".repeat(6),
    "W".repeat(120),
  ];
  const answers = names.flatMap((item) =>
    names.slice(0, 3).flatMap((condition) => [item, "5", "7"].map((text) => ({ item, condition, text }))),
  );
  const results = await Promise.all([
    scoreRuns({ name: script, answers, scale: [0, 10], rubric: { bands: [{ min: 0, max: 10, label: script }] } }),
    labelVotes({ answers, labels: ["5", "7", ...names.slice(1)] }),
    issueCoverage({ answers, issues: names.map((id) => ({ id, patterns: ["5"] })) }),
    repeatProbe({ answers }),
  ]);
  const { page, trouble } = await open(
    await report({
      title: script,
      sections: [`${script} ![x](http://127.0.0.1:1/x.png)`, ...results, results[0].samples],
    }),
  );
  await page.locator("summary", { hasText: "Cells" }).first().click();
  await page.getByRole("button", { name: script }).first().click();
  expect(await page.getByRole("dialog").textContent()).toContain(script);
  await page.keyboard.press("Escape");

  const csv = Papa.parse(await downloaded(page, page.getByRole("button", { name: "All samples" }).first())).data.flat();
  expect(csv).toContain("'=CMD()");
  expect(csv.filter((cell) => cell.startsWith("="))).toEqual([]);
  expect([await page.title(), await page.locator("img").count(), await clipped(page), trouble]).toEqual([
    script,
    0,
    [],
    [],
  ]);
});

test("a user's spec is drawn over a frame, carries only the columns that it uses, and fetches nothing", async () => {
  const { samples } = await scoreRuns({ answers: recorded({ a: ["Private: 4"] }), scale: [0, 10] });
  const { page } = await open(
    await report({
      sections: [{ data: samples, mark: "point", encoding: { x: { field: "value", type: "quantitative" } } }],
    }),
  );
  expect(JSON.parse(await downloaded(page, page.getByRole("button", { name: "Vega-Lite" }))).data.values).toEqual([
    { value: 4 },
  ]);

  const server = await serve();
  await expect(report({ sections: [{ data: { url: server.url }, mark: "point" }] })).rejects.toThrow(/points to a URL/);
  expect(server.calls).toEqual([]);
});
