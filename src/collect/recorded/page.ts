import { InputError } from "../../base/errors.js";
import { readText } from "../../base/files.js";
import { fold, list } from "../../base/text.js";
import { isPacked, unpack } from "../../evidence/packing.js";
import type { Evidence, Truth } from "../../evidence/types.js";
import { readPayloads } from "../../report/payload.js";

/** The experiment of that name in a page that llm-retest published, or else its only one of that kind. */
export function publishedIn(file: string, { kind, name }: { kind: string; name?: string }): Evidence {
  const all = readPayloads(readText(file)).flatMap(({ source }) => (isPacked(source) ? source : []));
  const candidates = [all.filter((e) => e.name === name), all.filter((e) => e.kind === kind), all].find(
    ({ length }) => length > 0,
  );
  if (!candidates) throw new InputError(`${file} holds no samples.`);
  if (candidates.length > 1) {
    throw new InputError(
      `${file} holds several experiments. Choose with \`name\`: ${list(
        all.map((e) => e.name),
        20,
        "or",
      )}.`,
    );
  }
  const evidence = unpack(candidates[0]!);
  if (evidence.textLeftOut)
    throw new InputError(`${file} was published without its text, so it holds no answers to read.`);
  return evidence;
}

/** Its samples, each with what the page knows of its item, under the names that a file would use. */
export function rowsOf({ samples, items, raters = [], criteria }: Evidence): object[] {
  const columnsOf = ({ gold, ratings = [] }: Truth, prefix: string) => [
    [`${prefix}gold`, gold],
    ...ratings.map((rating, i) => [fold(prefix + raters[i]), rating]),
  ];
  const described = new Map(
    items.map((item) => {
      const truths = item.criteria?.flatMap((truth, i) => columnsOf(truth, `${fold(criteria!.each[i]!.name)}_`));
      return [item.id, { ...item.columns, ...Object.fromEntries(truths ?? columnsOf(item, "")) }];
    }),
  );
  return samples.map((sample) => ({ ...described.get(sample.item), ...sample }));
}
