import { cpSync, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cli, exec, ROOT, read, write } from "./support/folder.js";
import { project } from "./support/project.js";
import { serve } from "./support/server.js";

const PAGES = [
  "README.md",
  ...readdirSync(`${ROOT}/docs`)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const text = (page) => read(join(ROOT, page));
const blocks = (page, language) =>
  [...text(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

/** A project with the files that the examples name, and a model behind LLM_BASE_URL. */
async function stage() {
  project();
  for (const name of ["comments.csv", "usefulness.yaml", "findings.yaml", "functions.yaml"])
    cpSync(`${ROOT}/data/code-review/${name}`, name);
  const server = await serve(({ prompt, index }) =>
    prompt.includes("critical") ? "major" : String(prompt.includes("Useless") ? 7 : index % 10),
  );
  return { env: { LLM_BASE_URL: server.url } };
}

test.each(PAGES.filter((page) => blocks(page, "ts").length > 0))("the examples in %s run", async (page) => {
  const options = await stage();
  write("example.mjs", blocks(page, "ts").join("\n"));
  expect(await exec(process.execPath, ["example.mjs"], options)).toMatchObject({ status: 0, stderr: "" });
});

test("the example study runs, and it and the shipped ones fit the published schema", async () => {
  const options = await stage();
  const [study] = blocks("docs/studies.md", "yaml");
  write("study.yaml", study);
  expect((await cli(["run", "study.yaml"], options)).status).toBe(0);
  const fits = new Ajv({ strict: false }).compile(JSON.parse(text("dist/study.schema.json")));
  const shipped = ["starter", "data/code-review", "data/determinism", "data/load-sweep"].map((dir) =>
    text(`${dir}/study.yaml`),
  );
  expect([study, ...shipped, `${study}rusn: 1`].map((yaml) => fits(parse(yaml)))).toEqual([
    true,
    true,
    true,
    true,
    true,
    false,
  ]);
});

test("the docs name every command, and every flag of run", async () => {
  const commands = [...(await cli(["--help"])).stdout.split("Commands:")[1].matchAll(/^ {2}(?!help)(\w+) /gm)].map(
    ([, name]) => `\`${name}`,
  );
  const flags = (await cli(["run", "--help"])).stdout.match(/--[\w-]+/g);
  expect(commands).toHaveLength(9);
  for (const name of [...commands, ...flags]) expect(text("docs/studies.md")).toContain(name);
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const targets = [...text(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) =>
    join(ROOT, dirname(page), target),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
