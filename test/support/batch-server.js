import { completion, serve } from "./server.js";

/**
 * The Batch API, with the fields of the SDK's `FileObject` and `Batch` types. A batch ends when it is polled while
 * `state.ready` is true. `answer` gives a text or a whole response, and
 * `state.outcome` turns its output lines into a status, an output file and an error file.
 */
export async function serveBatches(answer = () => "yes") {
  const files = new Map();
  const store = (text) => [...files.set(`file-${files.size}`, text).keys()].at(-1);
  const jsonl = (lines) => (lines.length > 0 ? store(lines.map((line) => JSON.stringify(line)).join("\n")) : undefined);
  const state = {
    batches: [],
    requests: [],
    ready: true,
    outcome: (lines) => ["completed", lines.toReversed(), []],
    afterCreate() {},
    /** How many polls from now on get a 404. */
    denials: 0,
  };

  /** @param {import("openai/resources/batches").Batch} batch */
  function finish(batch) {
    const lines = state.requests[state.batches.indexOf(batch)].map(({ custom_id, body }) => {
      const text = answer(body);
      const response = typeof text === "string" ? { status_code: 200, body: completion(text) } : text;
      return { custom_id, response, error: null };
    });
    const [status, output, errors] = state.outcome(lines);
    Object.assign(batch, { status, output_file_id: jsonl(output), error_file_id: jsonl(errors) });
  }

  const server = await serve(async (call) => {
    const [, , resource, id] = call.url.split("?")[0].split("/");
    if (resource === "files" && id) return call.send(200, files.get(id));
    if (resource === "files") {
      const form = await new Response(call.raw, { headers: call.headers }).formData();
      return { id: store(await form.get("file").text()), object: "file", purpose: form.get("purpose") };
    }
    if (resource !== "batches") return call.send(404, {});
    if (call.method === "POST") {
      const batch = {
        ...call.body,
        id: `batch-${state.batches.length}`,
        object: "batch",
        status: "in_progress",
        created_at: 0,
      };
      state.batches.push(batch);
      state.requests.push(
        files
          .get(batch.input_file_id)
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line)),
      );
      return state.afterCreate(call) ?? batch;
    }
    if (!id) return { object: "list", data: state.batches, has_more: false };
    if (state.denials-- > 0) return call.send(404, { error: { message: "No batch found" } });
    const batch = state.batches.find((batch) => batch.id === id);
    if (state.ready && batch.status === "in_progress") finish(batch);
    return batch;
  });
  return Object.assign(state, { model: server.model });
}
