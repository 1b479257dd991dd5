import * as z from "zod";
import { denies } from "../../answers/denial.js";
import { passages } from "../../answers/passages.js";
import { readScore } from "../../answers/score.js";
import { stripThinking } from "../../answers/thinking.js";
import { isPresent } from "../../base/collections.js";
import { messageOf } from "../../base/errors.js";
import type { Workbench } from "../../collect/design.js";
import { askHelper } from "../../collect/helper.js";
import type { Context } from "../../collect/types.js";
import { modelOption } from "../../plan/model-option.js";
import { callback, plainObject, positiveInt } from "../../plan/option-parts.js";
import type { Condition } from "../../plan/types.js";
import type { Attempt } from "../../sampling/format.js";
import { majority, tally, votesToDraw } from "../../stats/index.js";
import type { Issue } from "./catalogue.js";

type MatchFunction = (answer: string, issue: { id: string; description: string }, item: string) => unknown;

const judgeOption = z.strictObject({
  model: modelOption,
  params: plainObject.optional(),
  votes: positiveInt.optional().describe("The most votes on each answer and issue. Default 3."),
});

export const matchOption = z.union([
  z.literal("patterns"),
  callback<MatchFunction>(
    "(answer: string, issue: { id: string; description: string }, item: string) => boolean | string | null | undefined | Promise<boolean | string | null | undefined>",
  ),
  judgeOption,
]);

export const JUDGE_VOTES = 3;

export type Judge = z.output<typeof judgeOption>;

export const JUDGE_PROMPT = `Here are the numbered passages of a review.

{{passages}}

Which passage raises the following issue?

{{issue}}

Reply with the number of that passage, or with 0 if none does. Reply with the number only.`;

export interface Answer {
  item: string;
  text: string;
  passages: string[];
}

export interface Question {
  answer: Answer;
  issue: Issue;
}

/** The passages that raise the issue: none if it is absent, and null if that could not be decided. */
export type Verdict = string[] | null;

export const passagesOf = (text: string): string[] => passages(stripThinking(text));

export const matchPatterns = ({ passages }: Answer, { patterns }: Issue): Verdict =>
  passages.filter((passage) => patterns.some((pattern) => raises(passage, pattern)));

/** Whether the pattern matches somewhere in the passage, other than in a plain denial. */
function raises(passage: string, pattern: RegExp): boolean {
  if (!pattern.test(passage)) return false;
  for (const match of passage.matchAll(new RegExp(pattern, `${pattern.flags}g`)))
    if (!denies(passage, match.index, match[0].length)) return true;
  return false;
}

/** A function that returns text gives the passage itself; one that returns true is asked again about each passage. */
export async function matchFunction(
  questions: readonly Question[],
  match: MatchFunction,
  { session }: Workbench,
): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  try {
    for (const {
      answer: { item, text, passages },
      issue,
    } of questions) {
      if (session.stop?.reason === "interrupt") break;
      const ask = (about: string) => match(about, { id: issue.id, description: issue.description }, item);
      const answer = stripThinking(text).trim();
      const found = await ask(answer);
      const shown = found === true ? [] : found ? [String(found)] : undefined;
      if (shown?.length === 0) {
        for (const passage of passages) if (passage === answer || (await ask(passage))) shown.push(passage);
      }
      verdicts.push(shown ? (shown.length > 0 ? shown : [answer]) : []);
    }
  } catch (error) {
    session.halt("fault", `\`match\` threw: ${messageOf(error)}`);
  }
  return questions.map((_, i) => verdicts[i] ?? null);
}

export async function matchJudge(
  questions: readonly Question[],
  { model, params, votes = JUDGE_VOTES }: Judge,
  tools: Workbench,
  context: Context,
): Promise<{ verdicts: Verdict[]; judge: Condition }> {
  const rows = questions.map(({ answer, issue }) => ({
    passages: answer.passages.map((passage, i) => `${i + 1}. ${passage}`).join("\n"),
    issue: issue.description,
  }));
  function choices(samples: readonly (Attempt | undefined)[], most: number): number[] {
    const read = samples.map((sample) => (sample?.outcome === "answered" ? readScore(sample.text, [0, most]) : null));
    return read.filter(isPresent).filter(Number.isInteger);
  }
  const quota = (soFar: readonly (Attempt | undefined)[], row: number) => {
    const raised = choices(soFar, questions[row]!.answer.passages.length).map(Boolean);
    return votesToDraw("settled", [...tally(raised).values()], soFar.length, votes);
  };

  const { answers, condition } = await askHelper(
    "judge",
    { model, params, prompt: JUDGE_PROMPT, runs: votes },
    rows,
    quota,
    tools,
    context,
  );
  const verdicts = answers.map((samples, i): Verdict => {
    const listed = questions[i]!.answer.passages;
    const chosen = choices(samples, listed.length);
    const raised = majority(chosen.map(Boolean));
    return raised === null ? null : raised ? [listed[[...tally(chosen.filter(Boolean)).keys()][0]! - 1]!] : [];
  });
  return { verdicts, judge: condition };
}
