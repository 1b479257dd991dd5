import { sum } from "d3-array";
import { distinct, groupBy } from "../base/collections.js";
import { hash } from "../base/hash.js";
import { count, list, quote, quoteId } from "../base/text.js";
import { question } from "../evidence/question.js";
import { itemFields } from "../plan/prompt.js";
import type { Condition, Definition, Item } from "../plan/types.js";
import type { Survey } from "../sampling/reuse.js";

/** Warnings about a plan that may be meant as it is, but is more often a slip. `replayed` is given offline. */
export function planNotices(conditions: Condition[], items: Item[], replayed?: Definition): string[] {
  return [...twins(conditions), ...blanks(conditions, items), ...otherModel(conditions, replayed)];
}

function twins(conditions: Condition[]): string[] {
  const asked = conditions.map((each) => hash([question(each), each.model.version, each.take, each.concurrency]));
  return conditions.flatMap(({ name, perturbation }, i) => {
    const first = asked.indexOf(asked[i]!);
    return first < i && !perturbation
      ? `${quote(name)} asks exactly what ${quote(conditions[first]!.name)} asks, so any difference between them is noise.`
      : [];
  });
}

function blanks(conditions: Condition[], items: Item[]): string[] {
  const used = itemFields(conditions);
  const isBlank = ({ fields }: Item) => used.every((field) => String(fields.get(field) ?? "").trim() === "");
  const ids = used.length > 0 ? items.filter(isBlank).map(({ id }) => quoteId(id)) : [];
  return ids.length > 0 ? [`The prompt gets no text from ${count(ids.length, "item")}: ${list(ids)}.`] : [];
}

function otherModel(conditions: Condition[], replayed: Definition | undefined): string[] {
  const names = (some: Condition[]) => distinct(some.map(({ model }) => quote(model.name)));
  const others = names(replayed?.conditions ?? []).filter((name) => !names(conditions).includes(name));
  if (others.length === 0) return [];
  return [
    `These answers are from ${list(names(conditions))}, but the latest run in the log asked ${list(others)}. Set \`model\` to that to use it.`,
  ];
}

/** Conditions on concurrency that are being topped up with too few calls to reach their level. */
export function topUpNotices(surveys: readonly Survey[]): string[] {
  return [...groupBy(surveys, ({ cell }) => cell.condition)].flatMap(([{ name, concurrency = 0 }, some]) => {
    const missing = sum(some, (survey) => survey.missing.length);
    const partly = missing > 0 && missing < sum(some, ({ samples }) => samples.length);
    return partly && missing < concurrency
      ? `${quote(name)} lacks only ${count(missing, "sample")}, too few to keep ${concurrency} calls in flight. Use \`fresh\` to draw all at that level.`
      : [];
  });
}
