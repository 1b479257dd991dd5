import { requireModule } from "../base/package.js";
import { isLocal } from "../plan/model.js";
import type { Model } from "../plan/model-types.js";
import type { Reply } from "./reply.js";

export type Usage = Pick<Reply, "input_tokens" | "output_tokens" | "cached_tokens">;

/** What a call costs in US dollars, by the user's price or the offline table. Null where neither knows. */
export function costOf({ info, price }: Model, usage: Usage, batch = false): number | null {
  const { input_tokens = 0, output_tokens = 0 } = usage;
  const cached = Math.min(usage.cached_tokens ?? 0, input_tokens);
  const factor = batch ? 0.5 : 1;
  if (price) {
    const input = (input_tokens - cached) * price.input + cached * (price.cachedInput ?? price.input);
    return (factor * (input + output_tokens * price.output)) / 1e6;
  }
  // The table would price an open model on one's own machine as if it were hosted.
  if (!info.endpoint.startsWith("http") || isLocal(info.endpoint)) return null;
  const { calcPrice, findProvider } = requireModule(
    "@pydantic/genai-prices",
  ) as typeof import("@pydantic/genai-prices");
  const provider = findProvider({ providerApiUrl: info.endpoint });
  const listed =
    provider &&
    calcPrice({ input_tokens, output_tokens, cache_read_tokens: cached }, info.name, { providerId: provider.id });
  return listed ? factor * listed.total_price : null;
}
