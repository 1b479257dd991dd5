import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { issueCoverage, labelVotes, repeatProbe, report, scoreRuns } from "llm-retest";
import Papa from "papaparse";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { downloaded, illegible, PHONE, unfold, useChromium } from "../support/browser.js";
import { onPath } from "../support/chromium.js";
import { folder, ROOT, read, recorded } from "../support/folder.js";
import { serve } from "../support/server.js";

const AXE = read(createRequire(import.meta.url).resolve("axe-core/axe.min.js"));
const MAIN = `${ROOT}/reports/code-review.html`;

const open = useChromium();
beforeEach(() => void folder());

async function violations(page) {
  await page.evaluate(AXE);
  const found = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  return found.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}

async function twoConditions() {
  const cells = { plain: { a: ["Score: 41", 47], b: [70, 74] }, strict: { a: ["Score: 12", 15], b: [60, 66] } };
  const answers = recorded(cells).map((row) => ({ ...row, gold: row.item === "a" ? 33 : 80 }));
  return report({ sections: [await scoreRuns({ name: "My scores", answers, scale: [0, 100] })] });
}

test("without JavaScript, the main report gives its answer and starts its chart on the first screen", async () => {
  const { page, trouble } = await open(MAIN, { javaScriptEnabled: false });
  const tops = [];
  for (const part of [
    "h1",
    ".markdown",
    ".headline",
    ".figures",
    "figure",
    "table",
    "details",
    "#methods",
    "#provenance",
  ]) {
    tops.push((await page.locator(part).first().boundingBox()).y);
  }
  expect(tops).toEqual(tops.toSorted((a, b) => a - b));
  expect(tops[4]).toBeLessThan(900);
  expect(await page.locator("main").textContent()).toMatch(/one whole number and nothing else.*Q8_0/s);
  expect(trouble).toEqual([]);
});

test.each(readdirSync(`${ROOT}/reports`))(
  "%s passes axe in light and dark, and fits a desktop and a phone",
  async (name) => {
    for (const options of [{ colorScheme: "light" }, { colorScheme: "dark", ...PHONE }]) {
      const { page, trouble } = await open(`${ROOT}/reports/${name}`, options);
      await unfold(page);
      const scrolling = await page.evaluate(
        (selector) =>
          [...document.querySelectorAll(selector)]
            .filter((box) => box.scrollWidth > box.clientWidth + 1)
            .map((box) => box.textContent.slice(0, 80)),
        options.hasTouch ? ".drawing" : ".drawing, .experiment .rows",
      );
      expect([await violations(page), await illegible(page), scrolling, trouble]).toEqual([[], [], [], []]);
    }
  },
);

test("a mark opens its answers beside what was expected, and a click outside closes them", async () => {
  const { page, trouble } = await open(await twoConditions());
  const mark = page.locator('path[data-item="a"][data-condition="strict"][aria-label*="12"]').first();
  await mark.hover();
  expect(await page.locator(".tooltip").textContent()).toContain("12");
  await mark.click();
  const dialog = page.getByRole("dialog");
  expect(await dialog.textContent()).toMatch(/Expected\s*33.*2 answers.*strict · rep 0 · read as 12\s*Score: 12/s);
  expect(await violations(page)).toEqual([]);
  await page.mouse.click(5, 5);
  await dialog.waitFor({ state: "detached" });

  await page.locator('text[data-item="a"]').first().click();
  expect(await dialog.textContent()).toMatch(/4 answers.*Score: 41.*Score: 12/s);
  expect(trouble).toEqual([]);
});

test("on a phone the first tap describes a mark and the second opens it, and Close stays in view", async () => {
  const answers = recorded({ a: Array.from({ length: 250 }, (_, i) => `Take ${"again ".repeat(i)}\nScore: 50`) });
  const { page } = await open(await report({ sections: [await scoreRuns({ answers, scale: [0, 100] })] }), PHONE);
  const mark = page.locator('path[data-item="a"][aria-label*="50"]:visible').last();
  await mark.tap();
  expect(await page.locator(".tooltip:visible").textContent()).toContain("Tap again");
  await mark.tap();
  await page.getByRole("button", { name: "Show more" }).click();
  expect(await page.locator("dialog pre").count()).toBe(250);
  expect((await page.getByRole("button", { name: "Close" }).boundingBox()).y).toBeGreaterThan(0);
});

test("a saved chart is named after its experiment, and has its title", async () => {
  const { page } = await open(await twoConditions());
  const figure = page.locator("figure").first();
  const title = `My scores: ${await figure.locator("strong").textContent()}`;
  const svg = await downloaded(page, figure.getByRole("button", { name: "SVG" }));
  const spec = await downloaded(page, figure.getByRole("button", { name: "Vega-Lite" }));
  expect(svg).toEqual({
    name: expect.stringMatching(/^my-scores-[\w-]+\.svg$/),
    text: expect.stringContaining(`>${title}</text>`),
  });
  expect([spec.name, JSON.parse(spec.text).title]).toEqual([svg.name.replace("svg", "vl.json"), title]);
});

test("a wide Markdown table and a long formula leave a phone's page as wide as it was", async () => {
  const table = ["heading", "---", "cell"].map((cell) => `|${` ${cell} |`.repeat(20)}`).join("\n");
  const { page } = await open(await report({ sections: [table, `$$${"x + ".repeat(60)}y$$`] }), PHONE);
  expect([await illegible(page), await violations(page)]).toEqual([[], []]);
});

test("Firefox draws a page, unpacks its data and opens its answers", async ({ skip }) => {
  const executablePath = onPath("firefox-esr");
  skip(!executablePath, "firefox-esr is not installed, so pages were tried in Chromium only");
  // Playwright drives only its own build of Firefox.
  const { default: puppeteer } = await import("puppeteer-core");
  const extraPrefsFirefox = { "network.dns.disabled": true, "network.proxy.type": 0 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(pathToFileURL(await twoConditions()).href);
  expect(await illegible(page)).toEqual([]);
  await page.evaluate(() =>
    document.querySelector('[data-item="a"]').dispatchEvent(new MouseEvent("click", { bubbles: true })),
  );
  const dialog = await page.waitForSelector("dialog[open]");
  expect([await dialog.evaluate(({ textContent }) => textContent), errors]).toEqual([
    expect.stringContaining("Score: 12"),
    [],
  ]);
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
  await unfold(page);
  await page.locator("td").getByRole("button", { name: script }).first().click();
  expect(await page.getByRole("dialog").textContent()).toContain(script);
  await page.keyboard.press("Escape");

  const csv = Papa.parse(
    (await downloaded(page, page.getByRole("button", { name: "All samples" }).first())).text,
  ).data.flat();
  expect(csv).toContain("'=CMD()");
  expect(csv.filter((cell) => cell.startsWith("="))).toEqual([]);
  expect([await page.title(), await page.locator("img").count(), await illegible(page), trouble]).toEqual([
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
  expect(
    JSON.parse((await downloaded(page, page.getByRole("button", { name: "Vega-Lite" }))).text).data.values,
  ).toEqual([{ value: 4 }]);

  const server = await serve();
  await expect(report({ sections: [{ data: { url: server.url }, mark: "point" }] })).rejects.toThrow(/points to a URL/);
  expect(server.calls).toEqual([]);
});
