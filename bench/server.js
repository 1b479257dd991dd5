// A loopback model that costs next to nothing. The path says how long it waits: /200/v1 answers after 200 ms.
import { createServer } from "node:http";

let calls = 0;
const server = createServer((request, response) => {
  const delay = Number(request.url.split("/")[1]);
  const answer = () => {
    const message = { role: "assistant", content: String(40 + ((++calls * 7919) % 41)) };
    const usage = { prompt_tokens: 250, completion_tokens: 2, total_tokens: 252 };
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({
        id: `chatcmpl-${String(calls).padStart(24, "0")}`,
        model: "bench",
        choices: [{ index: 0, message, finish_reason: "stop" }],
        usage,
      }),
    );
  };
  request.resume().on("end", () => (delay > 0 ? setTimeout(answer, delay) : answer()));
});
server.listen(0, "127.0.0.1", 4096, () => console.log(server.address().port));
