import { LIMITS, megabytes } from "../base/limits.js";
import type { Connection, Model, ModelFunction, Server } from "../plan/model-types.js";
import { keyFor } from "./client.js";
import { commandBackend } from "./command.js";
import { type Backend, failure } from "./reply.js";
import { serverBackend } from "./server.js";

/** Refuses, before any call, a model that could not be asked. */
export function checkModel({ connection }: Model): void {
  if (connection?.type === "server") keyFor(connection);
}

/** The server behind a model that can batch or embed. */
export function serverOf({ connection, info }: Model): Server {
  if (connection?.type !== "server") throw new TypeError(`${info.name} is not on a server.`);
  return connection;
}

/** Equal for models that are one back end, and so share a rate limit. Code can be told apart only by its identity. */
export const backendKey = (model: Model): unknown =>
  model.connection?.type === "function" ? model : JSON.stringify(model);

export async function connect(connection: Connection, streamed: boolean): Promise<Backend> {
  switch (connection.type) {
    case "server":
      return serverBackend(connection, streamed);
    case "command":
      return commandBackend(connection.argv, connection.cwd);
    case "function":
      return functionBackend(connection.call);
  }
}

function functionBackend(call: ModelFunction): Backend {
  return async ({ messages, params }, signal) => {
    // Copies, since a function that appends to its conversation would otherwise change every later sample.
    const text = await call({
      messages: messages.map((message) => ({ ...message })),
      params: structuredClone(params),
      signal,
    });
    if (typeof text !== "string") {
      return failure(`the function returned ${text === null ? "null" : typeof text}`, {
        action: "stop",
        fix: "Return the answer as a string.",
      });
    }
    if (text.length > LIMITS.answerBytes) return failure(`the answer is over ${megabytes(LIMITS.answerBytes)}`);
    return { reply: { outcome: "answered", text } };
  };
}
