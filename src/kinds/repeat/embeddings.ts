import { InputError } from "../../base/errors.js";
import { hash, randomId } from "../../base/hash.js";
import { checkModel, serverOf } from "../../models/backend.js";
import { embedderAt } from "../../models/embeddings.js";
import { can } from "../../plan/abilities.js";
import { resolveModel } from "../../plan/model.js";
import type { ModelOption } from "../../plan/model-option.js";
import type { Model, ModelInfo } from "../../plan/model-types.js";
import { Dispatcher } from "../../sampling/dispatcher.js";
import type { LineTypes } from "../../sampling/format.js";
import type { Session } from "../../sampling/session.js";
import { inTurn } from "../../sampling/turn.js";

export const TEXTS_A_CALL = 64;

export interface EmbeddingModel extends Model {
  /** The option that it came from, which a replay resolves against the log. */
  option: ModelOption;
}

export function resolveEmbedder(
  model: ModelOption,
  chat: ModelOption | undefined,
  dir: string,
  offline = false,
): EmbeddingModel {
  const { baseURL, apiKeyEnv, headersEnv } = typeof chat === "object" ? chat : ({} as Record<string, undefined>);
  const option = typeof model === "string" ? { baseURL, apiKeyEnv, headersEnv, name: model } : model;
  const embedder = resolveModel(option, dir);
  if (!can(embedder, "embed")) throw new InputError("must be a model on an OpenAI-compatible server.", ["model"]);
  if (!offline) checkModel(embedder);
  return { ...embedder, option };
}

const idOf = ({ endpoint, name, version, variant }: ModelInfo) => hash([endpoint, name, version, variant]);

/** The log's line for this model, or the one that it would get. */
function embedderLine({ log, rules }: Session, { info, option }: EmbeddingModel): LineTypes["embedder"] {
  const known = log.contents.all("embedder").reverse();
  const recorded = rules.offline && !log.contents.find("embedder", idOf(info)) ? known.map(({ model }) => model) : [];
  const model = recorded.length > 0 ? resolveModel(option, ".", recorded).info : info;
  // Release 0.1.0 logged vectors by the model's name alone. They go to the first model that asks for them.
  const inherits =
    !known.some((line) => line.inherits && line.model.name === model.name) &&
    log.contents.all("embedding").some((line) => line.model === model.name && !line.embedder);
  return log.contents.find("embedder", idOf(model)) ?? { id: idOf(model), model, inherits: inherits || undefined };
}

/** Fetches the vectors that the log lacks for `texts`, and returns the way to look them up. */
export async function embed(
  texts: string[],
  model: EmbeddingModel,
  session: Session,
): Promise<(text: string) => number[] | undefined> {
  const { log, rules } = session;
  const line = embedderLine(session, model);
  const lineId = (text: string) => hash([line.inherits ? line.model.name : line.id, text]);
  const vectorOf = (text: string) => log.contents.find("embedding", lineId(text))?.vector;
  const missing = () => texts.filter((text) => !vectorOf(text));

  if (!rules.offline && texts.length > 0) log.remember("embedder", line);
  if (missing().length === 0) return vectorOf;
  const source = { embedder: line.id, model: line.model.name };
  if (rules.offline) session.halt("offline", "The log lacks some embeddings, and offline none is fetched.");
  else await inTurn(session, [line.id], () => fetchVectors(missing(), model, session, source, lineId));
  return vectorOf;
}

async function fetchVectors(
  texts: string[],
  model: Model,
  session: Session,
  source: Pick<LineTypes["embedding"], "embedder" | "model">,
  lineId: (text: string) => string,
): Promise<void> {
  const embedder = await embedderAt(serverOf(model), model.info.name);
  const dispatcher = new Dispatcher(session, model, { most: 1, least: 1 });
  for (let at = 0; at < texts.length && !session.stop; at += TEXTS_A_CALL) {
    const input = texts.slice(at, at + TEXTS_A_CALL);
    let vectors: number[][] | undefined;
    const made = await dispatcher.run({
      request: { messages: input.map((content) => ({ role: "user", content })), params: {} },
      async call(signal) {
        const embedded = await embedder(input, signal);
        vectors = embedded.vectors;
        return embedded;
      },
      record({ outcome, error = outcome }) {
        const lines = vectors?.map((vector, i) => ({ id: lineId(input[i]!), vector })) ?? [{ id: randomId(), error }];
        for (const line of lines) session.log.append("embedding", { ...line, ...source });
      },
    });
    if (made && !vectors) dispatcher.halt(made.reply, "The answers are kept. Run again to embed them.");
  }
}
