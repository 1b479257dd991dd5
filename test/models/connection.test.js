import { scoreRuns } from "llm-retest";
import { expect, test } from "vitest";
import { fileFetch } from "../../src/models/transport.js";
import { proxyTo, setProxy, socksTo } from "../support/proxy.js";
import { serve } from "../support/server.js";

const score = (model, options) =>
  scoreRuns({ model, prompt: "Go", scale: [0, 100], runs: 3, concurrency: 1, log: false, ...options });

test.each([
  ["an HTTP", proxyTo],
  ["a SOCKS", socksTo],
])("calls to another host share one tunnel through %s proxy, and calls to loopback go direct", async (_, start) => {
  const server = await serve();
  const asked = await start(server);
  expect((await score({ name: "m", baseURL: "http://model.invalid:8000/v1" })).calls.new).toBe(3);
  expect((await score(server.model)).calls.new).toBe(3);
  expect(asked).toEqual(["model.invalid:8000"]);
});

test("a proxy that cannot be used is refused, and not gone round", async () => {
  setProxy("ftp://user:password@127.0.0.1");
  await expect(score({ name: "m", baseURL: "http://model.invalid/v1" })).rejects.toThrow(
    /^the proxy for model.invalid is not an http/,
  );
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
