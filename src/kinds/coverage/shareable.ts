import type { Shareable } from "../../evidence/shareable.js";
import { aliases, isName, shareableModel, shareableParams } from "../../evidence/shareable.js";
import type { Evidence } from "../../evidence/types.js";
import type { CoverageSettings } from "./tables.js";
import { NO_ISSUE } from "./tables.js";

/** An issue that was given as a sentence is its own id, so it gives way to a number. */
export function shareable({ settings }: Evidence<CoverageSettings>): Shareable<CoverageSettings> {
  const { method, judge, issues, itemIssues, matches, undecided, unmatched } = settings;
  const alias = aliases("issue ");
  const named = new Set(
    issues
      .filter(({ id, description, patterns }) => isName(id) && (id !== description || patterns.length > 0))
      .map(({ id }) => id),
  );
  const idOf = (id: string) => (named.has(id) ? id : alias(id));
  const setAlias = aliases();
  return {
    settings: {
      method,
      judge: judge && { model: shareableModel(judge.model), params: shareableParams(judge.params), votes: judge.votes },
      issues: issues.map(({ id }) => ({ id: idOf(id), description: "", patterns: [] })),
      itemIssues,
      matches: matches.map(([sample, issue]) => [sample, idOf(issue), null]),
      undecided: undecided.map(([sample, issue]) => [sample, idOf(issue)]),
      unmatched: unmatched.map(([sample]) => [sample, null]),
    },
    value: () => null,
    columns: ({ value, chars = null }) => ({
      value: value === null || value === NO_ISSUE ? value : setAlias(value),
      chars,
    }),
  };
}
