import { distinct, groupBy } from "../base/collections.js";
import { capital } from "./sentences.js";
import type { Finding } from "./types.js";
import { TOPICS } from "./types.js";

const MOST_WORDS = 40;
const MOST_FINDINGS = 8;
/** So that the differences between many conditions leave room for the rest. */
const MOST_OF_A_TOPIC = 3;

/** The findings in the order in which they matter. */
export const ranked = (findings: readonly Finding[]): Finding[] =>
  findings.toSorted((a, b) => TOPICS.indexOf(a.topic) - TOPICS.indexOf(b.topic) || (b.weight ?? 0) - (a.weight ?? 0));

/** What matters most and, if there is room, what matters next. Figures that cannot be trusted get no second sentence. */
export function headlineOf(findings: readonly Finding[]): string {
  const [first, ...others] = ranked(findings).filter(({ headline }) => headline);
  if (!first) return "There is nothing to report.";
  // A gain on one criterion may be paid for on another.
  const adds = ({ topic, opening }: Finding) =>
    topic !== first.topic || (topic === "difference" && opening !== first.opening);
  const fits = ({ headline }: Finding) => `${first.headline} ${headline}`.split(/\s+/).length <= MOST_WORDS;
  const second = first.topic === "trust" ? undefined : others.filter(adds).find(fits);
  if (!second) return first.headline!;
  const said = second.opening === first.opening ? (second.opening?.length ?? 0) : 0;
  return `${first.headline} ${said ? capital(second.headline!.slice(said)) : second.headline}`;
}

/** The findings that are shown: the first of each topic, then the second of each, and so on while there is room. */
export function chosenFindings(findings: readonly Finding[]): string[] {
  const said = ranked(findings).filter(({ text }) => text);
  const topics = [...groupBy(said, ({ topic }) => topic).values()];
  // Agreement with gold is what a reader came for, so it has all its turns at once.
  const turnOf = ({ topic }: Finding, place: number) =>
    topic === "rightness" ? 0 : topic === "detail" ? place + 1 : place;
  const turns = topics.flatMap((some) =>
    some.slice(0, MOST_OF_A_TOPIC).map((finding, place) => ({ finding, turn: turnOf(finding, place) })),
  );
  const inTurn = turns.sort((a, b) => a.turn - b.turn).map(({ finding }) => finding);
  const chosen = new Set([...new Set([...inTurn, ...said])].slice(0, MOST_FINDINGS));
  return distinct(said.filter((finding) => chosen.has(finding)).map(({ text }) => text));
}
