import { zip } from "d3-array";
import * as z from "zod";
import { cellsOf } from "../analysis/cells.js";
import { byCriterion } from "../analysis/criteria.js";
import { latestVersion } from "../analysis/versions/edits.js";
import { troublePanels } from "../analysis/versions/next-edit.js";
import type { Trouble } from "../analysis/versions/troubles.js";
import { troublesOf } from "../analysis/versions/troubles.js";
import { distinct } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { clipMiddle, fold } from "../base/text.js";
import type { Proposal } from "../collect/proposal.js";
import { entriesIn, prepareProposal, proposalOptions } from "../collect/proposal.js";
import type { Context } from "../collect/types.js";
import type { ConditionFacts, Evidence } from "../evidence/types.js";
import { strictObject } from "../plan/json-schema.js";
import { partsOf, revisionYaml } from "../plan/revision.js";
import { rubricText } from "../plan/rubric.js";
import { suggest } from "../plan/suggest.js";
import { transcript } from "../plan/template.js";
import { kindNamed } from "./kinds.js";

export const suggestOptions = proposalOptions.extend({
  condition: z.string().optional().describe("The condition or version to revise. Default: the last with a rubric."),
  criterion: z.string().optional().describe("The criterion whose rubric to revise, where there are several."),
});

const PROMPT = `A judge was given this task:

{{task}}

Its rubric is:

{{current}}

The judge was asked about each item several times. On these items it wavered, or was wrong:

{{troubles}}

Revise the rubric so that the judge would give each such item one answer, and the gold one where that is shown. Write rules that hold for other items too, and do not quote these. Change only what needs it.

The parts that you can rewrite are: {{parts}}. For each change, name the part, give the reason in one sentence, and write the part's whole new text.

Reply with JSON only: {"changes": [{"part": "...", "reason": "...", "text": "..."}]}`;

/** Characters of the task and of the items in the prompt, few enough for a small model's context. */
const ROOM = { task: 1500, troubles: 6000 };
const MOST_ITEMS = 8;

/** One call, which shows a model the items that a condition has trouble with and asks for changes to its rubric. */
export function prepareSuggestion(
  whole: Evidence,
  { condition: name, criterion, ...options }: z.output<typeof suggestOptions>,
  context: Context,
): Proposal {
  const kind = kindNamed(whole.kind)!;
  if (!kind.repeating) throw new InputError("a load sweep has no rubric to revise.");
  if (whole.versions?.unseen)
    throw new InputError("this result is on held-out items, which no rubric may be written for. Pass the comparison.");
  const evidence = onCriterion(whole, criterion);
  const condition = conditionToRevise(evidence, name);
  const cells = cellsOf(evidence).filter((cell) => cell.condition === condition.name);
  const { tables } = kind.analyse({ ...evidence, conditions: [condition] }, cells, {});
  const troubles = describe(troublesOf(evidence, kind.repeating, cells, tables));
  if (!troubles)
    throw new InputError(`no item is unstable or steadily wrong under "${condition.name}", so nothing needs revising.`);

  const rubric = condition.rubric ?? { bands: [] };
  const parts = partsOf(rubric);
  const item = {
    id: condition.name,
    task: clipMiddle(transcript(condition.messages ?? []), ROOM.task) || "(not recorded)",
    current: rubricText(rubric) || "(none yet)",
    troubles,
    parts: parts.map((part) => JSON.stringify(part)).join(", "),
  };
  const text = { type: "string" };
  const change = strictObject({ part: { ...text, enum: parts }, reason: text, text });
  const schema = strictObject({ changes: { type: "array", items: change } });
  return {
    collect: prepareProposal(whole, { role: "suggest", prompt: PROMPT, schema, items: [item] }, options, context),
    toYaml([reply]) {
      const changes = entriesIn(reply?.text ?? null, "changes");
      const yaml = revisionYaml(rubric, changes);
      if (yaml) return yaml;
      const answer = reply?.text ? `It said: ${clipMiddle(reply.text, 200)}` : (reply?.error ?? "It gave no answer.");
      throw new InputError(
        `the model proposed no change that could be read. ${answer}\nTry \`structured: true\`, \`fresh: true\` or a stronger model.`,
      );
    },
  };
}

function onCriterion(evidence: Evidence, name: string | undefined): Evidence {
  const each = byCriterion(evidence);
  const found = each.find(([own]) => (name === undefined ? each.length === 1 : own && fold(own) === fold(name)));
  if (found) return found[1];
  const hint = suggest(name ?? "", distinct(each.map(([own]) => own))) || "This result has no criteria.";
  throw new InputError(`must say whose rubric to revise. ${hint}`, ["criterion"]);
}

function conditionToRevise(evidence: Evidence, given: string | undefined): ConditionFacts {
  const conditions = evidence.conditions.filter(({ perturbation }) => !perturbation);
  const last = conditions.findLast(({ rubric }) => rubric) ?? conditions.at(-1)!;
  const name = given ?? (evidence.versions ? latestVersion(evidence) : last.name);
  const found = conditions.find((condition) => condition.name === name);
  const names = conditions.map((condition) => condition.name);
  if (!found) throw new InputError(`there is no "${name}". ${suggest(name, names)}`, ["condition"]);
  return found;
}

/** The worst items of both sorts in turn, as many as there is room for. */
function describe({ unstable, wrong }: { unstable: Trouble[]; wrong: Trouble[] }): string {
  const worst = distinct([...zip(unstable, wrong).flat(), ...unstable, ...wrong]).slice(0, MOST_ITEMS);
  const described = worst.map((trouble) =>
    troublePanels(trouble)
      .map(({ label, text }) => `${label}: ${text.replaceAll("\n", " | ")}`)
      .join("\n"),
  );
  let room = ROOM.troubles;
  return described
    .filter(({ length }, i) => {
      room -= length;
      return i === 0 || room > 0;
    })
    .join("\n\n");
}
