import type { Repeating } from "../../analysis/types.js";
import { distinct, obtain } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { hash } from "../../base/hash.js";
import type { CoverageSettings } from "./tables.js";

/** The settings of several results as those of their comparison. */
export const combine: Repeating<CoverageSettings>["combine"] = (parts, items) => {
  const issuesOf = new Map<string, CoverageSettings["issues"]>();
  for (const { items, settings } of parts.map(({ evidence }) => evidence)) {
    items.forEach(({ id }, i) => {
      const own = settings.itemIssues[i]!.map((place) => settings.issues[place]!);
      if (hash(obtain(issuesOf, id, () => own)) !== hash(own))
        throw new InputError(`the results have different catalogues for item "${id}". Run them with the same one.`);
    });
  }
  const issues = distinct([...issuesOf.values()].flat());
  const places = new Map(issues.map((issue, i) => [issue, i]));
  const moved = <K extends "matches" | "undecided" | "unmatched">(key: K) =>
    parts.flatMap(({ evidence, places }) =>
      evidence.settings[key].flatMap(([sample, ...rest]) =>
        places.has(sample) ? [[places.get(sample), ...rest]] : [],
      ),
    ) as CoverageSettings[K];
  return {
    ...parts.at(-1)!.evidence.settings,
    issues,
    itemIssues: items.map(({ id }) => issuesOf.get(id)!.map((issue) => places.get(issue)!)),
    matches: moved("matches"),
    undecided: moved("undecided"),
    unmatched: moved("unmatched"),
  };
};
