import { stripThinking } from "../answers/thinking.js";
import { type Completion, type ResponseHeaders, readCompletion, readSaid } from "./completion.js";
import { diagnoseThrown } from "./faults.js";
import { type Exchange, failure } from "./reply.js";

/** Joins a stream's chunks into one reply, and times the first character of its answer from `start`. */
export async function readStream(
  chunks: AsyncIterable<Completion>,
  headers: ResponseHeaders,
  start: number,
): Promise<Exchange> {
  const message = { content: "", reasoning: "", refusal: "" };
  const choice: NonNullable<Completion["choices"]>[number] = { message };
  const whole: Completion = { choices: [choice] };
  const arrivals: { length: number; ms: number }[] = [];
  let thrown: unknown;

  try {
    for await (const chunk of chunks) {
      for (const key of ["id", "model", "system_fingerprint", "provider"] as const)
        whole[key] = chunk[key] || whole[key];
      // Some servers repeat the usage on many chunks: the last one stands.
      whole.usage = chunk.usage ?? whole.usage;
      const part = chunk.choices?.[0];
      choice.finish_reason = part?.finish_reason || choice.finish_reason;
      choice.error ??= part?.error;
      const said = readSaid(part?.delta);
      for (const key of ["content", "reasoning", "refusal"] as const) message[key] += said[key];
      if (said.content) arrivals.push({ length: message.content.length, ms: performance.now() - start });
    }
  } catch (error) {
    thrown = error;
  }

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
