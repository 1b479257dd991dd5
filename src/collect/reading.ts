import { criteriaReader } from "../answers/criteria.js";
import { type Format, keepsFormat } from "../answers/format.js";
import { labelSetReader } from "../answers/label-set.js";
import { stripThinking } from "../answers/thinking.js";
import { memoise, obtain } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { isAnswer, isFailure } from "../evidence/status.js";
import type { Evidence, Sample } from "../evidence/types.js";
import { settingsOf } from "../evidence/types.js";
import type { ToolCall } from "../models/reply.js";
import { statelessFlags } from "../plan/option-parts.js";
import type { SharedOptions } from "../plan/options.js";
import type { Item, Way } from "../plan/types.js";
import { itemRecord } from "../plan/types.js";
import type { Value } from "../report/types.js";

/** What an answer says: undefined if it cannot be read, and null for free text, which has no one value. */
export type Reader = (text: string) => Value | undefined;

export const freeText: Reader = (text) => (stripThinking(text).trim() ? null : undefined);

export function toFormat(option: string | RegExp): Format {
  if (option instanceof RegExp) return { pattern: option.source, flags: statelessFlags(option) };
  return option === "bare" || option === "json" || option === "free" ? option : { pattern: option };
}

/** The text to read a value from: the answer, or where there is none, the arguments of its tool calls. */
export function answerIn(text: string, calls: readonly ToolCall[] | undefined): string {
  return calls && !text.trim() ? calls.map((call) => call.arguments).join("\n") : text;
}

/** The values of a label that is one of a set. */
export const YES = "yes";
export const NO = "no";

/** Where an answer stands. */
export type Where = { item: string; condition: string } & Way["place"];

/** Reads the value that belongs at `where` from an answer, which may hold those of other criteria too. */
export type PlaceReader = (text: string, where: Where) => Value | undefined;

/** The author's own `read`, with the items that it is told of. */
export interface OwnReading {
  read: NonNullable<SharedOptions["read"]>;
  /** The item as it was asked there: its sides in that order, and with that criterion. */
  itemAt(where: Where): Item;
}

/** A kind's built-in reader. `extracted` if the text is a value that the author's own reader picked out. */
export type ReaderFor<Settings> = (settings: Settings, extracted?: boolean) => Reader;

/** The reader of an experiment, whether an answer holds one value or several, and whoever extracts them. */
export function placeReader<Settings>(
  { settings, criteria }: Pick<Evidence<Settings>, "settings" | "criteria">,
  readerFor: ReaderFor<Settings>,
  own?: OwnReading,
): PlaceReader {
  const each = criteria?.each ?? [undefined];
  const readers = new Map(each.map((one) => [one?.name, readerFor(settingsOf(settings, one), own !== undefined)]));
  const named = [...readers].map(([name = "", read]) => ({
    name,
    read: (text: string) => (read(text) ?? null) as string | number | null,
  }));

  function valuesReader(): PlaceReader {
    if (criteria?.form === "together") {
      const valuesIn = memoise(criteriaReader(named));
      // The answer for a lone criterion need not name it.
      const alone = named.length === 1 ? readers.get(named[0]!.name) : undefined;
      return (text, { criterion }) => valuesIn(text).get(criterion!) ?? alone?.(text);
    }
    if (criteria?.form === "set") {
      const setIn = memoise(labelSetReader(named.map(({ name }) => name)));
      return (text, { criterion }) => (setIn(text) ? (setIn(text)!.includes(criterion!) ? YES : NO) : undefined);
    }
    return (text, { criterion }) => readers.get(criterion)?.(text);
  }
  const read = valuesReader();
  if (!own) return read;
  const extract = extractor(own);
  return (text, where) => {
    const extracted = extract(stripThinking(text).trim(), where);
    if (extracted === null || extracted === undefined || Number.isNaN(extracted)) return undefined;
    // What it extracts still has to be a value that the built-in reader accepts.
    return read(typeof extracted === "object" ? JSON.stringify(extracted) : String(extracted), where);
  };
}

function extractor({ read, itemAt }: OwnReading): (answer: string, where: Where) => unknown {
  if (typeof read === "function")
    return (answer, where) => read(answer, { item: itemRecord(itemAt(where)), condition: where.condition });
  const expression = new RegExp(read, typeof read === "string" ? "" : statelessFlags(read));
  return (answer) => {
    const match = expression.exec(answer);
    return match && (match.slice(1).find((group) => group !== undefined) ?? match[0]);
  };
}

type Reading = Pick<Sample, "status" | "value" | "compliant">;

/** Reads samples, each distinct text once. `problems` collects what the author's reader threw. */
export function sampleReader(
  { conditions, ownReader }: Pick<Evidence, "conditions" | "ownReader">,
  reader: PlaceReader,
  problems: string[] = [],
): (sample: Sample) => Reading {
  const formats = new Map(conditions.map(({ name, format }) => [name, format]));
  const known = memoise((_condition: string) => memoise((_place: string) => new Map<string, Reading>()));

  function read(text: string, sample: Sample): Reading {
    if (!text.trim()) return { status: "empty", value: null, compliant: false };
    let value: Value | undefined;
    try {
      value = reader(text, sample);
    } catch (error) {
      problems.push(messageOf(error));
    }
    const format = formats.get(sample.condition)!;
    const compliant = keepsFormat(text, format, typeof value === "boolean" ? String(value) : (value ?? null));
    return { status: value === undefined ? "unparsed" : "ok", value: value ?? null, compliant };
  }

  return (sample) => {
    const { status, item, condition, criterion = "", order, text, tool_calls } = sample;
    if (!isAnswer(status)) return { status, value: null, compliant: isFailure(status) ? null : false };
    // The author's reader is told the item, and may read one text differently for another.
    const alike = known(condition)(ownReader ? `${criterion}\n${order}\n${item}` : criterion);
    const answer = answerIn(text ?? "", tool_calls === null ? undefined : JSON.parse(tool_calls));
    return obtain(alike, answer, () => read(answer, sample));
  };
}

/** A `reread` for a kind whose values come from a built-in reader. It runs no pattern from the page. */
export const rereadWith =
  <Settings>(readerFor: ReaderFor<Settings>) =>
  (evidence: Evidence<Settings>): ((sample: Sample) => Partial<Sample>) | undefined => {
    if (evidence.ownReader) return undefined;
    const conditions = evidence.conditions.map(({ name }) => ({ name, format: "free" as const }));
    const read = sampleReader({ conditions }, placeReader(evidence, readerFor));
    return (sample) => {
      const { status, value } = read(sample);
      return { status, value };
    };
  };
