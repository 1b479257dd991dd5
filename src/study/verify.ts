import { sum } from "d3-array";
import { labelKey } from "../answers/label.js";
import { InputError, messageOf } from "../base/errors.js";
import { readText } from "../base/files.js";
import { digest } from "../base/hash.js";
import { clip, count, sharedPrefix } from "../base/text.js";
import type { Evidence } from "../evidence/types.js";
import { pageParts, type Seal, splitPage } from "../report/page.js";
import { readPayloads } from "../report/payload.js";
import { kindNamed } from "../run/kinds.js";
import { makers } from "./publish.js";
import { fromSource, type Material, toBlock } from "./sections.js";

export interface Verification {
  /** `method changed`: the page is as its version made it, and this version computes something else from its samples. */
  verdict: "verified" | "edited" | "method changed";
  /** What differs, and where. */
  differences: string[];
  /** What was checked, and what cannot be. */
  notes: string[];
}

/** Makes a page again from the samples inside it, and compares the two. It runs nothing and fetches nothing. */
export async function verify(file: string): Promise<Verification> {
  const markup = readText(file);
  const { parts, seal } = splitPage(markup);
  if (!markup.includes("data-llm-retest") && !seal) throw new InputError(`${file} is not a page that llm-retest made.`);
  if (!seal)
    return { verdict: "edited", differences: ["the end of the page: its seal is missing or damaged."], notes: [] };
  if (parts.length !== seal.parts.length) {
    const at = seal.parts.find(([, sealed], i) => sealed !== digest(parts[i] ?? ""))?.[0] ?? "the end of the page";
    return { verdict: "edited", differences: [`${at}: a part was added or removed here.`], notes: [] };
  }

  const broken = new Set(seal.parts.filter(([, sealed], i) => sealed !== digest(parts[i]!)).map(([place]) => place));
  const now = makers();
  const sameMakers = now.version === seal.made.version && now.charts === seal.made.charts;
  let materials: Material[] = [];
  let differences: Map<string, string>;
  try {
    materials = readPayloads(markup).map(({ source }) => fromSource(source));
    differences = await recompute(materials, seal, parts, now.version === seal.made.version, sameMakers);
  } catch (error) {
    if (error instanceof InputError && broken.size === 0) throw error;
    differences = new Map([["the page's data", `nothing can be recomputed from it (${messageOf(error)})`]]);
  }

  const edited = broken.size > 0 || (differences.size > 0 && now.version === seal.made.version);
  for (const place of broken) if (!differences.has(place)) differences.set(place, "changed since the page was made");
  const verdict = edited ? "edited" : differences.size > 0 ? "method changed" : "verified";
  return {
    verdict,
    differences: [...differences].map(([place, what]) => `${place}: ${what}.`),
    notes: notes(materials, seal, verdict, sameMakers),
  };
}

async function recompute(
  materials: Material[],
  seal: Seal,
  found: string[],
  sameVersion: boolean,
  sameMakers: boolean,
): Promise<Map<string, string>> {
  const differences = new Map(
    materials.flatMap((material) => (material.type === "experiment" ? misread(material.evidence) : [])),
  );
  const expected = await pageParts({ ...seal, blocks: materials.map(toBlock) });
  const shown = new Map<string, string[]>();
  for (const [i, [place]] of seal.parts.entries()) shown.set(place, [...(shown.get(place) ?? []), found[i]!]);

  for (const [place, { markup }] of expected) {
    const part = shown.get(place)?.shift();
    if (part !== undefined && digest(part) === digest(markup)) continue;
    const data = part?.includes("data-llm-retest=") && !place.startsWith("the ");
    // Another version may lay out and word things differently, so across versions only the tables' figures are compared.
    if (!sameVersion && !/, table /.test(place)) continue;
    if (!sameMakers && /(^|, )chart /.test(place)) continue;
    if (part === undefined) {
      if (sameVersion) differences.set(place, "is missing from the page");
    } else if (data) {
      const unpacked = (text: string) => JSON.stringify(readPayloads(text)) + text.replace(/>[^<]+</, "><");
      if (unpacked(part) !== unpacked(markup))
        differences.set(place, "the tables and charts stored for download do not follow from the samples");
    } else {
      const difference = sameVersion ? firstDifference(part, markup) : firstDifference(...commonColumns(part, markup));
      if (difference) differences.set(place, difference);
    }
  }
  for (const [place, left] of shown)
    if (left.length > 0 && sameVersion) differences.set(place, "does not follow from the page's data");
  return differences;
}

