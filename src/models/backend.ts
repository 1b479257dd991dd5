import { LIMITS, megabytes } from "../base/limits.js";
import type { Connection, ModelFunction } from "../plan/model-types.js";
import { commandBackend } from "./command.js";
import { type Backend, failure } from "./reply.js";
import { serverBackend } from "./server.js";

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
