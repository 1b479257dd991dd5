import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { columnsPage } from "../scripts/docs/columns.js";
import { refreshed } from "../scripts/docs/examples.js";
import { examplesOf, PAGES, ROOT, textOf } from "../scripts/docs/pages.js";
import { cli, folder, write } from "./support/folder.js";
import { serve } from "./support/server.js";

const STALE = "is stale. Run `npm run docs`";
const studySchema = JSON.parse(textOf("dist/study.schema.json"));

test.concurrent.for(PAGES.filter((page) => examplesOf(page).length > 0))(
  "the examples in %s run, and give the output and charts that it shows",
  async (page, { expect }) => {
    for (const [path, text] of await refreshed(page)) expect(textOf(path), `${path} ${STALE}`).toBe(text);
  },
);

test("the reference has the columns as they are declared", async () => {
  expect(textOf("docs/columns.md"), STALE).toBe(await columnsPage());
});

test("the reference names every option of every kind", () => {
  const options = studySchema.properties.experiments.items.anyOf.flatMap(({ properties }) => Object.keys(properties));
  const reference = textOf("docs/options.md");
  expect(options.filter((name) => name !== "kind" && !reference.includes(`\`${name}\``))).toEqual([]);
});

test("the example study runs, and it and the shipped ones fit the published schema", async () => {
  const files = ["comments.csv", "usefulness.yaml", "findings.yaml"];
  folder(Object.fromEntries(files.map((name) => [name, textOf(`data/code-review/${name}`)])));
  const server = await serve(({ prompt }) => (prompt.includes("critical") ? "major" : "7"));
  const { code: study } = examplesOf("docs/studies.md").find(({ language }) => language === "yaml");
  write("study.yaml", study);
  expect((await cli(["run", "study.yaml"], { env: { LLM_BASE_URL: server.url } })).status).toBe(0);

  const validate = new Ajv({ strict: false }).compile(studySchema);
  const fits = (yaml) => validate(parse(yaml));
  const shipped = ["starter", ...readdirSync(join(ROOT, "data")).map((name) => `data/${name}`)]
    .map((dir) => `${dir}/study.yaml`)
    .filter((path) => existsSync(join(ROOT, path)));
  expect(shipped.filter((path) => !fits(textOf(path)))).toEqual([]);
  expect([fits(study), fits(`${study}rusn: 1`)]).toEqual([true, false]);
});

test("the docs name every command, and every flag of run", async () => {
  const commands = [...(await cli(["--help"])).stdout.split("Commands:")[1].matchAll(/^ {2}(?!help)(\w+) /gm)].map(
    ([, name]) => `\`${name}`,
  );
  const flags = (await cli(["run", "--help"])).stdout.match(/--[\w-]+/g);
  expect(commands).toHaveLength(9);
  for (const name of [...commands, ...flags]) expect(textOf("docs/studies.md")).toContain(name);
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  Array.from(textOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  Array.from(textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g), ([, target, anchor]) => ({
    path: target ? join(dirname(page), target) : page,
    anchor,
  }));

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const leadsSomewhere = ({ path, anchor }) =>
    existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
  expect(linksOf(page).filter((link) => !leadsSomewhere(link))).toEqual([]);
});

test("the README links to every page, and every chart is on one", () => {
  const linked = (pages) => pages.flatMap(linksOf).map(({ path }) => path);
  const charts = readdirSync(join(ROOT, "docs/images"), { recursive: true }).filter((name) => name.endsWith(".svg"));
  expect(linked(["README.md"])).toEqual(expect.arrayContaining(PAGES.slice(1)));
  expect(linked(PAGES)).toEqual(expect.arrayContaining(charts.map((name) => `docs/images/${name}`)));
});
