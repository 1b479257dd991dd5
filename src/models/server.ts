import type { ChatCompletionCreateParamsNonStreaming as ChatBody } from "openai/resources/chat/completions";
import type { Server } from "../plan/model-types.js";
import type { Request } from "../plan/types.js";
import { buildOnce, createClient } from "./client.js";
import { type Completion, readCompletion } from "./completion.js";
import { diagnoseThrown } from "./faults.js";
import type { Backend, Exchange } from "./reply.js";
import { readStream } from "./stream.js";
import { jsonFetch } from "./transport.js";

const NEWER_CAP = "max_completion_tokens";

export const chatBody = ({ model, messages, params }: Request) => ({ model, messages, ...params }) as ChatBody;

/** An OpenAI-compatible server, through the SDK. */
export async function serverBackend(server: Server, streamed: boolean): Promise<Backend> {
  const client = await createClient(server, await jsonFetch(server, streamed));
  buildOnce(client);
  // Node loads its web classes on first use, which would otherwise count in the first calls' latency.
  new Headers();
  let capRefused = false;

  async function send(body: ChatBody, signal: AbortSignal): Promise<Exchange> {
    if (!streamed) {
      const response = await client.chat.completions.create(body, { signal }).asResponse();
      return readCompletion(await response.json(), response.headers);
    }
    const start = performance.now();
    const { data, response } = await client.chat.completions
      .create({ stream_options: { include_usage: true }, ...body, stream: true }, { signal })
      .withResponse();
    return readStream(data as AsyncIterable<Completion>, response.headers, start);
  }

  return async (request, signal) => {
    const body = chatBody(request);
    const renamed = capRefused && "max_tokens" in body;
    if (renamed) Object.assign(body, { [NEWER_CAP]: body.max_tokens, max_tokens: undefined });
    const exchange = await send(body, signal).catch(diagnoseThrown);

    // Reasoning models take the same cap under a newer name, so switching does not change the experiment.
    if (renamed) exchange.reply.cap_sent_as = NEWER_CAP;
    else if ("max_tokens" in body && exchange.reply.http_status === 400 && refusesCap(exchange.reply.error)) {
      capRefused = true;
      exchange.advice = { action: "resend" };
    }
    return exchange;
  };
}

const refusesCap = (error = "") =>
  /max_tokens/.test(error) && /unsupported|not supported|max_completion_tokens/i.test(error);
