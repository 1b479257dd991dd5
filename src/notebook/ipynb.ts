import { basename, extname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { InputError } from "../base/errors.js";
import { parseJsonAt, readText } from "../base/files.js";
import { clip } from "../base/text.js";
import { OUR_KERNEL } from "../base/tslab.js";
import { withoutKeyShapes } from "../models/secrets.js";
import { validate } from "../plan/validate.js";
import { readPayloads } from "../report/payload.js";
import { fromSource, type Material } from "../study/sections.js";
import { withoutSecrets } from "./redact.js";

const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(""))]);

const output = z.object({
  output_type: z.string().optional(),
  name: z.string().optional(),
  text: lines.default(""),
  ename: z.string().default("Error"),
  evalue: z.string().default(""),
  data: z.object({ "text/html": lines.optional() }).optional(),
});

const cell = z.object({
  cell_type: z.string(),
  source: lines,
  execution_count: z.number().nullish(),
  outputs: z.array(output).default([]),
  attachments: z.record(z.string(), z.record(z.string(), z.unknown())).nullish(),
});

const notebook = z.object({
  cells: z.array(cell),
  metadata: z.object({ language_info: z.object({ launcher: z.string().optional() }).optional() }).optional(),
});

type NotebookCell = z.infer<typeof cell>;

const hasCode = ({ cell_type, source }: NotebookCell) =>
  cell_type === "code" && source.replace(/^\s*\/\/.*/gm, "").trim() !== "";

const firstLine = (text: string) => clip(stripVTControlCharacters(text).trim().split("\n", 1)[0]!, 120);

/** A plain tslab saves no error. It only prints a stack trace, or the compiler's "3:7 - …". */
const PRINTED_FAILURE = /^\s+at .*:\d+:\d+\)?|^(?:\S+ )?\d+:\d+ - /m;

function failureOf({ outputs }: NotebookCell, savesErrors: boolean): string | undefined {
  const error = outputs.find(({ output_type }) => output_type === "error");
  if (error) return `${error.ename}: ${error.evalue}`;
  const printed = outputs.flatMap(({ name, text }) => (name === "stderr" ? text : [])).join("");
  return !savesErrors && PRINTED_FAILURE.test(printed) ? printed : undefined;
}

const place = (file: string, { source }: NotebookCell, i: number) =>
  `${file}, cell ${i + 1} (${firstLine(withoutSecrets(source))})`;

/** A page must not pass for the whole notebook when part of it never ran. */
function checkRan(file: string, { cells, metadata }: z.infer<typeof notebook>): void {
  const savesErrors = metadata?.language_info?.launcher === OUR_KERNEL.launcher;
  // nbconvert numbers no cell in a plain tslab, but it saves a notebook only if all of them ran.
  const ranUnnumbered =
    !cells.some(({ execution_count }) => execution_count) && cells.some(({ outputs }) => outputs.length > 0);
  for (const [i, cell] of cells.entries()) {
    if (!hasCode(cell)) continue;
    const failure = failureOf(cell, savesErrors);
    if (failure) {
      throw new InputError(
        `${place(file, cell, i)} failed with: ${firstLine(withoutSecrets(failure))}\nRun the notebook to its end, and save it.`,
      );
    }
    if (!cell.execution_count && !ranUnnumbered)
      throw new InputError(`${place(file, cell, i)} has not been run. Run and save it, or add --execute.`);
  }
}

/** A pasted image, as Markdown or as HTML: the whole tag, or what leads up to the name, and the name. */
const IMAGE_TAG = /<img\s[^>]*?src=["']attachment:([^"']+)["'][^>]*>/g;
const ATTACHMENT = /(\]\(\s*|\]:\s*)(?:<attachment:([^>\n]+)>|attachment:((?:[^\s()]|\([^\s()]*\))+))/g;

/** The cell's Markdown with its attachments inside it, since a page is one file. */
function withImages({ source, attachments }: NotebookCell, where: string): string {
  const images = new Map<string, string>();
  for (const [name, bundle] of Object.entries(attachments ?? {})) {
    const type = Object.keys(bundle).find((type) => type.startsWith("image/"));
    if (!type) continue;
    const content = [bundle[type]].flat().join("");
    // An SVG may be saved as its text.
    const base64 = content.includes("<") ? Buffer.from(content).toString("base64") : content.replace(/\s/g, "");
    for (const spelling of [name, encodeURI(name), encodeURIComponent(name)])
      images.set(spelling, `data:${type};base64,${base64}`);
  }
  return withoutKeyShapes(source)
    .replace(IMAGE_TAG, (tag, name) => `![${/\salt=["']([^"'\]]*)/.exec(tag)?.[1] ?? name}](<attachment:${name}>)`)
    .replace(ATTACHMENT, (_, before, bracketed, bare) => {
      const image = images.get(bracketed ?? bare);
      if (!image)
        throw new InputError(`${where} has no attached image "${bracketed ?? bare}". Paste it into the cell again.`);
      return before + image;
    });
}

/** An executed notebook's prose, code and shown results. Its first heading is the title. Printed text stays out. */
export function readNotebook(file: string): { title: string; materials: Material[] } {
  const saved = validate(notebook, parseJsonAt(readText(file), file));
  checkRan(basename(file), saved);

  let title: string | undefined;
  const materials = saved.cells.flatMap((cell, i): Material[] => {
    if (cell.cell_type === "markdown") {
      const source = withImages(cell, place(basename(file), cell, i));
      const heading = title === undefined ? /^\s*# +(.+)\n*/.exec(source) : null;
      title ??= heading?.[1]?.trim();
      const text = source.slice(heading?.[0].length);
      return text.trim() ? [{ type: "markdown", text }] : [];
    }
    if (cell.cell_type !== "code" || !cell.source.trim()) return [];
    const shown = cell.outputs.flatMap(({ data }) => readPayloads(data?.["text/html"] ?? ""));
    return [{ type: "code", text: withoutSecrets(cell.source) }, ...shown.map((payload) => fromSource(payload.source))];
  });
  return { title: title ?? basename(file, extname(file)), materials };
}
