// A loopback model that costs next to nothing. The path says how it answers: /200/v1 after 200 ms, and /0/long/v1 with
// 50 KB of text before its score.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { makeItems } from "./support.js";

const LONG = 50_000;
const DIMENSIONS = 1536;
const prose = makeItems(1, 80 * LONG)[0].text;
let calls = 0;

function completion(isLong) {
  const score = 40 + ((++calls * 7919) % 41);
  const from = (calls * 7919) % (prose.length - LONG);
  const content = isLong ? `${prose.slice(from, from + LONG)}\nScore: ${score}` : String(score);
  return {
    id: `chatcmpl-${String(calls).padStart(24, "0")}`,
    model: "bench",
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
    usage: { prompt_tokens: 250, completion_tokens: 2, total_tokens: 252 },
  };
}

/** Unrelated vectors, so that no two outputs merge. */
function embeddings({ input, encoding_format }) {
  const data = input.map((_, index) => {
    const vector = Float32Array.from({ length: DIMENSIONS }, () => Math.random() - 0.5);
    return {
      index,
      embedding: encoding_format === "base64" ? Buffer.from(vector.buffer).toString("base64") : [...vector],
    };
  });
  return { model: "bench", data, usage: { prompt_tokens: 50 * input.length } };
}

const server = createServer(async (request, response) => {
  const [, delay, style] = request.url.split("/");
  const send = (body) => response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  if (request.url.endsWith("/embeddings")) return send(embeddings(await json(request)));
  const answer = () => send(completion(style === "long"));
  request.resume().on("end", () => (delay > 0 ? setTimeout(answer, delay) : answer()));
});
server.listen(0, "127.0.0.1", 4096, () => console.log(server.address().port));
