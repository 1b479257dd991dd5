import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { launch } from "./chromium.js";
import { read } from "./folder.js";

export const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true };

/** Opens a page from disk. `trouble` collects its errors and any request beyond the file itself. */
async function openIn(browser, file, options) {
  const context = await browser.newContext({ offline: true, viewport: { width: 1280, height: 900 }, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const trouble = [];
  const url = pathToFileURL(file).href;
  page.on(
    "request",
    (request) => request.url() !== url && !request.url().startsWith("data:") && trouble.push(request.url()),
  );
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  await page.goto(url);
  return { page, trouble };
}

/** Keeps an offline Chromium for the tests of one file, and returns what opens a page in it. */
export function useChromium() {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser.close());
  return (file, options) => openIn(browser, file, options);
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), text: read(await download.path()).replace(/^\ufeff/, "") };
}

export const unfold = (page) =>
  page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });

/** Chart text that sticks out of its chart or is under 11 pixels, and a page that is wider than its window. */
export const illegible = (page) =>
  page.evaluate(() => {
    const texts = [...document.querySelectorAll("svg text")].filter((text) => {
      const [inner, outer] = [text, text.closest("svg")].map((element) => element.getBoundingClientRect());
      const size =
        (Number.parseFloat(getComputedStyle(text).fontSize) * outer.width) / text.closest("svg").viewBox.baseVal.width;
      return inner.width > 0 && (inner.left < outer.left - 1 || inner.right > outer.right + 1 || size < 10.99);
    });
    return [
      ...texts.map((text) => text.textContent),
      ...(document.documentElement.scrollWidth > innerWidth ? ["the page"] : []),
    ];
  });
