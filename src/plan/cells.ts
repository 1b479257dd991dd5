import { distinct, memoise } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { hash } from "../base/hash.js";
import type { PlannedCondition } from "./conditions.js";
import { rubricText } from "./rubric.js";
import { suggest } from "./suggest.js";
import { fieldsOf, render } from "./template.js";
import type { Condition, Item, Message, PlannedCell, Request } from "./types.js";

/** The item fields that the conditions' templates use. */
export function itemFields(conditions: readonly Pick<Condition, "messages">[]): string[] {
  const templates = conditions.flatMap(({ messages }) => messages.map(({ content }) => content));
  return fieldsOf(...templates).filter((field) => field !== "rubric");
}

/** Refuses a template field that some item lacks. */
export function checkFields({ condition, pathOf }: PlannedCondition, items: readonly Item[]): void {
  for (const message of condition.messages) {
    for (const field of itemFields([{ messages: [message] }])) {
      const lacking = items.find(({ fields }) => fields.get(field) === undefined);
      if (!lacking) continue;
      const columns = distinct(items.flatMap(({ fields }) => [...fields.keys()]));
      const problem = columns.includes(field)
        ? `uses {{${field}}}, which item "${lacking.id}" lacks.`
        : `uses {{${field}}}, which the items lack. ${suggest(field, columns) || "Give `items` with that column."}`;
      throw new InputError(problem, pathOf(message.role === "system" ? "system" : "prompt"));
    }
  }
}

export function renderMessages(condition: Pick<Condition, "messages" | "rubric">, fields: Item["fields"]): Message[] {
  const lookUp = (field: string) =>
    field === "rubric" ? (condition.rubric ? rubricText(condition.rubric) : fields.get(field)) : fields.get(field);
  return condition.messages.map(({ role, content }) => ({ role, content: render(content, lookUp) }));
}

/** Every item under every condition, item by item. */
export function planCells(
  items: readonly Item[],
  conditions: readonly Pick<PlannedCondition, "condition" | "model">[],
): PlannedCell[] {
  const seen = new Map<string, number>();
  return items.flatMap((item) =>
    conditions.map(({ condition, model }) => {
      const messages = renderMessages(condition, item.fields);
      const promptHash = hash(messages);
      const { endpoint, name, version } = condition.model;
      const withSeed = memoise((seed: number | undefined): Request => {
        const params = seed === undefined ? condition.params : { ...condition.params, seed };
        const id = hash([endpoint, name, version ?? null, promptHash, params]);
        return { id, endpoint, model: name, version, messages, params };
      });
      const request = (rep: number) =>
        withSeed(condition.seedPerRep === undefined ? undefined : condition.seedPerRep + rep);

      const series = JSON.stringify([request(0).id, condition.take, condition.concurrency]);
      const ordinal = seen.get(series) ?? 0;
      seen.set(series, ordinal + 1);
      return { item, condition, model, promptHash, ordinal, request };
    }),
  );
}
