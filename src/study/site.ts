import { readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { escapeMarkdown } from "../report/markdown.js";
import { splitPage } from "../report/page.js";
import { publish } from "./publish.js";

/** Writes an index.html that lists the reports in `dir`, and returns its path. */
export function writeIndex(dir: string, title: string): Promise<string> {
  const pages = readdirSync(dir)
    .filter((name) => /\.html?$/i.test(name))
    .sort()
    .map((name) => ({ name, text: readText(join(dir, name)) }));
  if (pages.some(({ name, text }) => name === "index.html" && !splitPage(text).seal)) {
    throw new InputError(`${dir} has an index.html that llm-retest did not make. Move it first.`);
  }
  const links = pages.flatMap(({ name, text }) => {
    const { seal } = splitPage(text);
    return seal && name !== "index.html" ? `- [${escapeMarkdown(seal.title)}](<./${encodeURIComponent(name)}>)` : [];
  });
  return publish([{ type: "markdown", text: links.join("\n") }], { title, out: join(dir, "index.html") });
}
