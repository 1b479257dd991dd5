import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, read } from "./support/folder.js";

const layout = read(`${ROOT}/docs/development.md`).split("## Layout")[1].split("\n## ")[0];
const FOLDERS = [...layout.matchAll(/^\| `(\w+)`/gm)].map(([, name]) => name);
const folderOf = (file) => file.split("/")[0];

const sources = readdirSync(`${ROOT}/src`, { recursive: true })
  .filter((file) => file.includes("/") && file.endsWith(".ts"))
  .map((file) => ({ file, code: read(`${ROOT}/src/${file}`) }));

/** Every import of our own code, whether of values or of types, static or not. */
const imports = sources.flatMap(({ file, code }) =>
  [...code.matchAll(/(?:from |import\(|import )"(\.[^"]+)"/g)].map(([, path]) => [file, join(dirname(file), path)]),
);
const importsWhere = (isWrong) => imports.filter(([from, to]) => isWrong(folderOf(from), folderOf(to)));

test("the layout in the docs names every folder of src", () => {
  expect(new Set(sources.map(({ file }) => folderOf(file)))).toEqual(new Set(FOLDERS));
});

test("a folder imports only from those below it, types included", () => {
  expect(importsWhere((from, to) => FOLDERS.indexOf(to) < FOLDERS.indexOf(from))).toEqual([]);
});

test("collecting and analysing meet only in the evidence", () => {
  expect(importsWhere((from, to) => from === "collect" && to === "analysis")).toEqual([]);
  const pure = ["analysis", "evidence"];
  expect(importsWhere((from, to) => pure.includes(from) && ["sampling", "models"].includes(to))).toEqual([]);
});

test("code outside a kind's folder tests for no kind's name, and none outside the models for a kind of back end", () => {
  const kinds = readdirSync(`${ROOT}/src/kinds`).filter((name) => !name.includes("."));
  const testsKind = new RegExp(`kind\\w*(\\[0\\])? [!=]== "(${kinds.join("|")})"`, "i");
  // Sweeps that people pass around as JSON are a format of that kind's own.
  const generic = sources.filter(({ file }) => !/^kinds\/\w+\/|^study\/sweeps/.test(file));
  expect(generic.filter(({ code }) => testsKind.test(code)).map(({ file }) => file)).toEqual([]);
  const above = sources.filter(({ file }) => !/^models\/|^plan\/abilities/.test(file));
  expect(above.filter(({ code }) => /connection\??\.type/.test(code)).map(({ file }) => file)).toEqual([]);
});
