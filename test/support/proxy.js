import { once } from "node:events";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { onTestFinished, vi } from "vitest";

// Proxies that lead every tunnel to one test server, whatever host is asked for. Each returns the hosts that were.

/** Makes `url` the environment's only proxy for the rest of the test. */
export function setProxy(url) {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, "");
  vi.stubEnv("ALL_PROXY", url);
}

async function start(proxy, scheme) {
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  setProxy(`${scheme}://127.0.0.1:${proxy.address().port}`);
}

function tunnel(client, server) {
  const upstream = connect(new URL(server.url).port, "127.0.0.1");
  for (const socket of [client, upstream]) socket.on("error", () => {});
  client.pipe(upstream).pipe(client);
}

/** With no `server`, it refuses. */
export async function proxyTo(server) {
  const asked = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    asked.push(url);
    if (!server) return void client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    tunnel(client, server);
  });
  await start(proxy, "http");
  return asked;
}

/** SOCKS 5 (RFC 1928) with no authentication, for hosts that are given by name. */
export async function socksTo(server) {
  const asked = [];
  const proxy = createTcpServer(async (client) => {
    await once(client, "data");
    client.write(Uint8Array.of(5, 0));
    const [request] = await once(client, "data");
    asked.push(`${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`);
    client.write(Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    tunnel(client, server);
  });
  await start(proxy, "socks5h");
  return asked;
}
