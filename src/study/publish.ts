import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { requireModule, VERSION } from "../base/package.js";
import { writePieces } from "../base/pieces.js";
import type { Evidence } from "../evidence/types.js";
import { scrubber } from "../models/secrets.js";
import { withoutComments } from "../report/markdown.js";
import { type Page, renderPage } from "../report/page.js";
import { withoutText } from "../run/without-text.js";
import { withoutPrivateRows } from "./private-rows.js";
import { type Material, toBlock } from "./sections.js";

export interface Publication {
  title: string;
  out: string;
  /** Leaves out the text of prompts, items and answers, and any code. */
  omitText?: boolean;
}

/** The installed version of a dependency. Not all of them export their package.json. */
export function installedVersion(name: string): string {
  const manifest = requireModule.resolve
    .paths(name)!
    .map((dir) => join(dir, name, "package.json"))
    .find(existsSync)!;
  return JSON.parse(readFileSync(manifest, "utf8")).version;
}

export const makers = (): Page["made"] => ({
  version: VERSION,
  charts: `vega ${installedVersion("vega")}, vega-lite ${installedVersion("vega-lite")}`,
});

export function checkOut(out: string): void {
  if (!/\.html?$/i.test(out))
    throw new InputError(`${out} must end in .html, so that no other file is overwritten.`, ["out"]);
}

/** Without keys, and without the comments that the author could not see in a notebook. */
function withoutHidden(material: Material): Material {
  if (material.type === "markdown") return scrubber()({ ...material, text: withoutComments(material.text) });
  if (material.type !== "experiment") return scrubber()(material);
  const { evidence } = material;
  const notes = evidence.notes && withoutComments(evidence.notes);
  // The same evidence keeps the analysis that it already has.
  return notes === evidence.notes ? material : { ...material, evidence: { ...evidence, notes } };
}

function withoutAnyText(materials: Material[]): Material[] {
  const kept = materials
    .filter(({ type }) => type !== "code")
    .map((material) =>
      material.type === "experiment" ? { ...material, evidence: withoutText(material.evidence) } : material,
    );
  return withoutPrivateRows(kept, experimentsIn(materials), experimentsIn(kept));
}

export const experimentsIn = (materials: readonly Material[]): Evidence[] =>
  materials.flatMap((material) => (material.type === "experiment" ? material.evidence : []));

/** Writes a page, and returns its path. */
export async function publish(materials: readonly Material[], { title, out, omitText }: Publication): Promise<string> {
  checkOut(out);
  const visible = materials.map(withoutHidden);
  const blocks = (omitText ? withoutAnyText(visible) : visible).map(toBlock);
  writePieces(resolve(out), await renderPage({ title, made: makers(), blocks }));
  return resolve(out);
}