/** Samples whose recorded reading is not what their text says. */
function misread(evidence: Evidence): [place: string, what: string][] {
  const reread =
    evidence.textLeftOut || (evidence.ownReader && evidence.kind !== "repeat")
      ? undefined
      : kindNamed(evidence.kind)?.reread?.(evidence);
  const wrong = reread
    ? evidence.samples.filter((sample) =>
        Object.entries(reread(sample)).some(([column, value]) => !agree(sample[column], value)),
      )
    : [];
  return wrong
    .slice(0, 5)
    .map(({ item, condition, rep }) => [
      `experiment "${evidence.name}", item "${item}" under "${condition}", rep ${rep}`,
      "its text does not give the value recorded for it",
    ]);
}

/** In an open answer set a label has several spellings. */
const agree = (a: unknown, b: unknown) =>
  a === b || (typeof a === "string" && typeof b === "string" && labelKey(a) === labelKey(b));

const visible = (markup: string) =>
  markup
    .replace(/<\/t[dh]>/g, " | ")
    .replace(/<[^>]*>/g, "")
    .replaceAll("&quot;", '"')
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");

function firstDifference(shown: string, recomputed: string): string | undefined {
  if (shown === recomputed) return undefined;
  const [a, b] = [visible(shown), visible(recomputed)];
  if (a === b) return "its drawing or markup is not what the data gives";
  const at = sharedPrefix(a, b);
  const from = Math.max(a.lastIndexOf("\n", at - 1) + 1, at - 100);
  const around = (text: string) => JSON.stringify(clip(text.slice(from, at + 30).split("\n")[0]!, 140));
  return `shows ${around(a)} where the data gives ${around(b)}`;
}

/** Two tables cut down to the columns that both have. */
function commonColumns(...tables: [string, string]): [string, string] {
  const grids = tables.map((table) =>
    [...table.matchAll(/<tr>(.*)<\/tr>/g)].map(([, row]) =>
      [...row!.matchAll(/<t[dh][^>]*>(.*?)<\/t[dh]>/g)].map(([, cell]) => cell!),
    ),
  );
  const common = (grids[0]![0] ?? []).filter((name) => grids[1]![0]?.includes(name));
  return grids.map((grid) =>
    grid.map((row) => common.map((name) => row[grid[0]!.indexOf(name)]).join(" | ")).join("\n"),
  ) as [string, string];
}

function notes(materials: Material[], { made }: Seal, verdict: Verification["verdict"], sameMakers: boolean): string[] {
  const experiments = materials.flatMap((material) => (material.type === "experiment" ? material.evidence : []));
  const own = materials.filter(({ type }) => type === "table" || type === "chart").length;
  const taken = experiments.filter(
    ({ ownReader, textLeftOut, kind }) => ownReader || textLeftOut || kind === "coverage" || kind === "repeat",
  );
  const now = makers();
  const unchecked =
    made.version === now.version ? "charts were" : "tables were recomputed, while sentences and charts were";
  return [
    experiments.length > 0
      ? `Recomputed ${count(experiments.length, "experiment")} from ${count(
          sum(experiments, ({ samples }) => samples.length),
          "sample",
        )}.`
      : "The page holds no samples, so this shows only that it agrees with its own data.",
    !sameMakers &&
      `The page was made with llm-retest ${made.version} (${made.charts}), and this is ${now.version} (${now.charts}): ${unchecked} checked against the page's own seal only. For a full check, use the versions that made it.`,
    verdict === "method changed" &&
      "The seal is intact, so this is no simple edit: a method changed between the two versions.",
    own > 0 &&
      `Not recomputed: ${count(own, "table or chart", "tables and charts")} of the author's own. They match the data stored with them, wherever that came from.`,
    taken.length > 0 &&
      `Taken as recorded in ${taken.map(({ name }) => `"${name}"`).join(", ")}: what the author's own reader, matching, schema, checks or embeddings made of each answer, and any text left out.`,
    "This cannot prove that the samples came from the model named, or that none was left out: anyone can make a consistent page from other samples.",
  ].filter((note) => note !== false);
}
