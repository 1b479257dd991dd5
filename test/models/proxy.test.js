import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { scoreRuns } from "llm-retest";
import { expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../support/server.js";

/** A proxy that leads every tunnel to `server`, and lists the hosts that it was asked for. */
async function proxyTo(server) {
  const asked = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    asked.push(url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(new URL(server.url).port, "127.0.0.1")).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  for (const name of ["http_proxy", "HTTP_PROXY"]) vi.stubEnv(name, `http://127.0.0.1:${proxy.address().port}`);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  return asked;
}

const score = (model) => scoreRuns({ model, prompt: "Go", scale: [0, 100], runs: 3, concurrency: 1, log: false });

test("calls to another host share one tunnel through HTTP_PROXY, and calls to loopback go direct", async () => {
  const server = await serve();
  const asked = await proxyTo(server);
  expect((await score({ name: "m", baseURL: "http://model.invalid:8000/v1" })).calls.new).toBe(3);
  expect((await score(server.model)).calls.new).toBe(3);
  expect(asked).toEqual(["model.invalid:8000"]);
});
