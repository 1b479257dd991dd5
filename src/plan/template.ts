import { distinct } from "../base/collections.js";
import { fold } from "../base/text.js";
import type { Message } from "./types.js";

const NAME = String.raw`[\p{L}\p{M}\p{N}_ .-]{1,200}`;

/**
 * `{{field}}`, or the escapes `\{{` and `\{name}` for literal braces. Braces around anything but a name, as in JSON,
 * are plain text.
 */
const SLOT = new RegExp(String.raw`\\(\{\{|\{${NAME}\})|\{\{(${NAME})\}\}`, "gu");

/** Slots as other tools write them: `{field}`, `{{field | upper}}`, `{{field[0]}}`. LaTeX's `\boxed{answer}` is none. */
const FOREIGN_SLOT = new RegExp(
  String.raw`\{(?<!\\[A-Za-z]{1,20}\{)(${NAME})\}|\{\{(${NAME})[|[(][^{}\n]{0,200}\}\}`,
  "gu",
);

/** The folded names of the fields that the templates use. */
export function fieldsOf(...templates: string[]): string[] {
  return distinct(
    templates.flatMap((template) => [...template.matchAll(SLOT)].map(([, , name]) => name && fold(name))),
  );
}

/** What looks like a slot, and would be sent as it is written. */
export function foreignSlots(template: string): { written: string; field: string }[] {
  const rest = template.replace(SLOT, "\n");
  return [...rest.matchAll(FOREIGN_SLOT)].map(([written, single, double]) => ({
    written,
    field: fold(single ?? double!),
  }));
}

/** Fills a template in one pass, so that braces inside a value stay text. */
export function render(template: string, lookUp: (field: string) => unknown): string {
  return template.replace(SLOT, (_, escaped: string | undefined, name: string) => {
    if (escaped) return escaped;
    const value = lookUp(fold(name)) ?? "";
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  });
}

const NEEDS_ESCAPE = new RegExp(String.raw`\{\{|(?<=\\)\{${NAME}\}`, "gu");

/** The template that renders as exactly `text`. */
export const literal = (text: string): string => text.replace(NEEDS_ESCAPE, "\\$&");

/** One message goes as it is; a conversation goes with its roles. */
export function transcript(messages: readonly Message[]): string {
  return messages.length === 1
    ? messages[0]!.content
    : messages.map(({ role, content }) => `${role}: ${content}`).join("\n\n");
}
