import { cpSync } from "node:fs";
import Papa from "papaparse";
import { expect, onTestFinished, test } from "vitest";
import { seededRandom } from "../../src/stats/random.js";
import { ROOT, read, write } from "../support/folder.js";
import { startKernel } from "../support/kernel.js";
import { serve } from "../support/server.js";

const FILES = ["calls.jsonl", "items.csv", "rubric.yaml"];
const EDIT = "Names the change.";

const cells = JSON.parse(read(`${ROOT}/starter/notebook.ipynb`))
  .cells.filter(({ cell_type }) => cell_type === "code")
  .map(({ source }) => [source].flat().join(""));
const items = Papa.parse(read(`${ROOT}/starter/items.csv`).trim(), { header: true, dynamicTyping: true }).data;
const cellWith = (call) => cells.find((cell) => cell.includes(call));

/** A kernel that finds the starter's files as they are in `from`. */
async function kernelWithFiles(from) {
  const kernel = await startKernel();
  onTestFinished(() => kernel.close());
  for (const file of FILES) cpSync(`${from}/${file}`, `${kernel.dir}/${file}`);
  return kernel;
}

async function shownBy(kernel, cell) {
  const { error, text } = await kernel.run(cell);
  expect(error).toBeUndefined();
  return text;
}

test("in the starter, an edit on one's own server is compared with the rubric before it, also after a restart", async () => {
  const random = seededRandom(1);
  const server = await serve(({ prompt }) => {
    const { gold } = items.find(({ message }) => prompt.includes(`"${message}"`));
    const miss = Math.round(random() * (prompt.includes(EDIT) ? 0.7 : 4));
    return String(gold < 5 ? gold + miss : gold - miss);
  });
  const run = cellWith("scoreRuns(").replace(/^ *model: .*\n.*\n.*\n/m, `model: ${JSON.stringify(server.model)},\n`);
  expect([run.includes(server.url), run.includes("offline")]).toEqual([true, false]);

  async function expectTheEdit(kernel) {
    const shown = await shownBy(kernel, cellWith("compare("));
    expect(shown).toMatch(/After the latest edit, .{0,60}“clarity v3 banded” than under “clarity v2 banded”/);
    expect(shown).toContain("Of 3 versions tried");
    expect(shown).toMatch(
      /<del[^>]*>- 4-7 \(Adequate\): Says what changed\.\n<\/del><ins[^>]*>\+ 4-7 \(Adequate\): Names the/,
    );
    expect(shown).toMatch(/asked another model.*smollm3/);
  }

  const kernel = await kernelWithFiles(`${ROOT}/starter`);
  await shownBy(kernel, run);
  const rubric = `${kernel.dir}/rubric.yaml`;
  write(rubric, read(rubric).replace('"Says what changed."', `"${EDIT}"`));
  expect(await shownBy(kernel, run)).toContain("80 new, 80 reused");
  await expectTheEdit(kernel);

  const restarted = await kernelWithFiles(kernel.dir);
  await expectTheEdit(restarted);
  expect(server.calls).toHaveLength(240);
  const confirm = `const versions = compare(await history("clarity"), { baseline: "v2 banded" });
    const { confirmed, tables } = await versions.confirm();
    console.log(confirmed, tables.changes[0].baseline);`;
  expect(await shownBy(restarted, confirm)).toContain("true clarity v2 banded");
});
