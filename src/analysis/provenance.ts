import { extent, max, sum } from "d3-array";
import { countIf, distinct, groupBy } from "../base/collections.js";
import { hash } from "../base/hash.js";
import { count, list, whole } from "../base/text.js";
import type { ConditionFacts, Evidence, Sample } from "../evidence/types.js";
import { paramsInEffect } from "../evidence/types.js";
import { renderMessages } from "../plan/prompt.js";
import { rubricText } from "../plan/rubric.js";
import { filledFields } from "../plan/ways.js";
import type { Excerpt, Row, Value } from "../report/types.js";
import { tally } from "../stats/index.js";

export function dateRange([first, last]: readonly (string | undefined)[]): string | null {
  if (!first || !last) return null;
  const [from, to] = [first, last].map((at) => at.slice(0, 16).replace("T", " ")) as [string, string];
  return `${from}${from === to ? "" : ` to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to}`} UTC`;
}

export function modelPhrase({ model }: Pick<ConditionFacts, "model">): string | undefined {
  const details = [model?.quantization, model?.server && `served by ${model.server}`].filter(Boolean);
  return model && `${model.name}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}

/** For each condition, the facts that a reader needs to trust or repeat it. */
export function provenance(evidence: Evidence): Row[] {
  const groups = groupBy(callsIn(evidence), ({ condition }) => condition);
  return evidence.conditions.map((condition) => factsOf(evidence, condition, groups.get(condition.name) ?? []));
}

/** One column, without a copy of it. */
function* valuesIn(samples: readonly Sample[], column: string): Generator<Value> {
  for (const sample of samples) yield sample[column]!;
}

function factsOf({ shuffle }: Evidence, condition: ConditionFacts, samples: Sample[]): Row {
  const { name, model, seedPerRep, ignores } = condition;
  const params = paramsInEffect(condition);
  const seen = (column: string, most = 6) => list(distinct(valuesIn(samples, column)) as string[], most) || null;
  const total = (column: string) =>
    samples.some((sample) => sample[column] !== null) ? sum(samples, (sample) => sample[column] as number) : null;
  const statuses = [...tally(samples.map(({ status }) => status))].map(([status, n]) => `${whole(n)} ${status}`);
  const attempts = total("attempts");
  const seed = ignores?.includes("seed")
    ? "ignored by the server"
    : seedPerRep === undefined
      ? (params?.seed ?? "none sent")
      : `${seedPerRep} + rep`;
  return {
    condition: condition.label ?? name,
    "Requested model": model?.name ?? "unknown: the answers were recorded elsewhere",
    Quantisation: model?.quantization ?? null,
    Server: model?.server ?? null,
    Endpoint: model?.endpoint ?? null,
    Version: model?.version?.replace(/^unversioned-.*/, "none given") ?? null,
    "Pinned to": model?.pin ?? null,
    "Served model": seen("served_model"),
    Fingerprints: seen("fingerprint"),
    Providers: seen("provider"),
    Parameters: params ? JSON.stringify(params) : null,
    "Ignored by the server": ignores ? list(ignores, 20) : null,
    Seed: model ? String(seed) : null,
    "Item order": shuffle === undefined ? null : `shuffled with seed ${shuffle}`,
    Concurrency: condition.concurrency ?? null,
    Take: condition.take ?? null,
    "Prompt hashes": seen("prompt_hash", 3),
    Recorded: dateRange(extent(samples, ({ recorded_at }) => recorded_at)),
    Samples: list(statuses, 8) || "none",
    Calls:
      attempts === null ? null : `${whole(attempts)}, of which ${whole(attempts - samples.length)} were extra attempts`,
    "From batches": countIf(samples, ({ batch }) => batch) || null,
    "Input tokens": total("input_tokens"),
    "Cached input tokens": total("cached_tokens"),
    "Output tokens": total("output_tokens"),
  };
}

/** How the samples were obtained: the start of every methods paragraph. */
export function designMethods(evidence: Evidence): string[] {
  const { conditions, items, ownReader, textLeftOut, cluster, heldOut } = evidence;
  const samples = callsIn(evidence);
  const models = distinct(conditions.map(modelPhrase));
  const design = `${count(samples.length, "sample")} of ${count(items.length, "item")} under ${count(conditions.length, "condition")}`;
  return [
    models.length > 0
      ? `The experiment has ${design}, each from a request of its own to ${list(models, 8, "or")}.`
      : `The experiment has ${design}, recorded elsewhere.`,
    ...(heldOut
      ? [
          `A further ${count(heldOut.length, "item")} ${heldOut.length === 1 ? "was" : "were"} held out, and not asked about.`,
        ]
      : []),
    ...(cluster ? [`Items that share a ${cluster} are not taken as independent in intervals and tests.`] : []),
    ...(ownReader ? ["Values were extracted by the author's own reader."] : []),
    ...(textLeftOut ? ["The text of prompts, items and answers was left out of this page."] : []),
  ];
}

/** Each distinct prompt once: its templates, its rubric, and what the first item was sent. */
export function prompts({ conditions, items: [first], ways }: Evidence): Excerpt[] {
  const shown = conditions.filter(({ messages, rubric }) => messages?.length || (rubric && rubric.bands.length > 0));
  return [...groupBy(shown, ({ messages, rubric, rubrics }) => hash([messages, rubric, rubrics])).values()].map(
    (alike) => {
      const { messages = [], rubric = null, rubrics = [] } = alike[0]!;
      const own = new Map(Object.entries(first?.fields ?? {}));
      const fields = ways ? filledFields(own, ways[0]!) : own;
      // Among versions, `ways` hold the latest one's rubrics alone.
      const renders = !rubrics.some(Boolean) && (fields.size > 0 || (rubric && messages.length > 0));
      const rendered = renders ? renderMessages({ messages, rubric }, fields) : [];
      return {
        title: list(alike.map(({ name, label }) => label ?? name)),
        panels: [
          ...messages.map(({ role, content }) => ({ label: `Template (${role})`, text: content })),
          ...rendered.map(({ role, content }) => ({ label: `As sent for ${first?.id} (${role})`, text: content })),
          ...distinct([rubric, ...rubrics]).map((one) => ({
            label: `Rubric${one.name ? `: ${one.name}` : ""}`,
            text: rubricText(one),
          })),
        ],
      };
    },
  );
}

const MONTHS = "January February March April May June July August September October November December".split(" ");

/** The samples that stand for one call each: an answer that holds several criteria has a sample for each. */
function callsIn({ samples, criteria }: Evidence): Sample[] {
  return criteria && criteria.form !== "apart"
    ? samples.filter(({ criterion }) => criterion === criteria.each[0]!.name)
    : samples;
}

/** Who answered, how often and when, in a few words each. */
export function byline(evidence: Evidence): string[] {
  const { conditions, items, samples } = evidence;
  const [year, month, day] =
    max(samples, ({ recorded_at }) => recorded_at)
      ?.match(/^(\d{4})-(\d\d)-(\d\d)/)
      ?.slice(1)
      .map(Number) ?? [];
  return [
    list(distinct(conditions.map(({ model }) => model?.name)), 3),
    items.length > 1 && count(items.length, "item"),
    count(callsIn(evidence).length, "answer"),
    samples.some(({ chances }) => chances) && "token probabilities",
    month && `recorded ${day} ${MONTHS[month - 1]} ${year}`,
  ].filter((part) => typeof part === "string" && part !== "") as string[];
}
