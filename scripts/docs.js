// `npm run docs` rewrites the reference of columns, and the outputs and charts of every page or of those that are named.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { columnsPage } from "./docs/columns.js";
import { refreshed } from "./docs/examples.js";
import { PAGES, ROOT } from "./docs/pages.js";

function write(path, text) {
  mkdirSync(dirname(join(ROOT, path)), { recursive: true });
  writeFileSync(join(ROOT, path), text);
}

const named = process.argv.slice(2);
if (named.length === 0) write("docs/columns.md", await columnsPage());
for (const page of named.length > 0 ? named : PAGES) {
  for (const [path, text] of await refreshed(page)) write(path, text);
}
