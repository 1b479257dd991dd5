import { report, scoreRuns } from "llm-retest";
import Papa from "papaparse";
import { beforeEach, expect, test } from "vitest";
import { downloaded, useChromium } from "../support/browser.js";
import { folder, recorded } from "../support/folder.js";

const open = useChromium();
beforeEach(() => void folder());

const rows = Array.from({ length: 450 }, (_, n) => ({ name: `row ${n}`, n, third: n / 3, even: n % 2 === 0 }));
const ownTable = () => report({ title: "My page", sections: [rows] });

async function manyItems() {
  const cells = Object.fromEntries(
    Array.from({ length: 250 }, (_, i) => [`item-${i}`, [`Score: ${i === 7 ? 95.8 : 51}`, 50]]),
  );
  return report({ sections: [await scoreRuns({ name: "Many", answers: recorded(cells), scale: [0, 100] })] });
}

const status = (within) => expect.poll(() => within.getByRole("status").textContent());
const firstCell = (within) => expect.poll(() => within.locator("td").first().textContent());

test("a table pages through all its rows, and through a search's", async () => {
  const { page, trouble } = await open(await ownTable());
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await press("Next");
  await firstCell(page).toBe("row 200");
  await press("Next");
  await status(page).toBe("Rows 401 to 450 of 450.");
  await press("Previous");
  await firstCell(page).toBe("row 200");

  await page.getByRole("searchbox").fill("yes");
  await status(page).toBe("Rows 1 to 200 of 225 with “yes”.");
  await press("Next");
  await firstCell(page).toBe("row 400");
  await page.getByRole("searchbox").fill("YES 44 ");
  await status(page).toMatch(/^\d+ rows with/);
  await page.getByRole("searchbox").fill("true");
  await status(page).toBe("No row matches “true”.");
  expect(trouble).toEqual([]);
});

test("a sort starts from the top, and the CSV follows it and the search", async () => {
  const { page } = await open(await ownTable());
  const frame = page.locator(".rows");
  await frame.evaluate((box) => box.scrollTo(0, 900));
  await page.getByRole("button", { name: "third" }).click({ clickCount: 2 });
  await firstCell(page).toBe("row 449");
  expect(await frame.evaluate((box) => box.scrollTop)).toBe(0);

  await page.getByRole("searchbox").fill("no");
  const { name, text } = await downloaded(page, page.getByRole("button", { name: "CSV of 225 rows" }));
  const { data } = Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true });
  expect([name, data]).toEqual(["my-page-table-1.csv", rows.filter(({ even }) => !even).reverse()]);
});

test("search finds a figure as it is shown, an item opens its answers, and the focus never hides under the header", async () => {
  const { page } = await open(await manyItems());
  const table = page.locator("details:has(td[data-item])").first();
  await table.locator("summary").click();
  await table.locator("td button").nth(40).focus();
  for (let i = 0; i < 20; i++) {
    await page.keyboard.press("Shift+Tab");
    const [head, focus] = await Promise.all([
      table.locator("th").first().boundingBox(),
      page.locator(":focus").boundingBox(),
    ]);
    expect(focus.y).toBeGreaterThanOrEqual(head.y + head.height);
  }

  await table.getByRole("searchbox").fill("32.4");
  await status(table).toBe("1 row with “32.4”.");
  await table.getByRole("button", { name: "item-7" }).click();
  expect(await page.getByRole("dialog").textContent()).toMatch(/read as 95.8\s*Score: 95.8/);
  await page.keyboard.press("Escape");
  const { name, text } = await downloaded(page, page.getByRole("button", { name: "All samples" }));
  expect([name, text.trim().split("\n").length]).toEqual(["many-samples.csv", 501]);
});

test("print shows folded sections even without JavaScript, and says what is left out", async () => {
  const { page } = await open(await manyItems(), { javaScriptEnabled: false });
  await page.emulateMedia({ media: "print" });
  expect(await page.locator("main").innerText()).toMatch(
    /The first 200 of 250 rows\.\s+The rest are in the page's data/,
  );
});
