import { InputError } from "../base/errors.js";
import { escapePattern } from "../base/text.js";
import type { Condition, Message } from "./types.js";

type Change = (messages: Message[], labels: readonly string[]) => Message[];

/** The name of the unchanged copy of the baseline, which shows how much answers move by chance. */
export const NOISE_FLOOR = "plain repeat";

const eachText = (messages: Message[], change: (text: string) => string) =>
  messages.map((message) => ({ ...message, content: change(message.content) }));

/** `parts`, with those that pass `test` in reverse order and the others in place. */
function reverseWhere<T>(parts: T[], test: (part: T) => boolean): T[] {
  const moving = parts.filter(test);
  return parts.map((part) => (test(part) ? moving.pop()! : part));
}

const reverseLabels: Change = (messages, labels) => {
  if (labels.length === 0) return messages;
  const escaped = labels.toSorted((a, b) => b.length - a.length).map(escapePattern);
  const label = `(?<![A-Za-z0-9])(?:${escaped.join("|")})(?![A-Za-z0-9])`;
  const inline = new RegExp(`${label}(?:[^\\p{L}\\p{N}\\n]{0,5}(?:or|and)?[^\\p{L}\\p{N}\\n]{1,5}${label})+`, "giu");
  const opensLine = new RegExp(`^[\\s*"'\`(-]*${label}[*"'\`)]*\\s*(?:[:=–—-]|$)`, "iu");
  return eachText(messages, (text) =>
    reverseWhere(text.split("\n"), (line) => opensLine.test(line))
      .join("\n")
      .replace(inline, (run) => {
        const found = run.match(new RegExp(label, "giu"))!;
        return run.replace(new RegExp(label, "giu"), () => found.pop()!);
      }),
  );
};

const reverseExamples: Change = (messages) => {
  const turns: Message[][] = [];
  for (const message of messages) {
    if (message.role === "assistant" && turns.at(-1)?.at(-1)?.role === "user") turns.at(-1)!.push(message);
    else turns.push([message]);
  }
  return eachText(reverseWhere(turns, (turn) => turn.length === 2).flat(), (text) =>
    reverseWhere(text.split("\n\n"), (paragraph) => /^example\b/i.test(paragraph)).join("\n\n"),
  );
};

const PERTURBATIONS = {
  whitespace: {
    name: "white space",
    needs: "a prompt",
    change: (messages) => eachText(messages, (text) => `${text.replaceAll("\n", " \n")} \n`),
  },
  labels: {
    name: "label order",
    needs: "`labels`, listed in the prompt in a row or one to a line",
    change: reverseLabels,
  },
  examples: {
    name: "example order",
    needs: 'two or more user and assistant pairs, or paragraphs that start with "Example"',
    change: reverseExamples,
  },
} satisfies Record<string, { name: string; needs: string; change: Change }>;

/** Copies of the baseline that should not change its answers: a plain repeat, then one for each perturbation. */
export function perturbed(
  baseline: Condition,
  kinds: readonly (keyof typeof PERTURBATIONS)[],
  labels: readonly string[] = [],
): Condition[] {
  const changed = kinds.map((kind) => {
    const { name, needs, change } = PERTURBATIONS[kind];
    const messages = change(baseline.messages, labels);
    if (JSON.stringify(messages) === JSON.stringify(baseline.messages)) {
      throw new InputError(`"${kind}" would change nothing here. It needs ${needs}.`, ["perturb"]);
    }
    return { ...baseline, name, messages, perturbation: kind };
  });
  return [{ ...baseline, name: NOISE_FLOOR, perturbation: "none" }, ...changed];
}
