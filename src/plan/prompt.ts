import { resolve } from "node:path";
import { distinct } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { readText } from "../base/files.js";
import type { PlannedCondition } from "./conditions.js";
import type { Asking } from "./options.js";
import { rubricText } from "./rubric.js";
import { suggest } from "./suggest.js";
import { fieldsOf, render } from "./template.js";
import type { Condition, Item, Message } from "./types.js";

/** A template that is nothing but the name of a text file stands for what the file holds. */
export function fromFile<T>(template: T, dir: string): T | string {
  return typeof template === "string" && /^[^\s{}]+\.(txt|md)$/i.test(template)
    ? readText(resolve(dir, template)).trim()
    : template;
}

export function toMessages(prompt: Asking["prompt"], system: Asking["system"]): Message[] {
  if (prompt === undefined)
    throw new InputError("is missing. Give a prompt, or `answers` recorded elsewhere.", ["prompt"]);
  const messages: Message[] = typeof prompt === "string" ? [{ role: "user", content: prompt }] : prompt;
  return system ? [{ role: "system", content: system }, ...messages] : messages;
}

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
