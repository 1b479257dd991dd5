import { distinct } from "../../base/collections.js";
import { clip, clipMiddle, count, list, quote, quoteId } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import { bandOf } from "../../plan/rubric.js";
import type { Band } from "../../plan/types.js";
import { exact, percent } from "../../report/figures.js";
import type { Excerpt, Value } from "../../report/types.js";
import { called } from "../sentences.js";
import type { Contribution, Repeating } from "../types.js";
import { VERSIONS } from "./columns.js";
import type { Camp, Trouble, troublesOf } from "./troubles.js";
import { mainCamps } from "./troubles.js";

// Troubled items as tables and as text, for the author and for a model that suggests an edit.

/** How many items of each sort stand open. The tables have them all. */
const SHOWN = { unstable: 3, wrong: 2 };
/** Characters of one field or answer. */
const PASSAGE = 600;

const written = (value: Value) => (typeof value === "number" ? exact(value) : clip(String(value), 40));
const rangeOf = ({ values }: Camp) => distinct([values[0]!, values.at(-1)!].map(written)).join(" to ");

const bandText = (band: Band | undefined) =>
  band ? `Band ${quote(band.label)}${band.description ? `: ${band.description}` : ""}` : "";

/** The item, what the judge should say of it, and what it does say and why. */
export function troublePanels(trouble: Trouble): Excerpt["panels"] {
  const { cell, gold, bands } = trouble;
  const fields = Object.entries(cell.facts.fields ?? {});
  const item = fields.map(([name, text]) => `${fields.length > 1 ? `${name}: ` : ""}${clipMiddle(text, PASSAGE)}`);
  const camps = mainCamps(trouble).map((camp) => ({
    label: `${percent(camp.share)} of answers`,
    text: [rangeOf(camp), bandText(camp.band), camp.reasoning && `It wrote: “${clipMiddle(camp.reasoning, PASSAGE)}”`],
  }));
  const truth = gold !== null && { label: "Gold", text: [written(gold), bandText(bandOf(bands, gold as number))] };
  return [{ label: "The item", text: item }, ...(truth ? [truth] : []), ...camps]
    .map(({ label, text }) => ({ label, text: text.filter(Boolean).join("\n") }))
    .filter(({ text }) => text);
}

/** The band boundaries between two scores, such as "Fair | Good at 60". */
function boundaries(bands: readonly Band[], low: number, high: number): string | null {
  const sorted = bands.toSorted((a, b) => a.min - b.min);
  const crossed = sorted.flatMap(({ min, label }, i) =>
    i > 0 && low < min && min <= high ? `${sorted[i - 1]!.label} | ${label} at ${exact(min)}` : [],
  );
  return crossed.join("; ") || null;
}

function troubleRow({ cell, camps, gold }: Trouble) {
  return {
    item: cell.item,
    condition: cell.condition,
    text: clip(Object.values(cell.facts.fields ?? {}).join(" · "), 120) || null,
    answers: list(camps.map((camp) => `${rangeOf(camp)} (${percent(camp.share)})`)),
    gold,
  };
}

function unstableRow(trouble: Trouble, level: Repeating["level"]) {
  const { camps, bands, spread } = trouble;
  const [one, another] = [camps[0]!.values[0]!, (level === "numbers" ? camps.at(-1)! : camps[1]!).values.at(-1)!];
  return {
    ...troubleRow(trouble),
    [level === "numbers" ? "score_sd" : "disagreement_rate"]: spread,
    one_answer: one,
    another_answer: another,
    straddles: boundaries(bands, one as number, another as number),
  };
}

/** Where the latest version is weak. */
export function nextEdit(
  evidence: Evidence,
  latest: string,
  level: Repeating["level"],
  { unstable, wrong }: ReturnType<typeof troublesOf>,
): Contribution {
  const under = `under ${called(evidence, latest)}`;
  const mostWrong = wrong.slice(0, SHOWN.wrong);
  const leastStable = unstable.filter((trouble) => !mostWrong.includes(trouble)).slice(0, SHOWN.unstable);
  const excerpt = (what: string) => (trouble: Trouble) => ({
    title: `${quoteId(trouble.cell.item)} is ${what} ${under}`,
    panels: troublePanels(trouble),
  });
  const wrongIds = wrong.map(({ cell }) => quoteId(cell.item));
  const shown = (table: object) =>
    Object.keys(table).filter((name) => !["condition", "one_answer", "another_answer"].includes(name));
  return {
    tables: {
      unstable: unstable.map((trouble) => unstableRow(trouble, level)),
      wrong: wrong.map((trouble) => ({ ...troubleRow(trouble), miss: trouble.miss })),
    },
    views: [
      { name: "unstable", title: `The least stable items ${under}`, columns: shown(VERSIONS.unstable) },
      { name: "wrong", title: `Items that are steadily wrong ${under}`, columns: shown(VERSIONS.wrong) },
    ],
    excerpts: [...leastStable.map(excerpt("unstable")), ...mostWrong.map(excerpt("steadily wrong"))],
    findings:
      wrong.length > 0
        ? [
            {
              topic: "rightness",
              weight: 10,
              text: `${called(evidence, latest)} is steadily wrong on ${count(wrong.length, "item")}: ${list(wrongIds)}.`,
            },
          ]
        : [],
  };
}
