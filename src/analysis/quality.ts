import { countIf, distinct, groupBy } from "../base/collections.js";
import { count, list, quote, whole } from "../base/text.js";
import type { Status } from "../evidence/status.js";
import type { Cell, ConditionFacts, Evidence, Sample } from "../evidence/types.js";
import { varies } from "../evidence/types.js";
import { tokenCap } from "../plan/conditions.js";
import { percent, withInterval } from "../report/figures.js";
import { tally } from "../stats/index.js";
import { byCondition, compliantShare, VERSION_COLUMNS } from "./cells.js";
import { spoken, under } from "./sentences.js";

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

export function formatFindings(evidence: Evidence, cells: Cell[]): string[] {
  const groups = byCondition(evidence, cells);
  const asked = evidence.conditions.flatMap(({ name, format }) => {
    const share = format !== "free" && compliantShare(groups.get(name)!);
    return share ? { condition: name, share, form: typeof format === "object" ? "a pattern" : FORMS[format] } : [];
  });
  const over = evidence.items.length > 1 ? `, over ${count(evidence.items.length, "item")}` : "";
  return [...groupBy(spoken(evidence, asked), ({ form }) => form)].map(([form, some]) => {
    const shares = some.map(
      ({ condition, share }) =>
        withInterval(share, percent) + (evidence.conditions.length > 1 ? ` under ${quote(condition)}` : ""),
    );
    return `The share of answers that kept to the format, ${form}, is ${list(shares, 6)}${over}.`;
  });
}

export function sampleWarnings({ samples, missing }: Evidence, advises: boolean): string[] {
  const bad = groupBy(
    samples.filter(({ status }) => status !== "ok"),
    ({ status }) => status as keyof typeof NOT_OK,
  );
  const warnings = [...bad].map(([status, some]) => {
    const [what, advice] = NOT_OK[status];
    const said = some
      .map((sample) => (status === "unparsed" ? sample.text : sample.error))
      .filter((text) => text !== null);
    const examples = [...tally(said).keys()].slice(0, 3).map((text) => quote(text, 100));
    const such = examples.length > 0 ? `, such as ${list(examples)}` : "";
    return `${whole(some.length)} of ${count(samples.length, "sample")} ${what}${such}. ${advises ? advice : ""}`.trim();
  });
  if (missing > 0)
    warnings.unshift(
      `Incomplete: ${count(missing, "planned sample")} not drawn. The next run that may call the model draws them.`,
    );
  const hidden = countIf(samples, (sample) => sample.gateway_retries);
  if (hidden > 0)
    warnings.push(
      `A gateway retried or rerouted ${count(hidden, "sample")} on its own, so the back ends may be mixed.`,
    );
  return warnings;
}

export function conditionWarnings(evidence: Evidence, cells: Cell[]): string[] {
  const groups = byCondition(evidence, cells);
  return evidence.conditions.flatMap((condition) => {
    const ofCondition = groups.get(condition.name)!;
    const samples = ofCondition.flatMap((cell) => cell.samples);
    const warnings = [
      mixedVersions(samples, ofCondition),
      copies(condition, ofCondition),
      ignoredCap(condition, samples),
      underloaded(condition, samples),
    ];
    return warnings.flatMap((warning) => (warning ? under(evidence, condition.name, warning) : []));
  });
}

function mixedVersions(samples: Sample[], cells: Cell[]): string | undefined {
  const changed = VERSION_COLUMNS.filter((column) => varies(samples, column));
  if (changed.length === 0) return undefined;
  const values = changed.map(
    (column) => `${column.replace("_", " ")} ${list(distinct(samples.map((sample) => sample[column])), 4)}`,
  );
  const mixed = countIf(cells, (cell) => changed.some((column) => varies(cell.samples, column)));
  return `the samples mix back ends (${values.join("; ")}), within ${count(mixed, "cell")}. Some variation may come from that change.`;
}

function copies({ params, seedPerRep }: ConditionFacts, cells: Cell[]): string | undefined {
  if (!params || params.temperature === 0 || cells.every(({ samples }) => samples.length < 2)) return undefined;
  if (typeof params.seed === "number") {
    return "one fixed seed at a temperature above 0 can make the repeats copies of one draw, which looks like consistency. Remove it, or use `seedPerRep`.";
  }
  const long = cells.filter(({ samples }) => samples.length > 2 && (samples[0]!.text?.length ?? 0) >= LONG_ANSWER);
  if (long.length === 0 || long.some(({ samples }) => varies(samples, "text"))) return undefined;
  const advice =
    seedPerRep === undefined
      ? "The server may fix its own seed or cache answers: try `seedPerRep`."
      : "The server may cache answers.";
  return `long answers came back identical every time although the temperature is not 0. ${advice}`;
}

function ignoredCap({ params = {} }: ConditionFacts, samples: Sample[]): string | undefined {
  const cap = tokenCap({ params }) ?? Infinity;
  const over = countIf(samples, ({ output_tokens }) => (output_tokens ?? 0) > cap);
  if (over === 0) return undefined;
  return `${count(over, "answer")} ran past the cap of ${count(cap, "token")}, so the server ignores it. Some read only max_tokens.`;
}

function underloaded({ concurrency = 0 }: ConditionFacts, { length }: Sample[]): string | undefined {
  if (length === 0 || length >= concurrency) return undefined;
  return `${count(length, "sample")} cannot keep ${whole(concurrency)} calls in flight, so that level was not tested. Raise \`runs\`.`;
}
