import { isDeepStrictEqual } from "node:util";
import { sum } from "d3-array";
import { labelKey } from "../answers/label.js";
import { groupBy } from "../base/collections.js";
import { InputError, messageOf } from "../base/errors.js";
import { readText } from "../base/files.js";
import { digest } from "../base/hash.js";
import { clip, count, sharedPrefix } from "../base/text.js";
import type { Evidence } from "../evidence/types.js";
import { headlinesOf, pageParts, type Seal, splitPage } from "../report/page.js";
import type { Payload } from "../report/payload.js";
import { readPayloads } from "../report/payload.js";
import type { Row } from "../report/types.js";
import { analysisOf } from "../run/analyse.js";
import { kindNamed } from "../run/kinds.js";
import { experimentBlock } from "../run/write-up.js";
import { experimentsIn, makers } from "./publish.js";
import { fromSource, type Material, toBlock } from "./sections.js";
import { changedFigures, misprinted } from "./verify-tables.js";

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
  const sameVersion = seal.made.version === makers().version;
  const found = seal.parts.map(([place], i): Found => [place, parts[i]!]);
  let materials: Material[] = [];
  let check: Check;
  try {
    const payloads = readPayloads(markup);
    materials = payloads.map(({ source }) => fromSource(source));
    check = sameVersion ? await remade(materials, seal, found) : recomputed(materials, payloads, found);
    check[sameVersion ? "edits" : "changes"].unshift(...experimentsIn(materials).flatMap(misread));
  } catch (error) {
    if (error instanceof InputError && broken.size === 0) throw error;
    check = { edits: [["the page's data", `nothing can be recomputed from it (${messageOf(error)})`]], changes: [] };
  }

  const { edits, changes } = check;
  for (const place of broken)
    if (!edits.some(([at]) => at === place)) edits.push([place, "changed since the page was made"]);
  const verdict = edits.length > 0 ? "edited" : changes.length > 0 ? "method changed" : "verified";
  return {
    verdict,
    differences: (edits.length > 0 ? edits : changes).map(([place, what]) => `${place}: ${what}.`),
    notes: notes(materials, seal, verdict, check),
  };
}

type Found = [place: string, markup: string];
type Difference = [place: string, what: string];

interface Check {
  edits: Difference[];
  /** What another version computed otherwise. */
  changes: Difference[];
  /** Figures that another version showed, and this one does not compute. */
  unchecked?: number;
}

/** A page of this version must be, part for part, what its data gives. */
async function remade(materials: Material[], seal: Seal, found: Found[]): Promise<Check> {
  const blocks = materials.map(toBlock);
  const shown = groupBy(found, ([place]) => place);
  const sameCharts = seal.made.charts === makers().charts;
  const edits: Difference[] = [];
  for (const [place, { markup }] of await pageParts({ ...seal, blocks })) {
    const part = shown.get(place)?.shift()?.[1];
    if (part === undefined) edits.push([place, "is missing from the page"]);
    else if (part === markup || (!sameCharts && /(^|, )(chart |further charts$)/.test(place))) continue;
    else if (!part.startsWith("<script type=")) edits.push([place, firstDifference(part, markup)]);
    else if (!samePayload(part, markup))
      edits.push([place, "the tables and charts stored for download do not follow from the samples"]);
  }
  for (const [place, left] of shown) if (left.length > 0) edits.push([place, "does not follow from the page's data"]);
  if (!isDeepStrictEqual(seal.headlines, headlinesOf(blocks)))
    edits.push(["the end of the page", "its headlines are not those of the page"]);
  return { edits, changes: [] };
}

/** The same data may be compressed in more than one way. */
function samePayload(...parts: [string, string]): boolean {
  const [a, b] = parts.map((part) => [readPayloads(part), part.replace(/>[^<]+</, "><")]);
  return isDeepStrictEqual(a, b);
}

/** Of another version's page, only the tables' figures can be made again. */
function recomputed(materials: Material[], payloads: Payload[], found: Found[]): Check {
  const check = { edits: [] as Difference[], changes: [] as Difference[], unchecked: 0 };
  const shown = groupBy(found, ([place]) => place);
  for (const [i, material] of materials.entries()) {
    if (material.type !== "experiment") continue;
    const { evidence } = material;
    const today = new Map<string, readonly Row[]>([
      ...experimentBlock(evidence).writeUp.tables.map(({ name, rows }) => [name, rows] as const),
      ...Object.entries<readonly Row[]>(analysisOf(evidence).tables),
    ]);
    for (const table of payloads[i]!.tables ?? []) {
      const place = `experiment "${evidence.name}", table ${table.name}`;
      const misprint = misprinted(shown.get(place)?.shift()?.[1] ?? "", table);
      if (misprint) check.edits.push([place, misprint]);
      const { changes, compared, figures } = changedFigures(table, today.get(table.name) ?? []);
      check.changes.push(...changes.map((change): Difference => [place, change]));
      check.unchecked += figures - compared;
    }
  }
  return check;
}

/** Samples whose recorded reading is not what their text says. */
function misread(evidence: Evidence): Difference[] {
  const reread = evidence.textLeftOut ? undefined : kindNamed(evidence.kind)?.reread?.(evidence);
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

function firstDifference(shown: string, recomputed: string): string {
  const [a, b] = [visible(shown), visible(recomputed)];
  if (a === b) return "its drawing or markup is not what the data gives";
  const at = sharedPrefix(a, b);
  const from = Math.max(a.lastIndexOf("\n", at - 1) + 1, at - 100);
  const around = (text: string) => JSON.stringify(clip(text.slice(from, at + 30).split("\n")[0]!, 140));
  return `shows ${around(a)} where the data gives ${around(b)}`;
}

function notes(
  materials: Material[],
  { made }: Seal,
  verdict: Verification["verdict"],
  { unchecked = 0 }: Check,
): string[] {
  const experiments = experimentsIn(materials);
  const own = materials.filter(({ type }) => type === "table" || type === "chart").length;
  const taken = experiments.filter(
    ({ ownReader, textLeftOut, kind }) => ownReader || textLeftOut || kindNamed(kind)?.takenAsRecorded,
  );
  const now = makers();
  const sealedOnly =
    made.version === now.version ? "charts were" : "tables were recomputed, while sentences and charts were";
  return [
    experiments.length > 0
      ? `Recomputed ${count(experiments.length, "experiment")} from ${count(
          sum(experiments, ({ samples }) => samples.length),
          "sample",
        )}.`
      : "The page holds no samples, so this shows only that it agrees with its own data.",
    !isDeepStrictEqual(made, now) &&
      `The page was made with llm-retest ${made.version} (${made.charts}), and this is ${now.version} (${now.charts}): ${sealedOnly} checked against the page's own seal only. For a full check, use the versions that made it.`,
    unchecked > 0 && `Not recomputed: ${count(unchecked, "figure")} that this version no longer gives.`,
    verdict === "method changed" &&
      "The seal is intact, so this is no simple edit: a method changed between the two versions.",
    own > 0 &&
      `Not recomputed: ${count(own, "table or chart", "tables and charts")} of the author's own. They match the data stored with them, wherever that came from.`,
    taken.length > 0 &&
      `Taken as recorded in ${taken.map(({ name }) => `"${name}"`).join(", ")}: what the author's own reader, matching, schema, checks or embeddings made of each answer, and any text left out.`,
    "This cannot prove that the samples came from the model named, or that none was left out: anyone can make a consistent page from other samples.",
  ].filter((note) => note !== false);
}
