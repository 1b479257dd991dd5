import { stripThinking } from "../answers/thinking.js";
import { isRecord } from "../base/collections.js";
import { type Completion, type ResponseHeaders, readCompletion, readSaid } from "./completion.js";
import { diagnoseThrown } from "./faults.js";
import { type Exchange, failure } from "./reply.js";

/** Servers repeat fields such as the usage on many chunks, and blank them on others: the last that is filled stands. */
function update(whole: object, fields: object): void {
  for (const [key, value] of Object.entries(fields)) if (value) Object.assign(whole, { [key]: value });
}

/** Joins a stream's chunks into one reply, and times the first character of its answer from `start`. */
export async function readStream(
  chunks: AsyncIterable<Completion>,
  headers: ResponseHeaders,
  start: number,
): Promise<Exchange> {
  const message = { content: "", reasoning: "", refusal: "" };
  const choice: NonNullable<Completion["choices"]>[number] = { message };
  const whole: Completion = { choices: [choice] };
  const tokens: unknown[] = [];
  const arrivals: { length: number; ms: number }[] = [];
  let thrown: unknown;

  try {
    for await (const { choices, ...about } of chunks) {
      const { delta, logprobs, ...ending } = choices?.[0] ?? {};
      update(whole, about);
      update(choice, ending);
      if (isRecord(logprobs) && Array.isArray(logprobs.content)) tokens.push(...logprobs.content);
      const said = readSaid(delta);
      for (const key of ["content", "reasoning", "refusal"] as const) message[key] += said[key];
      if (said.content) arrivals.push({ length: message.content.length, ms: performance.now() - start });
    }
  } catch (error) {
    thrown = error;
  }

  if (tokens.length > 0) choice.logprobs = { content: tokens };
  const exchange = readCompletion(whole, headers);
  // Only the whole text shows where inline thinking ends, so the answer's start is found afterwards.
  const answer = stripThinking(message.content).trim();
  const offset = message.content.lastIndexOf(answer);
  const first = answer ? arrivals.find(({ length }) => length > offset) : undefined;
  exchange.reply.ttft_ms = first && Math.round(first.ms);

  if (thrown) return diagnoseThrown(thrown, exchange.reply);
  if (choice.finish_reason || exchange.advice) return exchange;
  return failure("the stream ended before the answer did", { action: "retry" }, exchange.reply);
}
