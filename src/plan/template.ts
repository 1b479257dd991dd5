import { distinct } from "../base/collections.js";
import { fold } from "../base/text.js";
import type { Message } from "./types.js";

/** `{{field}}`, or `\{{` for literal braces. Braces around anything but a name, as in JSON, are plain text. */
const SLOT = /\\\{\{|\{\{([\p{L}\p{M}\p{N}_ .-]{1,200})\}\}/gu;

/** The folded names of the fields that the templates use. */
export function fieldsOf(...templates: string[]): string[] {
  return distinct(templates.flatMap((template) => [...template.matchAll(SLOT)].map(([, name]) => name && fold(name))));
}

/** Fills a template in one pass, so that braces inside a value stay text. */
export function render(template: string, lookUp: (field: string) => unknown): string {
  return template.replace(SLOT, (_, name: string | undefined) => {
    if (name === undefined) return "{{";
    const value = lookUp(fold(name)) ?? "";
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  });
}

/** The template that renders as exactly `text`. */
export const literal = (text: string): string => text.replaceAll("{{", "\\{{");

/** One message goes as it is; a conversation goes with its roles. */
export function transcript(messages: readonly Message[]): string {
  return messages.length === 1
    ? messages[0]!.content
    : messages.map(({ role, content }) => `${role}: ${content}`).join("\n\n");
}
