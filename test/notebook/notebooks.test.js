import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { scoreRuns } from "llm-retest";
import { expect, test } from "vitest";
import { executeNotebook } from "../../dist/tools.js";
import { cli, exec, folder, logLines, ROOT, read, write } from "../support/folder.js";
import { project, writeNotebook } from "../support/project.js";
import { inTurn, serve } from "../support/server.js";

/** What each cell showed and printed. The kernel splits printed text at will. */
function outputs(file) {
  const { cells } = JSON.parse(read(file));
  return cells.map(({ outputs = [] }) =>
    outputs.map(({ text, data }) => [text ?? Object.values(data)].flat(2).join("")).join(""),
  );
}

test.each(readdirSync(`${ROOT}/notebooks`).filter((name) => name.endsWith(".ipynb")))(
  "%s runs in tslab, and gives the outputs that are saved in it",
  async (name) => {
    project();
    cpSync(`${ROOT}/data`, "data", { recursive: true });
    cpSync(`${ROOT}/notebooks/${name}`, `notebooks/${name}`);
    await executeNotebook(`notebooks/${name}`, "ran.ipynb");
    const [ran, saved] = [outputs("ran.ipynb"), outputs(`notebooks/${name}`)];
    expect(ran.join()).toContain("data:image/svg+xml");
    expect(ran.map((output, cell) => (output === saved[cell] ? "same" : `cell ${cell + 1} differs`))).toEqual(
      saved.map(() => "same"),
    );
  },
);

test("init makes a project that installs on its own, rebuilds its study and runs its notebook with no key", async () => {
  folder();
  expect((await cli(["init", "new"])).status).toBe(0);
  expect(await cli(["init", "new"])).toMatchObject({ status: 2, stderr: expect.stringContaining("already") });
  process.chdir("new");
  symlinkSync(`${ROOT}/.venv`, ".venv");
  expect((await exec("npm", ["install", "--prefer-offline"])).status).toBe(0);
  expect(await exec("npm", ["start"])).toMatchObject({ status: 0, stdout: expect.stringContaining("160 reused") });
  expect((await exec("npx", ["--no", "llm-retest", "report", "notebook.ipynb", "--execute"])).status).toBe(0);
  expect(read("notebook.html")).toMatch(/<figure.*<svg/s);
});

test("a notebook is published with its prose, results and folded code, and exported without its drafts", async () => {
  const dir = project({ "items.csv": "text\na\n" });
  const server = await serve(inTurn("4", "6"));
  const run = (prompt) =>
    `await scoreRuns({ name: "n", model: ${JSON.stringify(server.model)}, items: "items.csv", prompt: "${prompt} {{text}}", scale: [0, 9], runs: 2 })`;
  await scoreRuns({
    name: "n",
    model: server.model,
    items: "items.csv",
    prompt: "DRAFT {{text}}",
    scale: [0, 9],
    runs: 2,
  });
  writeNotebook(
    "n.ipynb",
    "# My title\nSome *prose*.",
    'import { scoreRuns, show } from "llm-retest";',
    `const result = ${run("Rate")};\nawait show(result, result.cells);`,
    `const token = "hunter2-hunter2", here = "${dir}/x", pattern = /keep/g;`,
  );
  await executeNotebook("n.ipynb", "n.ipynb");
  expect((await cli(["report", "n.ipynb"])).status).toBe(0);
  const page = read("n.html");
  expect(page).toMatch(/<h1>My title.*<em>prose<\/em>.*<details><summary>Code.*<svg.*\/keep\/g/s);
  expect([page.includes("hunter2"), page.includes(dir), (await cli(["verify", "n.html"])).status]).toEqual([
    false,
    false,
    0,
  ]);

  expect(await cli(["export", "n.ipynb", "--out", "out"])).toMatchObject({ status: 0, stderr: "" });
  expect([read("out/calls.jsonl").includes("DRAFT"), logLines("attempt", "out/calls.jsonl").length]).toEqual([
    false,
    2,
  ]);
  // Jupyter would take this name for a glob, and for a template.
  cpSync("out/n.ipynb", "out/n [v2] {x}.ipynb");
  await cli(["report", "out/n [v2] {x}.ipynb", "--execute"]);
  expect([read("out/n [v2] {x}.html") === page, server.calls.length]).toEqual([true, 4]);
});

test("tslab's own TypeScript checks and completes the options, and never meets zod", () => {
  project();
  const ts = createRequire(import.meta.url)("@tslab/typescript-for-tslab");
  const source = `import { scoreRuns } from "llm-retest";
    scoreRuns({ scale: [0, 1] as const, read: /x/, model: { call: ({ messages }) => messages[0].content } }).then((r) => r.cells.head(1).shape[0].toFixed());
    scoreRuns({ scale: [0, 1], runs: "ten" });
    scoreRuns({ scale: [0, 1], rusn: 1 }).then((r) => r.cells.shape.nope());
    scoreRuns({  });`;
  write("cell.ts", source);
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    getScriptFileNames: () => ["cell.ts"],
    getScriptVersion: () => "1",
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(read(file)),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getCompilationSettings: () => ({
      moduleResolution: ts.ModuleResolutionKind.Node10,
      target: ts.ScriptTarget.ES2020,
      skipLibCheck: true,
    }),
  });
  const lines = service.getSemanticDiagnostics("cell.ts").map(({ start }) => source.slice(0, start).split("\n").length);
  expect(lines).toEqual([3, 4, 4]);
  const completions = service.getCompletionsAtPosition("cell.ts", source.length - 4).entries.map(({ name }) => name);
  expect(completions).toEqual(expect.arrayContaining(["rubric", "threshold", "conditions"]));
  expect(
    service
      .getProgram()
      .getSourceFiles()
      .filter(({ fileName }) => fileName.includes("/zod/")),
  ).toHaveLength(0);
});
