import { sum } from "d3-array";
import { countIf, distinct, groupBy, isPresent } from "../base/collections.js";
import { count, list, quote, whole } from "../base/text.js";
import { estimateColumns } from "../evidence/columns.js";
import type { Status } from "../evidence/status.js";
import type { Cell, ConditionFacts, Evidence, Sample } from "../evidence/types.js";
import { isLost, paramsInEffect, varies } from "../evidence/types.js";
import { tokenCap } from "../plan/conditions.js";
import { percent } from "../report/figures.js";
import type { Warning } from "../report/types.js";
import { tally } from "../stats/index.js";
import { byCondition, compliantShare, VERSION_COLUMNS } from "./cells.js";
import { about, under } from "./sentences.js";
import type { Analysis, Contribution, Finding } from "./types.js";
import { joined } from "./types.js";

// What every kind has to say about the samples themselves.

/** Equal answers of this length do not come from independent draws. */
const LONG_ANSWER = 200;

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
/** Where more samples than this are lost, the figures speak for the rest alone. */
const MOSTLY = 0.5;
const MISSING = 0.1;

/** What limits the figures, and whether it does so far enough that they cannot be trusted. */
export function quality(evidence: Evidence, cells: Cell[], failuresAreData: boolean): Analysis {
  const groups = byCondition(evidence, cells);
  return joined(
    missingSamples(evidence),
    { warnings: sampleWarnings(evidence, !failuresAreData) },
    failuresAreData ? undefined : { findings: [lostSamples(evidence, groups)] },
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

function lostSamples(evidence: Evidence, groups: Map<string, Cell[]>): Finding | undefined {
  const spoilt = [...groups].flatMap(([name, cells]) => {
    const samples = cells.flatMap((cell) => cell.samples);
    const lost = samples.filter(isLost);
    return lost.length > samples.length * MOSTLY ? { name, lost, all: samples.length } : [];
  });
  if (evidence.samples.length === 0)
    return { topic: "trust", headline: "There are no answers yet.", text: "There are no answers yet." };
  if (spoilt.length === 0) return undefined;
  const [lost, all] = [spoilt.flatMap(({ lost }) => lost), sum(spoilt, ({ all }) => all)];
  const statuses = [...tally(lost.map(({ status }) => status as keyof typeof NOT_OK)).keys()];
  const what = statuses.length === 1 ? NOT_OK[statuses[0]!][0] : "could not be used";
  const outcome = lost.length === all ? "there is nothing to measure" : "the figures cannot be trusted";
  const text = under(
    evidence,
    spoilt.map(({ name }) => name),
    `${whole(lost.length)} of ${count(all, "answer")} ${what}, so ${outcome}.`,
  );
  return { topic: "trust", weight: 1, text, headline: text };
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
  const bad = groupBy(
    samples.filter(({ status }) => status !== "ok"),
    ({ status }) => status as keyof typeof NOT_OK,
  );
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

/** Each warning once, with the conditions that it holds for. */
function conditionWarnings(evidence: Evidence, groups: Map<string, Cell[]>): Warning[] {
  const all = evidence.conditions.flatMap((condition) => {
    const cells = groups.get(condition.name)!;
    const samples = cells.flatMap((cell) => cell.samples);
    const warnings = [
      mixedVersions(samples, cells),
      copies(condition, cells),
      ignoredCap(condition, samples),
      ignoredFields(condition),
    ];
    return warnings.filter(isPresent).map((warning) => ({ ...warning, name: condition.name }));
  });
  return [...groupBy(all, ({ text }) => text)].map(([text, alike]) => ({
    text: under(
      evidence,
      alike.map(({ name }) => name),
      text,
    ),
    advice: alike[0]!.advice,
  }));
}

function mixedVersions(samples: Sample[], cells: Cell[]): Warning | undefined {
  const changed = VERSION_COLUMNS.filter((column) => varies(samples, column));
  if (changed.length === 0) return undefined;
  const values = changed.map(
    (column) => `${column.replace("_", " ")} ${list(distinct(samples.map((sample) => sample[column])), 4)}`,
  );
  const mixed = countIf(cells, (cell) => changed.some((column) => varies(cell.samples, column)));
  return {
    text: `the samples mix back ends (${values.join("; ")}), within ${count(mixed, "cell")}. Some variation may come from that change.`,
  };
}

function copies(condition: ConditionFacts, cells: Cell[]): Warning | undefined {
  const [params, { seedPerRep }] = [paramsInEffect(condition), condition];
  if (!params || params.temperature === 0 || cells.every(({ samples }) => samples.length < 2)) return undefined;
  if (typeof params.seed === "number") {
    return {
      text: "one fixed seed at a temperature above 0 can make the repeats copies of one draw, which looks like consistency.",
      advice: "Remove it, or use `seedPerRep`.",
    };
  }
  const long = cells.filter(({ samples }) => samples.length > 2 && (samples[0]!.text?.length ?? 0) >= LONG_ANSWER);
  if (long.length === 0 || long.some(({ samples }) => varies(samples, "text"))) return undefined;
  const advice =
    seedPerRep === undefined
      ? "The server may fix its own seed or cache answers: try `seedPerRep`."
      : "The server may cache answers.";
  return { text: "long answers came back identical every time although the temperature is not 0.", advice };
}

function ignoredCap({ params = {} }: ConditionFacts, samples: Sample[]): Warning | undefined {
  const cap = tokenCap({ params }) ?? Infinity;
  const over = countIf(samples, ({ output_tokens }) => (output_tokens ?? 0) > cap);
  if (over === 0) return undefined;
  return {
    text: `${count(over, "answer")} ran past the cap of ${count(cap, "token")}, so the server ignores it.`,
    advice: "Some servers read only max_tokens.",
  };
}

function ignoredFields({ ignores }: ConditionFacts): Warning | undefined {
  return (
    ignores && {
      text: `the server is known to ignore ${list(ignores, 8)}, so ${ignores.length > 1 ? "they" : "it"} had no effect.`,
    }
  );
}
