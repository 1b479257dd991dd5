// The one door to every kind of back end. What each kind can do is in plan/abilities.ts.
import type { Connection, Model, Server } from "../plan/model-types.js";
import { extraHeaders, keyFor } from "./client.js";
import { commandBackend } from "./command.js";
import { functionBackend } from "./function.js";
import { proxyFor } from "./proxy.js";
import type { Backend } from "./reply.js";
import { sdkBackend } from "./sdk.js";
import { serverBackend } from "./server.js";

export async function connect(connection: Connection, streamed: boolean): Promise<Backend> {
  switch (connection.type) {
    case "server":
      return serverBackend(connection, streamed);
    case "sdk":
      return sdkBackend(connection.model, connection.url);
    case "command":
      return commandBackend(connection.argv, connection.cwd);
    case "function":
      return functionBackend(connection.call);
  }
}

/** Refuses, before any call, a model that could not be asked. */
export function checkModel({ connection }: Model): void {
  if (connection && "url" in connection && connection.url) proxyFor(connection.url);
  if (connection?.type !== "server") return;
  keyFor(connection);
  extraHeaders(connection);
}

/** The server behind a model that can batch or embed. */
export function serverOf({ connection, info }: Model): Server {
  if (connection?.type !== "server") throw new TypeError(`${info.name} is not on a server.`);
  return connection;
}

/** Equal for models that are one back end, and so share a rate limit. Code can be told apart only by its identity. */
export const backendKey = (model: Model): unknown =>
  model.connection?.type === "function" || model.connection?.type === "sdk" ? model : JSON.stringify(model);
