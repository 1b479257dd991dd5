import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { scoreRuns } from "llm-retest";
import { expect, onTestFinished, test, vi } from "vitest";
import { fileFetch } from "../../src/models/transport.js";
import { serve } from "../support/server.js";

/** A proxy that leads every tunnel to `server`, or refuses if there is none, and lists the hosts that it was asked for. */
async function proxyTo(server) {
  const asked = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    asked.push(url);
    if (!server) return void client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(new URL(server.url).port, "127.0.0.1")).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  for (const name of ["http_proxy", "HTTP_PROXY"]) vi.stubEnv(name, `http://127.0.0.1:${proxy.address().port}`);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  return asked;
}

const score = (model, options) =>
  scoreRuns({ model, prompt: "Go", scale: [0, 100], runs: 3, concurrency: 1, log: false, ...options });

test("calls to another host share one tunnel through HTTP_PROXY, and calls to loopback go direct", async () => {
  const server = await serve();
  const asked = await proxyTo(server);
  expect((await score({ name: "m", baseURL: "http://model.invalid:8000/v1" })).calls.new).toBe(3);
  expect((await score(server.model)).calls.new).toBe(3);
  expect(asked).toEqual(["model.invalid:8000"]);
});

test("a proxy's refusal is named as such", async () => {
  await proxyTo(undefined);
  await expect(score({ name: "m", baseURL: "http://refused.invalid/v1" })).rejects.toThrow(
    /the proxy refused it with HTTP 407/,
  );
});

test("a server that hangs up after every answer loses no sample", async () => {
  const server = await serve(({ response }) => {
    const { socket } = response;
    response.on("finish", () => socket.destroy());
    return "50";
  });
  expect((await score(server.model, { runs: 60, concurrency: 4 })).calls).toMatchObject({ new: 60, failed: 0 });
});

test("a batch's download is followed to another server, which gets no key", async () => {
  const store = await serve(() => ({ stored: true }));
  const server = await serve((call) => call.send(302, "", { location: `${store.url}/file` }));
  const response = await fileFetch(`${server.url}/files/f/content`, { headers: { authorization: "Bearer k" } });
  expect([await response.json(), store.calls[0].headers.authorization]).toEqual([{ stored: true }, undefined]);
});
