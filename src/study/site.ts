import { readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { writePieces } from "../base/pieces.js";
import { escapeMarkdown } from "../report/markdown.js";
import { linkedToIndex, type Seal, splitPage } from "../report/page.js";
import { publish } from "./publish.js";

const INDEX = "index.html";

/** Writes an index.html that lists the reports in `dir`, gives each a link back to it, and returns its path. */
export function writeIndex(dir: string, title: string): Promise<string> {
  const names = readdirSync(dir).filter((name) => /\.html?$/i.test(name));
  if (names.includes(INDEX) && !splitPage(readText(join(dir, INDEX))).seal) {
    throw new InputError(`${dir} has an index.html that llm-retest did not make. Move it first.`);
  }
  const entries: string[] = [];
  for (const name of names.filter((name) => name !== INDEX).sort()) {
    const { parts, seal } = splitPage(readText(join(dir, name)));
    if (!seal) continue;
    entries.push(entry(name, seal));
    const linked = linkedToIndex(parts, seal, title);
    if (linked) writePieces(join(dir, name), linked);
  }
  return publish([{ type: "markdown", text: entries.join("\n\n") }], { title, out: join(dir, INDEX) });
}

function entry(name: string, { title, headlines = [] }: Seal): string {
  const lines = headlines.map(([experiment, headline]) =>
    headlines.length > 1
      ? `**${escapeMarkdown(experiment).trim()}** · ${escapeMarkdown(headline)}`
      : escapeMarkdown(headline),
  );
  return [`## [${escapeMarkdown(title)}](<./${encodeURIComponent(name)}>)`, ...lines].join("\n\n");
}
