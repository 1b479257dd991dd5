import type * as z from "zod";
import type { Workbench } from "../../collect/design.js";
import { publicModel } from "../../collect/samples.js";
import type { Context } from "../../collect/types.js";
import type { Evidence } from "../../evidence/types.js";
import type { Catalogue, Issue } from "./catalogue.js";
import type { Answer, matchOption, Verdict } from "./match.js";
import { JUDGE_VOTES, matchFunction, matchJudge, matchPatterns, passagesOf } from "./match.js";
import type { CoverageSettings } from "./tables.js";
import { hasEnded, NO_ISSUE, passageIn } from "./tables.js";

export async function findIssues(
  evidence: Evidence<CoverageSettings>,
  catalogue: Catalogue,
  match: z.output<typeof matchOption>,
  tools: Workbench,
  context: Context,
) {
  const { samples, settings } = evidence;
  const readable = samples.flatMap(({ status }, index) => (status === "ok" ? index : []));
  const answerAt = (index: number): Answer => {
    const { item, text } = samples[index]!;
    return { item, text: text!, passages: passagesOf(text!) };
  };

  /** Patterns are tried an answer at a time. A function or a judge is asked all its questions first. */
  async function matcher(): Promise<(answer: Answer, issue: Issue) => Verdict> {
    if (match === "patterns") return matchPatterns;
    const questions = readable
      .map(answerAt)
      .flatMap((answer) => catalogue.get(answer.item)!.map((issue) => ({ answer, issue })));
    let verdicts: Verdict[] = [];
    if (typeof match === "function") verdicts = await matchFunction(questions, match, tools);
    else if (questions.length > 0) {
      const judged = await matchJudge(questions, match, tools, context);
      const { model, params } = judged.judge;
      settings.judge = { model: publicModel(model), params, votes: match.votes ?? JUDGE_VOTES };
      verdicts = judged.verdicts;
    }
    let next = 0;
    return () => verdicts[next++] ?? null;
  }
  const verdictOn = await matcher();

  for (const sample of samples) {
    sample.chars = hasEnded(sample) ? sample.text!.trim().length : null;
    if (sample.status === "empty") sample.value = NO_ISSUE;
  }
  for (const index of readable) {
    const answer = answerAt(index);
    const [raised, shown] = [[] as string[], [] as string[]];
    let decided = true;
    for (const issue of catalogue.get(answer.item)!) {
      const verdict = verdictOn(answer, issue);
      if (verdict === null) {
        decided = false;
        settings.undecided.push([index, issue.id]);
      } else if (verdict.length > 0) {
        raised.push(issue.id);
        shown.push(...verdict);
        settings.matches.push([index, issue.id, passageIn(answer.text, verdict[0]!)]);
      }
    }
    // While one match is undecided, so is the set of issues that the answer raises.
    if (decided) samples[index]!.value = raised.join(", ") || NO_ISSUE;
    for (const passage of answer.passages) {
      if (!shown.some((quoted) => passage.includes(quoted) || quoted.includes(passage)))
        settings.unmatched.push([index, passageIn(answer.text, passage)]);
    }
  }
}
