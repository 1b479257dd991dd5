import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { whole } from "../base/text.js";

// Rows are counted before they are built, since building two million takes seconds and a gigabyte.

export function checkRowCount(rows: number, noun = "rows"): void {
  if (rows > LIMITS.samples) throw new InputError(`holds more than ${whole(LIMITS.samples)} ${noun}. Split it.`);
}

/** Whether `text` has enough of the mark that separates rows to be worth counting with care. */
export function mayBeTooLong(text: string | Buffer, separator: string): boolean {
  let at = -1;
  for (let found = 0; found < LIMITS.samples; found++) {
    at = text.indexOf(separator, at + 1);
    if (at < 0) return false;
  }
  return true;
}

/** For a format of lines, where each match of `row` is one, but for the first `headers`. */
export function checkLineCount(text: string, row: RegExp, headers = 0): void {
  if (!mayBeTooLong(text, "\n")) return;
  for (let rows = 1; row.test(text); rows++) checkRowCount(rows - headers);
}
