import { join, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { VERSION } from "../base/package.js";
import { writePieces } from "../base/pieces.js";
import type { Evidence } from "../evidence/types.js";
import { drawSvg } from "../report/chart/svg.js";
import { csvLines, fileStem, standaloneSvg } from "../report/downloads.js";
import { tableLatex } from "../report/latex.js";
import { captionOf } from "../report/table.js";
import type { Row } from "../report/types.js";
import { analysisOf } from "../run/analyse.js";
import { evidenceOf } from "../run/result.js";
import type { Summary } from "../run/result-types.js";
import { withoutText } from "../run/without-text.js";
import { experimentBlock } from "../run/write-up.js";

/** A longer table would not fit on a sheet of paper. The main one is written whatever its length. */
const LATEX_ROWS = 20;

/**
 * Writes every table as CSV, the main ones as LaTeX, every chart as SVG, and the methods as text. Several results get
 * a folder each, inside `folder`. Returns the files' paths.
 */
export async function save(
  results: Summary | readonly Summary[],
  folder: string,
  { omitText = false }: { omitText?: boolean } = {},
): Promise<string[]> {
  const experiments = [results].flat().map(evidenceOf);
  if (typeof folder !== "string" || !folder) throw new InputError('save needs a folder, as in save(result, "paper").');
  const subfolder = distinctStems();
  const paths: string[] = [];
  for (const evidence of experiments) {
    const dir = resolve(folder, Array.isArray(results) ? subfolder(evidence.name) : "");
    for await (const [name, content] of filesOf(omitText ? withoutText(evidence) : evidence)) {
      writePieces(join(dir, name), typeof content === "string" ? [content] : content);
      paths.push(join(dir, name));
    }
  }
  return paths;
}

async function* filesOf(evidence: Evidence): AsyncGenerator<[name: string, content: string | Iterable<string>]> {
  const { title, tables, charts, methods } = experimentBlock(evidence).writeUp;
  const every = new Map<string, readonly Row[]>([
    ...tables.map(({ name, rows }) => [name, rows] as const),
    ...Object.entries<readonly Row[]>({ samples: evidence.samples, ...analysisOf(evidence).tables }),
  ]);
  for (const [name, rows] of every) {
    if (rows.length > 0) yield [`${fileStem(name)}.csv`, csvLines(rows)];
  }
  for (const table of tables.filter(({ rows }, i) => i === 0 || rows.length <= LATEX_ROWS)) {
    const caption = [`${titled(title, table.title)}.`, captionOf(table)].filter(Boolean).join(" ");
    yield [`${fileStem(table.name)}.tex`, tableLatex(table, caption, fileStem(evidence.name, table.name))];
  }
  const chartStem = distinctStems();
  for (const chart of charts) {
    yield [`${chartStem(chart.title)}.svg`, standaloneSvg(await drawSvg(chart.spec), titled(title, chart.title))];
  }
  yield ["methods.txt", `${[...methods, `The analysis was made with llm-retest ${VERSION}.`].join(" ")}\n`];
}

/** Gives names that would make the same file a number each. */
function distinctStems(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let stem = fileStem(name);
    for (let n = 2; taken.has(stem); n++) stem = `${fileStem(name)}-${n}`;
    taken.add(stem);
    return stem;
  };
}

const titled = (experiment: string, part: string) => `${experiment}${/[.?!]$/.test(experiment) ? "" : ":"} ${part}`;
