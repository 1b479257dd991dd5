import { fold } from "../base/text.js";

/** What pandas, R, Excel and databases write for no value. Case matters: "Na" is sodium, and "none" is an answer. */
const NO_VALUE =
  /^(?:|NA|N\/A|n\/a|<NA>|-?NaN|-?nan|NaT|NULL|null|None|\\N|#NA|#(?:N\/A|NULL!|VALUE!|REF!|DIV\/0!|NAME\?|NUM!))$/;

/** Whether a gold or a rating is no value at all. One of the declared `labels`, such as "None", is a value. */
export function isMissing(value: unknown, labels: readonly string[] = []): boolean {
  if (typeof value !== "string") return value === null || value === undefined || Number.isNaN(value);
  return NO_VALUE.test(value.trim()) && !labels.some((label) => fold(label) === fold(value));
}
