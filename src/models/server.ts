import type { ChatCompletionCreateParamsNonStreaming as ChatBody } from "openai/resources/chat/completions";
import type { Server } from "../plan/model-types.js";
import type { Request } from "../plan/types.js";
import { Adaptations } from "./adaptations.js";
import { buildOnce, createClient } from "./client.js";
import { type Completion, readCompletion } from "./completion.js";
import { refusingCutPrompts } from "./cut-prompt.js";
import { diagnoseThrown } from "./faults.js";
import type { Backend, Exchange } from "./reply.js";
import { readStream } from "./stream.js";
import { jsonFetch } from "./transport.js";

export const chatBody = ({ model, messages, params }: Request) => ({ model, messages, ...params }) as ChatBody;

/** A stream tells its usage only when asked to. `stream_options: null` in the params leaves that out. */
function streamBody(request: Request): ChatBody {
  const { stream_options = { include_usage: true }, ...body } = chatBody(request);
  return stream_options ? { ...body, stream_options } : body;
}

/** An experiment may connect to its server more than once, and need not be refused each time. */
const learnt = new WeakMap<Server, Adaptations>();

/** An OpenAI-compatible server, through the SDK. */
export async function serverBackend(server: Server, streamed: boolean): Promise<Backend> {
  const client = await createClient(server, await jsonFetch(server, streamed));
  buildOnce(client);
  // Node loads its web classes on first use, which would otherwise count in the first calls' latency.
  new Headers();
  const adaptations = learnt.get(server) ?? new Adaptations();
  learnt.set(server, adaptations);

  async function send(body: ChatBody, signal: AbortSignal): Promise<Exchange> {
    if (!streamed) {
      const response = await client.chat.completions.create(body, { signal }).asResponse();
      return readCompletion(await response.json(), response.headers);
    }
    const start = performance.now();
    const { data, response } = await client.chat.completions
      .create({ ...body, stream: true }, { signal })
      .withResponse();
    return readStream(data as AsyncIterable<Completion>, response.headers, start);
  }

  return refusingCutPrompts(async (request, signal) => {
    const { body, notes } = adaptations.apply(streamed ? streamBody(request) : chatBody(request));
    const exchange = await send(body, signal).catch(diagnoseThrown);
    Object.assign(exchange.reply, notes);
    return adaptations.learn(body, exchange) ? { ...exchange, advice: { action: "resend" } } : exchange;
  });
}
