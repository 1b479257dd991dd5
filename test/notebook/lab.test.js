import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { launch } from "../support/chromium.js";
import { CLI, logLines, ROOT } from "../support/folder.js";
import { project, writeNotebook } from "../support/project.js";
import { serve } from "../support/server.js";

const PATIENCE = { timeout: 60_000 };

/** Starts `llm-retest lab` with a home of its own and none of Jupyter's calls to the internet. */
async function startLab(dir) {
  const quiet = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
  ];
  const flags = [
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--IdentityProvider.token=test",
    ...quiet,
  ];
  const lab = spawn(process.execPath, [CLI, "lab", ...flags], {
    env: { ...process.env, HOME: dir },
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => lab.kill() && once(lab, "exit"));
  let log = "";
  lab.stderr.on("data", (text) => {
    log += text;
  });
  return { lab, url: await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:[1-9]\d+/.exec(log)?.[0], PATIENCE) };
}

test("in JupyterLab a run shows its progress, stops on interrupt, resumes and draws its chart, and Ctrl-C ends it all", async () => {
  const dir = project();
  // Twelve calls are answered, and the rest hang until the test lets them through.
  let open = false;
  const server = await serve(({ index }) => (open || index < 12 ? String(40 + (index % 7)) : undefined));
  writeNotebook(
    "run.ipynb",
    `import { scoreRuns, show } from "llm-retest";
     await show(await scoreRuns({ model: ${JSON.stringify(server.model)}, prompt: "Rate it.", scale: [0, 100], runs: 40, concurrency: 2 }));`,
  );
  cpSync(`${ROOT}/notebooks/01-score-spread.ipynb`, "untrusted.ipynb");
  const [{ lab, url }, browser] = await Promise.all([startLab(dir), launch()]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE.timeout);
  const command = (id) => page.evaluate((id) => void jupyterapp.commands.execute(id), id);
  const output = page.locator(".jp-OutputArea-output:visible");
  const chartWidth = () =>
    output
      .locator('img[src^="data:image/svg"]')
      .first()
      .evaluate((image) => image.naturalWidth);

  await page.goto(`${url}/lab/tree/run.ipynb?token=test`);
  await page.getByText("TypeScript | Idle").waitFor();
  await command("notebook:run-all-cells");
  await output.getByText(/12 of 40 done · 0 reused · 0 failed · \d+ s left · SD/).waitFor();
  expect(await output.count()).toBe(1);

  await command("notebook:interrupt-kernel");
  await vi.waitFor(
    () => expect(logLines("attempt").filter(({ outcome }) => outcome === "cancelled")).toHaveLength(2),
    PATIENCE,
  );
  await output.getByText(/Stopped: .* kept 12 of its 40 answers/).waitFor();
  open = true;
  // tslab aborts a cell that is sent right after a failed one.
  await sleep(300);
  expect(server.calls).toHaveLength(14);

  await command("notebook:run-all-cells");
  await output.getByText("28 new, 12 reused").waitFor();
  await expect.poll(chartWidth).toBeGreaterThan(300);

  await page.evaluate(() => void jupyterapp.commands.execute("docmanager:open", { path: "untrusted.ipynb" }));
  await output.getByText("480 reused").waitFor();
  await expect.poll(chartWidth).toBeGreaterThan(300);
  expect(
    await page.evaluate(() =>
      [...jupyterapp.shell.currentWidget.content.model.cells].some((cell) => cell.outputs?.length && cell.trusted),
    ),
  ).toBe(false);

  lab.kill("SIGINT");
  await once(lab, "exit");
  await expect(fetch(url)).rejects.toThrow();
});
