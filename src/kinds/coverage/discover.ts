import type * as z from "zod";
import { distinct, groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { requireModule } from "../../base/package.js";
import { clip, escapePattern, fold } from "../../base/text.js";
import { entriesIn, type Proposal, prepareProposal, proposalOptions } from "../../collect/proposal.js";
import type { Context } from "../../collect/types.js";
import type { Evidence, Sample } from "../../evidence/types.js";
import { strictObject } from "../../plan/json-schema.js";
import { positiveInt } from "../../plan/option-parts.js";
import { seededRandom, shuffled } from "../../stats/index.js";
import { passagesOf } from "./match.js";

export const discoverOptions = proposalOptions.extend({
  most: positiveInt.optional().describe("The most issues to ask for, for each item. Default 8."),
});

const PROMPT = `Below are passages from several reviews of the same thing.

{{passages}}

List the distinct issues that these passages raise, at most {{most}}, the commonest first. For each, give a short id, a one-sentence description, and two or three keywords that a passage about it would contain.

Reply with JSON only: {"issues": [{"id": "...", "description": "...", "keywords": ["...", "..."]}]}`;

const text = { type: "string" };
const SCHEMA = strictObject({
  issues: {
    type: "array",
    items: strictObject({ id: text, description: text, keywords: { type: "array", items: text } }),
  },
});

/** Characters of passages in one prompt: a seeded sample, small enough for a small model's context. */
const PASSAGE_TEXT = 6000;

/** One call for each item, which asks for a catalogue of what its answers raise. */
export function prepareDiscovery(
  answers: Evidence,
  { most = 8, ...options }: z.output<typeof discoverOptions>,
  context: Context,
): Proposal {
  const byItem = new Map(answers.items.map(({ id }) => [id, [] as string[]]));
  for (const { item, status, text } of answers.samples)
    if (status === "ok" && text) byItem.get(item)!.push(...passagesOf(text));

  const items = [...byItem].flatMap(([id, passages]) => {
    let room = PASSAGE_TEXT;
    const lines = shuffled(distinct(passages), seededRandom(id)).map((passage) => `- ${clip(passage, 400)}`);
    const kept = lines.filter(({ length }) => {
      room -= length;
      return room > 0;
    });
    return kept.length > 0 ? { id, most, passages: kept.join("\n") } : [];
  });
  if (items.length === 0) throw new InputError("there are no readable answers to find issues in.");
  const task = { role: "discover", prompt: PROMPT, schema: SCHEMA, items };
  return {
    collect: prepareProposal(answers, task, options, context),
    toYaml: (samples) => catalogueYaml(samples, most),
  };
}

/** The proposals as YAML that `issues` accepts. */
function catalogueYaml(samples: Sample[], most: number): string {
  const unread: string[] = [];
  const catalogue = samples.flatMap(({ item, text }) => {
    const ids = new Set<string>();
    const issues = entriesIn(text, "issues").flatMap(({ id, description, keywords }, i) => {
      if (typeof description !== "string") return [];
      const words = (Array.isArray(keywords) ? keywords : []).map(String).filter((word) => word.trim());
      // A small model numbers its issues, or copies the example's dots.
      const named = typeof id === "string" && /^\p{L}[\p{L}\s_-]*$/u.test(id) ? id : (words[0] ?? description);
      const name = fold(clip(named, 40)).replaceAll("_", "-");
      const unique = ids.has(name) ? `${name}-${i + 1}` : name;
      ids.add(unique);
      return {
        id: unique,
        description,
        patterns: (words.length > 0 ? words : [description]).map(escapePattern),
        items: [item],
      };
    });
    if (issues.length === 0)
      unread.push(
        `# No catalogue could be read for ${JSON.stringify(item)}. Try structured: true, or a stronger model.\n`,
      );
    // A small model repeats itself, and does not stop where it was asked to.
    const unlike = groupBy(issues, ({ description }) => fold(description));
    return Array.from(unlike.values(), ([first]) => first!).slice(0, most);
  });
  const yaml = (requireModule("yaml") as typeof import("yaml")).stringify(catalogue);
  return `# Proposed by a model. Merge what is the same, and check each pattern against the passages that it matches.\n${unread.join("")}${yaml}`;
}
