import { basename, extname } from "node:path";
import * as z from "zod";
import { InputError } from "../base/errors.js";
import { parseJsonAt, readText } from "../base/files.js";
import { withoutPaths } from "../collect/samples.js";
import { withoutKeyShapes } from "../models/secrets.js";
import { validate } from "../plan/validate.js";
import { readPayloads } from "../report/payload.js";
import { fromSource, type Material } from "../study/sections.js";

const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(""))]);

const notebook = z.object({
  cells: z.array(
    z.object({
      cell_type: z.string(),
      source: lines,
      execution_count: z.number().nullish(),
      outputs: z.array(z.object({ data: z.object({ "text/html": lines.optional() }).optional() })).optional(),
    }),
  ),
});

/** Code is published too, and people paste keys and paths into it. */
const withoutSecrets = (code: string) =>
  withoutKeyShapes(code)
    // In strings and comments only, since a regular expression looks like a path.
    .replace(/(["'`])(?:(?!\1)[^\\\n]|\\.)*\1|\/\/ .*/g, withoutPaths)
    .replace(/((?:key|token|secret|password)["'\]]*\s*[:=]\s*["'`])[^"'`\s]{8,}/gi, "$1[secret]");

/** An executed notebook's prose, code and shown results. Its first heading is the title. Printed text stays out. */
export function readNotebook(file: string): { title: string; materials: Material[] } {
  const { cells } = validate(notebook, parseJsonAt(readText(file), file));
  const code = cells.filter(({ cell_type, source }) => cell_type === "code" && source.trim());
  if (code.length > 0 && code.every(({ execution_count, outputs }) => !execution_count && !outputs?.length)) {
    throw new InputError(`${file} has not been run. Run and save it, or add --execute.`);
  }

  let title: string | undefined;
  const materials = cells.flatMap(({ cell_type, source, outputs = [] }): Material[] => {
    if (cell_type === "markdown") {
      const heading = title === undefined ? /^\s*# +(.+)\n*/.exec(source) : null;
      title ??= heading?.[1]?.trim();
      const text = source.slice(heading?.[0].length);
      return text.trim() ? [{ type: "markdown", text }] : [];
    }
    if (cell_type !== "code" || !source.trim()) return [];
    const shown = outputs.flatMap(({ data }) => readPayloads(data?.["text/html"] ?? ""));
    return [{ type: "code", text: withoutSecrets(source) }, ...shown.map((payload) => fromSource(payload.source))];
  });
  return { title: title ?? basename(file, extname(file)), materials };
}
