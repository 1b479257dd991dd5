import { basename, extname } from "node:path";
import { countIf } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { kindNamed } from "../run/kinds.js";
import { backingOf } from "../run/result.js";
import type { AnyResult } from "../run/result-types.js";
import { prepare } from "../run/run.js";
import { deliver, type Outputs, printResult, speaker } from "./outcome.js";

export interface AnswersFlags {
  scale?: number[];
  labels?: string[];
  columns?: unknown;
  items?: string;
  raters?: string[];
  sheet?: string;
  customId?: string;
}

/** Whether `report` was given answers, and not a study, a notebook or load results. */
export function holdsAnswers(file: string, { scale, labels, columns, items, raters, sheet, customId }: AnswersFlags) {
  const own =
    /\.(?:ya?ml|ipynb)$/i.test(file) || (/\.json$/i.test(file) && /"(?:experiments|tables)"\s*:/.test(readText(file)));
  return !own || [scale, labels, columns, items, raters, sheet, customId].some(Boolean);
}

/** A report on a file of answers, with no study. */
export async function reportAnswers(file: string, flags: AnswersFlags, outputs: Outputs): Promise<number> {
  const { scale, labels, columns, items, raters, sheet, customId } = flags;
  const name = basename(file, extname(file));
  async function analyse(kind: string, own: object = {}): Promise<AnyResult> {
    const options = {
      answers: { file, columns, sheet, customId },
      items,
      log: false,
      ...(raters && { raters }),
      ...own,
    };
    try {
      return await prepare(kindNamed(kind)!, options, { dir: process.cwd(), unnamed: { name, key: name } })();
    } catch (error) {
      throw error instanceof InputError ? new InputError(withFlags(error.message)) : error;
    }
  }

  let result = await (scale ? analyse("score", { scale }) : analyse("votes", { labels }));
  if (!scale && !labels) {
    const { samples } = backingOf(result).evidence;
    const isProse =
      countIf(samples, ({ status }) => status === "unparsed") > countIf(samples, ({ status }) => status === "ok");
    if (isProse) result = await analyse("repeat");
    const how = isProse ? "The answers are compared as whole texts" : "Each distinct answer counts as a label";
    speaker(outputs)(`${how}. To read scores or set labels, add --scale 1,5 or --labels a,b.\n`);
  }
  printResult(result, outputs);
  return deliver({ title: name, results: [result] }, outputs);
}

/** An error's advice, in the words of the command line. */
const withFlags = (message: string): string =>
  message
    .replace(
      /^ {2}(columns|customId): "?(.*?)"?$/gm,
      (_, option, value) => `  ${flagOf(option)} '${value.replaceAll("'", "'\\''")}'`,
    )
    .replace(/(?:answers: )?\{ file, (\w+) \}|`(columns)`/g, (_, option, alone) => flagOf(option ?? alone));

const flagOf = (option: string) => `--${option.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
