import type * as z from "zod";
import type { Workbench } from "../../collect/design.js";
import { publicModel } from "../../collect/samples.js";
import type { Context } from "../../collect/types.js";
import type { Evidence } from "../../evidence/types.js";
import type { Catalogue } from "./catalogue.js";
import type { matchOption, Verdict } from "./match.js";
import { JUDGE_VOTES, matchFunction, matchJudge, matchPatterns, passageFinder } from "./match.js";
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
  const passagesOf = passageFinder();
  const readable = samples.flatMap(({ status, item, text }, index) =>
    status === "ok" ? { index, item, text: text!, passages: passagesOf(text!) } : [],
  );
  const questions = readable.flatMap((answer) => catalogue.get(answer.item)!.map((issue) => ({ answer, issue })));

  let verdicts: Verdict[] = [];
  if (match === "patterns") verdicts = matchPatterns(questions);
  else if (typeof match === "function") verdicts = await matchFunction(questions, match, tools);
  else if (questions.length > 0) {
    const judged = await matchJudge(questions, match, tools, context);
    verdicts = judged.verdicts;
    settings.judge = {
      model: publicModel(judged.judge.model),
      params: judged.judge.params,
      votes: match.votes ?? JUDGE_VOTES,
    };
  }

  let next = 0;
  for (const sample of samples) {
    sample.chars = hasEnded(sample) ? sample.text!.trim().length : null;
    if (sample.status === "empty") sample.value = NO_ISSUE;
  }
  for (const { index, item, text, passages } of readable) {
    const found = catalogue.get(item)!.map(({ id }) => ({ id, verdict: verdicts[next++] ?? null }));
    for (const { id, verdict } of found) {
      if (verdict === null) settings.undecided.push([index, id]);
      else if (verdict.length > 0) settings.matches.push([index, id, passageIn(text, verdict[0]!)]);
    }
    // While one match is undecided, so is the set of issues that the answer raises.
    if (found.every(({ verdict }) => verdict))
      samples[index]!.value =
        found.flatMap(({ id, verdict }) => (verdict!.length > 0 ? id : [])).join(", ") || NO_ISSUE;
    const shown = found.flatMap(({ verdict }) => verdict ?? []);
    for (const passage of passages) {
      if (!shown.some((quoted) => passage.includes(quoted) || quoted.includes(passage)))
        settings.unmatched.push([index, passageIn(text, passage)]);
    }
  }
}
