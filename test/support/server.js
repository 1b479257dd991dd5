import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

export function completion(content, { finish = "stop", message, ...rest } = {}) {
  return {
    id: "chatcmpl-1",
    model: "served-1",
    system_fingerprint: "fp-1",
    choices: [{ index: 0, message: { role: "assistant", content, ...message }, finish_reason: finish }],
    usage: { prompt_tokens: 10, completion_tokens: 2 },
    ...rest,
  };
}

export const chunk = (delta, finish = null, rest = {}) => ({
  model: "served-1",
  choices: [{ index: 0, delta, finish_reason: finish }],
  ...rest,
});

/** One request to the test server, with the ways of answering it. */
function callOf(request, response, raw, index) {
  const body = request.headers["content-type"] === "application/json" ? JSON.parse(raw) : undefined;
  return {
    index,
    raw,
    body,
    response,
    url: request.url,
    method: request.method,
    headers: request.headers,
    prompt: body?.messages?.at(-1).content,
    at: performance.now(),
    send(status, content, headers = {}) {
      response.writeHead(status, { "content-type": "application/json", ...headers });
      response.end(typeof content === "string" ? content : JSON.stringify(content));
    },
    /** Objects go as events, text as it is, and a number waits that many milliseconds. */
    async stream(steps, { end = true } = {}) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const step of steps) {
        if (typeof step === "number") await sleep(step);
        else response.write(typeof step === "string" ? step : `data: ${JSON.stringify(step)}\n\n`);
      }
      if (end) response.end();
    },
  };
}

/** A loopback server for one test. `answer` returns the text or a whole completion, or else answers through the call. */
export async function serve(answer = () => "50") {
  const state = { calls: [], active: 0, peak: 0, answer };
  const server = createServer(async (request, response) => {
    const parts = await request.toArray().catch(() => undefined);
    if (!parts) return;
    const call = callOf(request, response, Buffer.concat(parts).toString(), state.calls.length);
    state.calls.push(call);
    call.active = ++state.active;
    state.peak = Math.max(state.peak, state.active);
    const result = await state.answer(call);
    state.active--;
    if (result === undefined) return;
    if (typeof result !== "string") call.send(200, result);
    else if (!call.body.stream) call.send(200, completion(result));
    else
      await call.stream([
        chunk({ content: result }),
        chunk({}, "stop", { usage: { completion_tokens: 20 } }),
        "data: [DONE]\n\n",
      ]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return Object.assign(state, { url, close, model: { name: "test-model", baseURL: url } });
}

/** Answers with each of `answers` in turn. */
export function inTurn(...answers) {
  let next = 0;
  return () => answers[next++ % answers.length];
}
