import { resolve } from "node:path";
import * as z from "zod";
import { firstDuplicate, isRecord } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { pattern, statelessFlags, word } from "../../plan/option-parts.js";
import { suggest } from "../../plan/suggest.js";
import type { Item } from "../../plan/types.js";
import { validate } from "../../plan/validate.js";
import { fromYaml } from "../../plan/yaml.js";

const issueObject = z.strictObject({
  id: word,
  description: z.string().optional(),
  patterns: z
    .union([pattern.transform((one) => [one]), z.array(pattern)])
    .optional()
    .describe("Regular expressions, tried on each passage. Text ignores letter case."),
  items: z.array(word).optional().describe("The items that have this issue. Default: all."),
});

const issueList = z.array(z.union([z.string().min(1), issueObject]));

export const catalogueOption = z.union([issueList, z.record(z.string(), issueList)]);

export interface Issue {
  id: string;
  description: string;
  patterns: RegExp[];
}

type Entry = z.output<typeof issueList>[number];
type Written = z.output<typeof catalogueOption>;

/** Each item's issues. */
export type Catalogue = Map<string, Issue[]>;

/** Plain text is a description, and its own id. */
function toIssue(entry: Entry): Issue & { items?: string[] } {
  const {
    id,
    description = id,
    patterns = [],
    items,
  }: Exclude<Entry, string> = typeof entry === "string" ? { id: entry } : entry;
  const compile = (source: string | RegExp) =>
    typeof source === "string" ? new RegExp(source, "i") : new RegExp(source, statelessFlags(source));
  return { id, description, patterns: patterns.map(compile), items };
}

/**
 * The catalogue from a list, a map from item to list, or a file of either. With none of those it comes from each item's
 * `issues` column or, if `useGold`, from a `gold` that is a list.
 */
export function loadCatalogue(
  option: string | Written | undefined,
  dir: string,
  items: readonly Item[],
  { useGold, subset }: { useGold: boolean; subset: boolean },
): Catalogue {
  const build = (written: Written) => assign(written, items, subset);
  if (typeof option === "string") {
    const unwrapped = (data: unknown) => (isRecord(data) && Object.keys(data).join() === "issues" ? data.issues : data);
    return fromYaml(resolve(dir, option), (data) => build(validate(catalogueOption, unwrapped(data))));
  }
  const own = (item: Item) => item.fields.get("issues") ?? (useGold && Array.isArray(item.gold) ? item.gold : []);
  return option
    ? build(option)
    : new Map(items.map((item) => [item.id, unique(validate(issueList, own(item)).map(toIssue))]));
}

function assign(written: Written, items: readonly Item[], subset: boolean): Catalogue {
  const issues = Array.isArray(written)
    ? written.map(toIssue)
    : Object.entries(written).flatMap(([item, entries]) =>
        entries.map((entry) => ({ ...toIssue(entry), items: [item] })),
      );
  const catalogue: Catalogue = new Map(items.map(({ id }) => [id, []]));
  for (const { items: ids = [...catalogue.keys()], ...issue } of issues) {
    for (const id of ids) {
      if (catalogue.has(id)) catalogue.get(id)!.push(issue);
      else if (!subset)
        throw new InputError(
          `the issue "${issue.id}" is for an item "${id}", and there is none. ${suggest(id, [...catalogue.keys()])}`,
        );
    }
  }
  for (const some of catalogue.values()) unique(some);
  return catalogue;
}

function unique(issues: Issue[]): Issue[] {
  const twice = firstDuplicate(issues.map(({ id }) => id));
  if (twice !== undefined) throw new InputError(`two issues of one item have the id "${twice}". Give each its own.`);
  return issues;
}
