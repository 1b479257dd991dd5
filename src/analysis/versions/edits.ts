import { hash } from "../../base/hash.js";
import { requireModule } from "../../base/package.js";
import { question } from "../../evidence/question.js";
import type { ConditionFacts, Evidence, VersionStep } from "../../evidence/types.js";
import { rubricText } from "../../plan/rubric.js";
import { transcript } from "../../plan/template.js";
import type { Excerpt } from "../../report/types.js";
import { modelPhrase } from "../provenance.js";
import { called } from "../sentences.js";

// What was changed from one version to the next.

type VersionFacts = Omit<ConditionFacts, "format">;

/** Unchanged lines that are shown around a change. */
const CONTEXT_LINES = 2;

/** Equal for versions that ask the same, the rubrics of their criteria included. */
export function wording(version: VersionFacts): string {
  const { asks, rubrics, together } = version;
  return asks ?? (rubrics || together ? hash([question(version), rubrics, together]) : question(version));
}

/** Equal for versions that ask the same model on the same server. */
export const modelKey = ({ model }: VersionFacts): string => question({ name: "", model });

export const versionNamed = ({ conditions }: Evidence, name: string): ConditionFacts =>
  conditions.find((condition) => condition.name === name)!;

/** Each version with the one that it is tested against, the latest edit last. */
export function stepsOf({ versions, conditions: [first, ...others] }: Evidence): VersionStep[] {
  return versions!.steps ?? others.map(({ name }) => ({ baseline: first!.name, version: name }));
}

/** The name of the version that was run last. */
export const latestVersion = (evidence: Evidence): string =>
  stepsOf(evidence).at(-1)?.version ?? evidence.conditions[0]!.name;

/** The version that one must beat to win. */
export function rivalOf({ versions, conditions }: Evidence, name: string): string {
  return versions!.rivals?.[conditions.findIndex((each) => each.name === name)] ?? conditions[0]!.name;
}

function asText(version: ConditionFacts): string {
  const { model, params, messages, rubric = null, rubrics, together } = version;
  const filled = rubrics?.some(Boolean) ? rubrics.map(rubricText).join("\n\n") : rubricText(rubric);
  return [
    ...(model ? [`model: ${modelPhrase(version)} at ${model.endpoint}`, `params: ${JSON.stringify(params)}`, ""] : []),
    ...(together ? [`criteria: ${together.join(", ")}`] : []),
    messages ? transcript(messages).replaceAll("{{rubric}}", () => filled) : filled,
    "",
  ].join("\n");
}

/** The edit, line by line. */
export function editExcerpt(evidence: Evidence, { baseline, version }: VersionStep): Excerpt {
  const { structuredPatch } = requireModule("diff") as typeof import("diff");
  const [before, after] = [versionNamed(evidence, baseline), versionNamed(evidence, version)];
  const { hunks } = structuredPatch("", "", asText(before), asText(after), "", "", { context: CONTEXT_LINES });
  const text = hunks.map(({ lines }) => lines.map((line) => `${line[0]} ${line.slice(1)}`).join("\n")).join("\n  …\n");
  const hidden = evidence.textLeftOut && wording(before) !== wording(after);
  const panel =
    hunks.length > 0
      ? { label: `Lines removed (-) and added (+)${hidden ? ", without their wording" : ""}`, text, diff: true }
      : { label: "", text: hidden ? "The wording was edited, and is left out of this page." : "No edit is recorded." };
  return { title: `From ${called(evidence, baseline)} to ${called(evidence, version)}`, panels: [panel] };
}
