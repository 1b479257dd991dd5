import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { writeText } from "../base/files.js";
import { requireModule, VERSION } from "../base/package.js";
import { scrubber } from "../models/secrets.js";
import { type Page, renderPage } from "../report/page.js";
import { withoutText } from "../run/write-up.js";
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

/** Writes a page, and returns its path. */
export async function publish(materials: readonly Material[], { title, out, omitText }: Publication): Promise<string> {
  checkOut(out);
  const scrub = scrubber();
  const blocks = materials.flatMap((material) => {
    if (material.type === "experiment")
      return toBlock(omitText ? { ...material, evidence: withoutText(material.evidence) } : material);
    return omitText && material.type === "code" ? [] : toBlock(scrub(material));
  });
  writeText(resolve(out), await renderPage({ title, made: makers(), blocks }));
  return resolve(out);
}
