import type { Format } from "../answers/format.js";
import type { Expected } from "../answers/tokens.js";
import { distinct } from "../base/collections.js";
import { hash } from "../base/hash.js";
import { fold } from "../base/text.js";
import type { Criteria, Evidence } from "../evidence/types.js";
import { settingsOf } from "../evidence/types.js";
import { strictObject } from "../plan/json-schema.js";
import type { Model } from "../plan/model-types.js";
import type { SharedOptions } from "../plan/options.js";
import type { Condition, Item, Message, Way } from "../plan/types.js";
import { filledFields } from "../plan/ways.js";
import type { Value } from "../report/types.js";
import type { Session } from "../sampling/session.js";
import type { Calls } from "./calls.js";
import { askedForm } from "./criteria.js";
import type { KindPlan } from "./plan.js";
import type { PlaceReader, ReaderFor, Where } from "./reading.js";
import { placeReader } from "./reading.js";
import type { Rating } from "./truth.js";

/** What a kind that repeats a question has to say for itself. The rest is the same for all of them. */
export interface Design<Settings> extends KindPlan {
  runs: number;
  format: Format;
  settings: Settings;
  /** What the settings gain from the items, or from those `published` in the page that `answers` names. */
  settingsFrom?(items: readonly Item[], published?: Settings): Partial<Settings>;
  /** A new reader on each call, since one may remember spellings. */
  reader: ReaderFor<Settings>;
  /** The name and JSON Schema of the one value that `structured` asks for. */
  field?(settings: Settings): [name: string, schema: object];
  /** The values that an answer may have, for finding them among its tokens. */
  possible?(settings: Settings): Expected;
  /** Item columns that the tables carry, where the items have them. */
  carried?: string[];
  rating?: Rating<Settings>;
  /** Absent where the kind has no criteria. Without a `form`, the prompt or the answers decide it. */
  criteria?: Pick<Criteria<Settings>, "each"> & Partial<Criteria<Settings>>;
  /** The spread of the answers so far, in a few words. */
  glance?(cells: Value[][]): string | null;
  /** How many more samples a cell needs for certain, given its values so far. Default: as many as make `runs`. */
  needs?(values: (Value | undefined)[], runs: number): number;
  /** Adds what takes further calls or the user's own code: a judge, checks, embeddings. */
  enrich?(evidence: Evidence<Settings>, tools: Workbench): Promise<void>;
  /** Whether `enrich` uses the log. */
  logs?: boolean;
  /** The models that `enrich` calls, which a budget in dollars must be able to price. */
  helpers?: Model[];
  /** The most calls that they get for one answer to this item. */
  helperCalls?(item: string): number;
}

export interface Workbench {
  session: Session;
  items: Map<string, Item>;
  /** The experiment's key in the log, and its take. */
  experiment: string;
  take: string;
  /** Adds a second model's samples to the experiment's counts. `open` if some are still to be drawn. */
  count(calls: Calls, open: boolean): void;
}

/** The options that say how the samples are analysed. The log holds them, so that `history` analyses alike. */
export type AnalysisOptions = Pick<SharedOptions, "against" | "by" | "cluster" | "keep"> & { raters?: string[] };

/** The item and answer columns that the tables carry. */
export const keptColumns = ({ by, cluster, keep = [] }: AnalysisOptions): string[] =>
  distinct([by, cluster, ...keep]).map(fold);

/** The design's reader, with the author's `read` in front if there is one. */
export function readerOf<Settings>(
  { settings, reader }: Design<Settings>,
  { read }: Pick<SharedOptions, "read">,
  { criteria, items, ways = [] }: { criteria?: Criteria<Settings>; items: readonly Item[]; ways?: readonly Way[] },
): PlaceReader {
  const byId = read ? new Map(items.map((item) => [item.id, item])) : undefined;
  function itemAt({ item: id, order, criterion }: Where): Item {
    const item = byId!.get(id)!;
    const way = ways.find(({ place }) => place.order === order && (place.criterion ?? criterion) === criterion);
    return way ? { ...item, fields: filledFields(item.fields, way) } : item;
  }
  return placeReader({ settings, criteria }, reader, read ? { read, itemAt } : undefined);
}

/** The design's criteria, in the form that the conditions ask for them. */
export function criteriaUnder<Settings>(
  { criteria }: Design<Settings>,
  conditions: readonly Pick<Condition, "messages">[],
): Criteria<Settings> | undefined {
  if (!criteria?.each.length) return undefined;
  const asked = askedForm(conditions);
  return { each: criteria.each, form: asked === "apart" ? asked : (criteria.form ?? asked) };
}

/** The schema that `structured` asks the server to enforce on the answer to these messages, on any criterion or the one `asked`. */
export function answerSchema<Settings>(design: Design<Settings>, messages: Message[], asked?: string) {
  const { field, settings, schemaFor } = design;
  if (!field) return schemaFor?.(messages);
  const criteria = criteriaUnder(design, [{ messages }]);
  const fields = (criteria?.each.filter(({ name }) => name === (asked ?? name)) ?? [undefined]).map((one) =>
    field(settingsOf(settings, one)),
  );
  const names = criteria?.each.map(({ name }) => name) ?? [];
  if (criteria?.form === "set")
    return strictObject({ labels: { type: "array", items: { type: "string", enum: names } } });
  if (criteria?.form === "together")
    return strictObject(Object.fromEntries(names.map((name, i) => [name, fields[i]![1]])));
  const schemas = [...new Map(fields.map(([, schema]) => [hash(schema), schema])).values()];
  return strictObject({ [fields[0]![0]]: schemas.length > 1 ? { anyOf: schemas } : schemas[0] });
}
