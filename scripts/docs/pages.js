import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");

export const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const textOf = (path) => readFileSync(join(ROOT, path), "utf8");

/** A fenced block, and the block of text that follows it at once, which is its output. */
export const EXAMPLE =
  /^```(?<language>\w+)(?: (?<file>\S+))?\n(?<code>(?:(?!```).*\n)*)```\n(?:\n```text\n(?<output>(?:(?!```).*\n)*)```\n)?/gm;

export const examplesOf = (page) => Array.from(textOf(page).matchAll(EXAMPLE), ({ groups }) => groups);

/** A page's TypeScript, which is one program. */
export const codeOf = (page) =>
  examplesOf(page)
    .flatMap(({ language, code }) => (language === "ts" ? code : []))
    .join("\n");
