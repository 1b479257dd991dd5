import { distinct } from "../base/collections.js";
import { hash } from "../base/hash.js";
import { count, list, quote, quoteId } from "../base/text.js";
import { question } from "../evidence/question.js";
import { itemFields } from "../plan/prompt.js";
import type { Condition, Definition, Item } from "../plan/types.js";
import type { CallLog } from "../sampling/log.js";
import { stepOf, type Upload } from "../sampling/uploads.js";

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

/** Says what became of a paid batch whose samples the experiment no longer asks for. */
export function strayNotice(log: CallLog, upload: Upload): string {
  const what = `The batch ${stepOf(log, upload, "created")?.batch} (${count(upload.samples.length, "sample")}) was sent for an earlier version of this experiment`;
  return stepOf(log, upload, "collected")
    ? `${what}. Its answers are now in the log, for that version to reuse.`
    : `${what}, and is not collected yet. A later run logs its answers, unless you cancel it with the provider.`;
}
