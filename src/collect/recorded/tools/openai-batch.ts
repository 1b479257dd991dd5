import * as z from "zod";
import { distinct, groupBy, isRecord } from "../../../base/collections.js";
import { InputError } from "../../../base/errors.js";
import { escapePattern } from "../../../base/text.js";
import { readCompletion } from "../../../models/completion.js";
import { byId, shaped, type Tool, type ToolRow } from "./tool.js";

// The fields are those of the Batch API's output and error files, for chat completions and for responses.

const line = z.object({
  custom_id: z.string(),
  response: z.object({ status_code: z.number().nullish(), body: z.unknown().optional() }).nullish(),
  error: z.unknown().optional(),
});

const part = z.object({ text: z.string().nullish(), refusal: z.string().nullish() });
const responsesBody = z.object({
  model: z.string().nullish(),
  error: z.unknown().optional(),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(z.looseObject({ type: z.string(), content: z.array(part).nullish() })),
  usage: z.looseObject({}).nullish(),
});

/** A body from the Responses API, as the chat completion that says the same. */
function asCompletion(body: unknown, id: string): Record<string, unknown> {
  const { output, usage, status, incomplete_details, model, error } = shaped(
    responsesBody,
    body,
    `the response "${id}"`,
  );
  const parts = output.flatMap(({ type, content }) => (type === "message" ? (content ?? []) : []));
  const message = {
    content: parts.map(({ text }) => text).join(""),
    refusal: parts.map(({ refusal }) => refusal).join(""),
    tool_calls: output.filter(({ type }) => type === "function_call").map((call) => ({ function: call })),
  };
  const cut = incomplete_details?.reason === "content_filter" ? "content_filter" : "length";
  const finish_reason = status === "completed" ? "stop" : status === "incomplete" ? cut : status;
  const { input_tokens, output_tokens, input_tokens_details } = usage ?? {};
  return {
    ...{ model, error, choices: [{ message, finish_reason }] },
    usage: {
      prompt_tokens: input_tokens,
      completion_tokens: output_tokens,
      prompt_tokens_details: input_tokens_details,
    },
  };
}

/** A row for each choice. The usage is the whole request's, so it goes with the first. */
function answersIn({ custom_id, response, error }: z.output<typeof line>): ToolRow[] {
  const sent = isRecord(response?.body) ? response.body : {};
  const problem =
    error ?? sent.error ?? ((response?.status_code ?? 200) >= 400 ? `HTTP ${response?.status_code}` : null);
  if (problem)
    return [{ text: "", status: "error", error: isRecord(problem) ? (problem.message ?? problem) : problem }];
  const body = "output" in sent ? asCompletion(sent, custom_id) : sent;
  if (!Array.isArray(body.choices))
    throw new InputError(`holds no chat completion under "${custom_id}". Only batches of chat requests have answers.`);
  return (body.choices.length > 0 ? body.choices : [{}]).map((choice, i) => {
    const one = { ...body, choices: [choice], usage: i === 0 ? body.usage : undefined };
    const { outcome, model, ...reply } = readCompletion(one, new Headers()).reply;
    return { ...reply, status: outcome, served_model: model, finish_reason: undefined };
  });
}

const NUMBERED_RUN = /^(?<item>.+?)[\W_]+(?:rep|repeat|run|trial|epoch|r)[\W_]?(?<rep>\d+)$/i;

/** What takes an id apart: the user's pattern, or else an ending such as `-rep3` that all the ids have. */
function idPattern(ids: string[], customId: string | undefined): RegExp {
  if (customId) {
    const group = (_: string, name: string) =>
      `(?<${name}>${name === "rep" ? "\\d+" : name === "item" ? ".+" : ".+?"})`;
    return new RegExp(`^${escapePattern(customId).replace(/\\\{(item|condition|rep)\\\}/g, group)}$`);
  }
  if (ids.every((id) => NUMBERED_RUN.test(id))) return NUMBERED_RUN;
  const stems = groupBy(distinct(ids), (id) => id.replace(/(?<!\d)\d+$/, ""));
  const [stem] = [...stems].find(([, { length }]) => length > 1) ?? [];
  if (stem === undefined || stems.size === 1) return /^(?<item>.*)$/s;
  const joint = /[\W_](?:[a-z]+[\W_]?)?$/i.exec(stem.slice(-20))?.[0] ?? "";
  throw new InputError(
    `has ids such as "${stems.get(stem)![0]}", whose last number may count repeats or items. Say which, in ` +
      `answers: { file, customId }:\n  customId: "{item}${joint}{rep}"\nIf each request is an item, use customId: "{item}".`,
  );
}

export const openAiBatch: Tool = {
  wrote: (record) =>
    "custom_id" in record && (isRecord(record.response) ? "body" in record.response : isRecord(record.error)),
  rows(records, { customId }) {
    // Results come in no order.
    const lines = Array.from(records, (record, i) => {
      const found = shaped(line, record, `the batch's result ${i + 1}`);
      return { id: found.custom_id, answers: answersIn(found) };
    }).sort((a, b) => byId(a.id, b.id));
    const pattern = idPattern(
      lines.map(({ id }) => id),
      customId,
    );
    const models = distinct(lines.map(({ answers }) => answers[0]!.served_model));
    const several = lines.some(({ answers }) => answers.length > 1);
    return lines.flatMap(({ id, answers }) => {
      const place = pattern.exec(id)?.groups;
      if (!place) throw new InputError(`has the custom_id "${id}", which does not fit "${customId}".`);
      return answers.map((answer) => {
        // A failed request names no model.
        const condition = place.condition ?? answer.served_model ?? models[0];
        if (!place.condition && !answer.served_model && models.length > 1)
          throw new InputError(
            `has several models, and the failed request "${id}" names none. Give one batch at a time.`,
          );
        return { ...answer, item: place.item, condition, rep: several ? undefined : place.rep };
      });
    });
  },
};
