import { sum } from "d3-array";
import { countIf, distinct, groupBy, isPresent } from "../base/collections.js";
import { count, list, quote, whole } from "../base/text.js";
import { estimateColumns } from "../evidence/columns.js";
import type { Status } from "../evidence/status.js";
import type { Cell, Evidence } from "../evidence/types.js";
import { isLost } from "../evidence/types.js";
import { percent } from "../report/figures.js";
import type { Warning } from "../report/types.js";
import { tally } from "../stats/index.js";
import { byCondition, compliantShare } from "./cells.js";
import { conditionWarnings } from "./condition-warnings.js";
import { about, under } from "./sentences.js";
import type { Analysis, Contribution, Finding } from "./types.js";
import { joined } from "./types.js";

// What every kind has to say about the samples themselves.

const NOT_OK: Record<Exclude<Status, "ok">, [what: string, advice: string]> = {
  unparsed: ["could not be read", "Tighten the prompt, or set `read` or `structured`."],
  empty: ["came back empty", ""],
  truncated: ["hit the token cap", "Raise it."],
  refused: ["met with a refusal", ""],
  timeout: ["timed out", "Raising `timeout` draws them again."],
  cached: ["came from a gateway's cache, not the model", "Turn the cache off; the next run tries them again."],
  error: ["failed", "The next run tries them again."],
};

const FORMS = { bare: "the bare value", json: "JSON alone" };
/** Where this share of the samples is lost, the figures speak for the rest alone. */
const MOSTLY = 0.5;
/** From these shares on, lost samples are the first thing to say, and missing ones spoil the figures. */
const MANY = 0.2;
const MISSING = 0.1;

/** What limits the figures, and whether it does so far enough that they cannot be trusted. */
export function quality(evidence: Evidence, cells: Cell[], failuresAreData: boolean): Analysis {
  const groups = byCondition(evidence, cells);
  return joined(
    missingSamples(evidence),
    { warnings: sampleWarnings(evidence, !failuresAreData) },
    { findings: [formatFinding(evidence, groups)], warnings: conditionWarnings(evidence, groups) },
  );
}

function missingSamples({ samples, missing, criteria }: Evidence): Contribution | undefined {
  if (missing === 0) return undefined;
  const drawn = criteria && criteria.form !== "apart" ? samples.length / criteria.each.length : samples.length;
  const planned = drawn + missing;
  const headline = `The run is incomplete: ${whole(missing)} of ${count(planned, "planned answer")} ${missing === 1 ? "is" : "are"} missing`;
  return {
    findings: [
      missing / planned >= MISSING
        ? { topic: "trust", weight: 2, headline: `${headline}, so the figures cannot be trusted yet.` }
        : { topic: "gate", weight: 0, headline: `${headline}.` },
    ],
    warnings: [
      {
        text: `Incomplete: ${count(missing, "planned sample")} not drawn.`,
        advice: "The next run that may call the model draws them.",
      },
    ],
  };
}

/** That many samples gave nothing, or so many that the figures cannot be trusted, if that is so under any condition. */
export function lostSamples(evidence: Evidence, all: Cell[]): Finding | undefined {
  const lossy = [...byCondition(evidence, all)].flatMap(([condition, cells]) => {
    const samples = cells.flatMap((cell) => cell.samples);
    const lost = samples.filter(isLost);
    return lost.length > 0 && lost.length >= samples.length * MANY ? { condition, lost, all: samples.length } : [];
  });
  if (evidence.samples.length === 0)
    return { topic: "trust", headline: "There are no answers yet.", text: "There are no answers yet." };
  if (lossy.length === 0) return undefined;
  const worst = lossy.filter(({ lost, all }) => lost.length >= all * MOSTLY);
  const spoilt = worst.length > 0 ? worst : lossy;
  const [lost, drawn] = [spoilt.flatMap(({ lost }) => lost), sum(spoilt, ({ all }) => all)];
  const statuses = [...tally(lost.map(({ status }) => status as keyof typeof NOT_OK)).keys()];
  const what = statuses.length === 1 ? NOT_OK[statuses[0]!][0] : "could not be used";
  const outcome = lost.length === drawn ? "there is nothing to measure" : "the figures cannot be trusted";
  const text = under(
    evidence,
    spoilt,
    `${whole(lost.length)} of ${count(drawn, "answer")} ${what}${worst.length > 0 ? `, so ${outcome}` : ""}.`,
  );
  return worst.length > 0
    ? { topic: "trust", weight: 1, text, headline: text }
    : { topic: "fault", weight: 0.5, headline: text };
}

function formatFinding(evidence: Evidence, groups: Map<string, Cell[]>): Finding | undefined {
  const asked = evidence.conditions.filter(({ format }) => format !== "free" && !evidence.formatAssumed);
  const rows = asked.map(({ name }) => ({
    condition: name,
    ...estimateColumns("share", compliantShare(groups.get(name)!)),
  }));
  if (rows.every(({ share }) => share === null || share === 1)) return undefined;
  const forms = distinct(
    asked.map(({ format }) => (typeof format === "object" ? "a pattern" : FORMS[format as keyof typeof FORMS])),
  );
  const say = (share: string) => `the share of answers that kept to the format, ${list(forms, 3, "or")}, is ${share}`;
  return { topic: "detail", text: about(evidence, rows, "share", percent, say) };
}

function sampleWarnings({ samples }: Evidence, advises: boolean): Warning[] {
  const bad = groupBy(samples.filter(isLost), ({ status }) => status as keyof typeof NOT_OK);
  const warnings = [...bad].map(([status, some]): Warning => {
    const [what, advice] = NOT_OK[status];
    const said = some.map((sample) => (status === "unparsed" ? sample.text : sample.error)).filter(isPresent);
    const examples = [...tally(said).keys()].slice(0, 3).map((text) => quote(text, 60));
    const such = examples.length > 0 ? `, such as ${list(examples)}` : "";
    return {
      text: `${whole(some.length)} of ${count(samples.length, "sample")} ${what}${such}.`,
      advice: (advises && advice) || undefined,
    };
  });
  const hidden = countIf(samples, (sample) => sample.gateway_retries);
  if (hidden > 0)
    warnings.push({
      text: `A gateway retried or rerouted ${count(hidden, "sample")} on its own, so the back ends may be mixed.`,
    });
  return warnings;
}
