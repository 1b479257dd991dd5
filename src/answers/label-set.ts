import { any, followedBy, pattern, precededBy } from "./context.js";
import { between, type Mention } from "./evidence.js";
import { ends, prose } from "./plain.js";
import { embeddedObjects, isNested, membersOf, records } from "./records.js";
import { CLOSE } from "./signs.js";
import { labelKey } from "./spelling.js";
import { negated, supposed } from "./stance.js";
import { stripThinking } from "./thinking.js";
import { answeredNo, answeredYes, labelMentions, labelsByKey, qualified } from "./words.js";

const LIST_NAMES = pattern`
  (?:labels?|categor(?:y|ies)|tags?|topics?|class(?:es|ification)?|codes?|themes?|answers?|verdict|results?|violations?|issues)`;
const LIST_KEY = new RegExp(`${LIST_NAMES}$`, "i");
const LIST_FIELD = new RegExp(
  pattern`(?:^|\n|\. )(?:#{1,6} |- )?(?:\w{1,12} )?${LIST_NAMES}:\s*([^\n]+(?:\n(?:[-*•]|\d{1,2}[.)]) [^\n]+){0,200})`,
  "gi",
);
const NONE = new RegExp(
  pattern`
    ^[-[("' ]{0,3}(?:none|nothing|neither|no ${LIST_NAMES}|なし|該当なし|없음|无)(?:[\])"'.,;:。\n]|$| (?:of|appl|match|fit|found|[-–—(]))
    |^\[ ?\]$|\b(?:none of (?:the|these)(?: \w{1,12}){0,2}|no ${LIST_NAMES}) (?:appl|match|fit)`,
  "i",
);
const YES = /^(?:true|yes|y|1|present)$/i;
const NO = /^(?:false|no|n|0|absent)$/i;

const refused = any(
  negated,
  precededBy(pattern`\[ \] |[❌✗✘☐] ?|\b(?:except|excluding|nor) `),
  answeredNo,
  followedBy(pattern`${CLOSE}(?: (?:is|are|was|does|do)(?: not|n't)\b| (?:is|are) absent|: (?:no(?! doubt)|not) )`),
);

/** Makes a reader that gives the labels an answer names, in their declared order, or null if it makes no choice. */
export function labelSetReader(labels: readonly string[]): (text: string) => string[] | null {
  const byKey = labelsByKey(labels);
  const mentionsIn = labelMentions(byKey);
  const labelOf = (text: string) => byKey.get(labelKey(text)) ?? byKey.get(labelKey(text.replace(/[_-]/g, " ")));

  /** An opening paragraph of nothing but labels is the answer, and the rest explains it. */
  function bareList(text: string): string | undefined {
    const [first = ""] = text.split("\n\n", 1);
    return first.split(/[,;\n]| and /).every((entry) => labelOf(entry.replace(/^ ?[-*•] /, ""))) ? first : undefined;
  }

  function fromProse(text: string): string[] | null {
    const list = Array.from(text.matchAll(LIST_FIELD)).at(-1)?.[1] ?? bareList(text) ?? text;
    if (NONE.test(list) && !labelOf("none")) return [];
    return named(mentionsIn(list));
  }

  function fromJson(json: unknown): string[] | null {
    if (!isNested(json)) return typeof json === "string" ? fromProse(prose(ends(json))) : null;
    if (Array.isArray(json)) return json.length === 0 ? [] : union(membersOf(json).map(([, entry]) => fromJson(entry)));
    const entries = membersOf(json);
    const flags = entries
      .filter(([key]) => labelOf(key))
      .map(([key, value]) => [labelOf(key)!, flagIn(value)] as const);
    if (flags.length > 0)
      return flags.some(([, on]) => on === undefined) ? null : flags.flatMap(([label, on]) => (on ? [label] : []));
    const title = entries.find(([, value]) => typeof value === "string" && labelOf(value));
    if (title && flagIn(json) !== undefined) return flagIn(json) ? [labelOf(String(title[1]))!] : [];
    const lists = entries.filter(([key]) => LIST_KEY.test(key));
    const fields = lists.length > 0 ? lists : entries.filter((entry) => entry === title || isNested(entry[1]));
    return fields.length === 1 ? fromJson(fields[0]![1]) : null;
  }

  return (text) => {
    const answer = stripThinking(text).trim();
    const objects = embeddedObjects(ends(answer));
    if (objects.some(({ cutShort }) => cutShort) || /^\[[^\]]*$/.test(answer)) return null;
    const keyed = union(records(answer).map(fromJson));
    const found = keyed ?? (objects.length > 0 ? null : fromProse(prose(ends(answer))));
    return found && labels.filter((label) => found.includes(label));
  };
}

/** A denial runs on through a list, as in `not spam, abuse or fraud`. Labels offered as alternatives are no choice. */
function named(mentions: Mention<string>[]): string[] | null {
  const chosen = new Set<string>();
  const denied = new Set<string>();
  let denying = false;
  for (const [i, mention] of mentions.entries()) {
    const gap = i > 0 ? between(mentions[i - 1]!, mention) : "";
    const alternative = /^,? (?:or|nor) $/.test(gap);
    const listed = alternative || (gap === ", " && beforeOr(mention));
    if ((alternative && !denying) || qualified(mention)) return null;
    if (supposed(mention) && !answeredYes(mention) && !answeredNo(mention)) continue;
    denying = (denying && listed) || refused(mention);
    if (mention.value !== null) (denying ? denied : chosen).add(mention.value);
  }
  return chosen.size + denied.size === 0 || [...chosen].some((label) => denied.has(label)) ? null : [...chosen];
}

const beforeOr = followedBy(pattern`(?:, [\w -]{1,30}){0,8},? n?or `);

/** Whether a value says yes or no, by itself or in its only field that does. */
function flagIn(value: unknown): boolean | undefined {
  if (!isNested(value)) return YES.test(String(value)) ? true : NO.test(String(value)) ? false : undefined;
  const flags = Object.values(value)
    .filter((inner) => typeof inner !== "number" && !isNested(inner))
    .map(flagIn)
    .filter((flag) => flag !== undefined);
  return flags.length === 1 ? flags[0] : undefined;
}

function union(sets: (string[] | null)[]): string[] | null {
  return sets.some((set) => set !== null) ? sets.flatMap((set) => set ?? []) : null;
}
