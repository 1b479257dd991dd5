import { mean } from "d3-array";
import { countIf, groupBy } from "../base/collections.js";
import { count, whole } from "../base/text.js";
import { costOf } from "../models/prices.js";
import { scrubber } from "../models/secrets.js";
import { tokenCap } from "../plan/conditions.js";
import { transcript } from "../plan/template.js";
import { figure } from "../report/figures.js";
import { inputTokens, tierOf } from "../sampling/meter.js";
import { type Survey, stands } from "../sampling/reuse.js";
import type { Session } from "../sampling/session.js";
import { isPendingIn } from "../sampling/uploads.js";
import type { Preview } from "./calls.js";
import { publicModel } from "./samples.js";

export const noCalls = (reused = 0): Preview => ({
  calls: { new: 0, reused },
  pending: 0,
  helperCalls: 0,
  inputTokens: 0,
  outputTokens: 0,
  usd: 0,
  prompts: [],
});

const add = (total: number | null, more: number | null) => (total === null || more === null ? null : total + more);

/** What drawing the surveyed cells would take. Output is estimated from logged answers, or else from the token cap. */
export function previewOf(session: Session, surveys: readonly Survey[]): Preview {
  const preview = noCalls();
  const isPending = isPendingIn(session.log);
  for (const [condition, ofCondition] of groupBy(surveys, ({ cell }) => cell.condition)) {
    const { item, request } = ofCondition[0]!.cell;
    const { name: model, endpoint } = publicModel(condition.model);
    preview.prompts.push({
      condition: condition.name,
      item: item.id,
      model,
      endpoint,
      messages: scrubber()(request(0).messages),
    });
    const logged = ofCondition.flatMap(({ samples }) => samples.filter((sample) => stands(sample, session.timeout)));
    preview.calls.reused += logged.length;
    const output_tokens = mean(logged, (sample) => sample.output_tokens) ?? tokenCap(condition);

    for (const { cell, missing } of ofCondition) {
      const calls = countIf(missing, (job) => !isPending(job));
      preview.pending += missing.length - calls;
      if (calls === 0) continue;
      const input_tokens = inputTokens(cell.request(0));
      const cost = costOf(
        cell.model,
        { input_tokens, output_tokens, service_tier: tierOf(condition) },
        session.rules.batch,
      );
      preview.calls.new += calls;
      preview.inputTokens += calls * input_tokens;
      preview.outputTokens = add(
        preview.outputTokens,
        output_tokens === undefined ? null : Math.round(calls * output_tokens),
      );
      preview.usd = add(preview.usd, cost === null ? null : calls * cost);
    }
  }
  return preview;
}

/** The preview with up to `most` further calls, whose prompts depend on answers that are yet to come. */
export function withHelpers(preview: Preview, most: number): Preview {
  const helperCalls = Math.ceil(most);
  const calls = { ...preview.calls, new: preview.calls.new + helperCalls };
  return helperCalls === 0 ? preview : { ...preview, calls, helperCalls, usd: null };
}

function costSentence({ helperCalls, outputTokens, usd }: Preview): string {
  if (helperCalls > 0)
    return `That leaves out up to ${count(helperCalls, "call")} to a judge or for embeddings, so the cost is unknown. Logged ones are reused.`;
  if (usd === null) return "The cost is unknown: give the model a `price`.";
  return `That is about $${figure(usd)}${outputTokens === null ? " for the input alone" : ""}.`;
}

export function previewFindings(preview: Preview): string[] {
  const { calls, atBest, pending, inputTokens, outputTokens, prompts } = preview;
  const output = outputTokens === null ? "an unknown number of" : whole(outputTokens);
  return [
    `Dry run: ${count(calls.new, "new call")} at most, ${atBest === undefined ? "" : `${whole(atBest)} at best, `}and ${whole(calls.reused)} reused. None was made.`,
    ...(pending > 0 ? [`A run also collects ${count(pending, "sample")} from a batch that is already paid for.`] : []),
    ...(calls.new > 0
      ? [`About ${whole(inputTokens)} input tokens and ${output} output tokens. ${costSentence(preview)}`]
      : []),
    ...prompts.map(
      ({ condition, item, model, endpoint, messages }) =>
        `The prompt for item ${item} under ${condition}, to ${model} at ${endpoint}:\n${transcript(messages)}`,
    ),
  ];
}
