import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** What the examples' prompts can be answered with. These answers are scripted, so no page shows figures from them. */
const answerTo = (prompt, turn) =>
  [
    [/A, B/, "A"],
    [/spam/, "spam"],
    [/critical/, "major"],
    [/Useless/, "7"],
  ].find(([pattern]) => pattern.test(prompt))?.[1] ?? String(1 + (turn % 5));

/** A loopback server in the place of the reader's own model, for the examples that no recording can serve. */
export async function standIn() {
  let turn = 0;
  const server = createServer(async (request, response) => {
    const { messages, stream } = await json(request);
    const content = answerTo(messages.at(-1).content, turn++);
    const reply = JSON.stringify({
      choices: [{ index: 0, [stream ? "delta" : "message"]: { role: "assistant", content }, finish_reason: "stop" }],
      usage: { prompt_tokens: 10, completion_tokens: 2 },
    });
    response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
    response.end(stream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close().closeAllConnections() };
}
