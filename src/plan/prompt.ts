import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { distinct, isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { fold } from "../base/text.js";
import type { PlannedCondition } from "./conditions.js";
import type { Asking } from "./options.js";
import { rubricText } from "./rubric.js";
import { suggest } from "./suggest.js";
import { fieldsOf, foreignSlots, render } from "./template.js";
import type { Condition, Item, Message } from "./types.js";

/** A name like these is a file's even where there is no such file, so that a wrong path is never sent as a prompt. */
const FILE_NAME = /^[^\s{}]+\.(txt|md|markdown|prompt|prompty|tmpl|tpl|template|j2|jinja2?|mustache|hbs)$/i;

/** A template, or a message, that is nothing but the name of a file stands for what the file holds. */
export function fromFile<T>(template: T, dir: string): T {
  if (Array.isArray(template))
    return template.map((message: Message) => ({ ...message, content: fromFile(message.content, dir) })) as T;
  if (typeof template !== "string") return template;
  const file = resolve(dir, template.trim());
  if (!FILE_NAME.test(template.trim()) && !(existsSync(file) && statSync(file).isFile())) return template;
  if (/\.(json|ya?ml)$/i.test(file))
    throw new InputError(`names ${file}, which holds data. Write its messages here, or its text in a .txt file.`);
  return readText(file).trim() as T;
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
      const columns = distinct(items.flatMap(({ fields }) => [...fields].flatMap(pathsIn)));
      const problem = columns.includes(field)
        ? `uses {{${field}}}, which item "${lacking.id}" lacks.`
        : `uses {{${field}}}, which the items lack. ${suggest(field, columns) || "Give `items` with that column."}`;
      throw new InputError(problem, pathOf(message.role === "system" ? "system" : "prompt"));
    }
  }
}

/** A column's name, and the paths one step into it. */
const pathsIn = ([name, value]: [string, unknown]) => [
  name,
  ...(isRecord(value) ? Object.keys(value).map((key) => `${name}.${fold(key)}`) : []),
];

/**
 * Refuses a column's name in braces that no template fills, such as `{answer}`. Filling it could hand the model the
 * gold, where the braces only show the form of a reply. For calls to come: recorded ones stand as they were sent.
 */
export function checkBraces({ condition, pathOf }: PlannedCondition, items: readonly Item[]): void {
  if (condition.ownTake === "past") return;
  const used = itemFields([condition]);
  for (const { role, content } of condition.messages) {
    for (const { written, field } of foreignSlots(content)) {
      if (used.includes(field) && !written.startsWith("{{")) continue;
      if (!items.some(({ fields }) => fields.has(field.split(".")[0]!) || fields.has(field))) continue;
      throw new InputError(
        `has ${written}, which would be sent as it is. Write {{${field}}} to fill in that column, or \\${written} to send the braces.`,
        pathOf(role === "system" ? "system" : "prompt"),
      );
    }
  }
}

export function renderMessages(condition: Pick<Condition, "messages" | "rubric">, fields: Item["fields"]): Message[] {
  const lookUp = (field: string) =>
    field === "rubric" ? (condition.rubric ? rubricText(condition.rubric) : fields.get(field)) : fields.get(field);
  return condition.messages.map(({ role, content }) => ({ role, content: render(content, lookUp) }));
}
