import { requireModule } from "../base/package.js";
import { isLocal } from "../plan/address.js";
import type { Model } from "../plan/model-types.js";
import type { Reply } from "./reply.js";

export type Usage = Pick<Reply, "input_tokens" | "output_tokens" | "cached_tokens" | "service_tier">;

/** Providers' other addresses, which the price table does not know. */
const OTHER_HOSTS: [address: RegExp, provider: string][] = [
  [/^https:\/\/\w+\.api\.openai\.com(\/|$)/, "openai"],
  [/^https:\/\/api\.together\.ai(\/|$)/, "together"],
];

/** Google writes a model as `models/NAME` in its own API, and as `google/NAME` on Vertex. */
const GOOGLE_PREFIX = /^(?:(?:.*\/)?models|google)\//;

/** What a call costs in US dollars, by the user's price or the offline table. Null where neither knows. */
export function costOf({ info, price }: Model, usage: Usage, batch = false): number | null {
  const { input_tokens = 0, output_tokens = 0, service_tier = "default" } = usage;
  const cached = Math.min(usage.cached_tokens ?? 0, input_tokens);
  if (price) {
    const input = (input_tokens - cached) * price.input + cached * (price.cachedInput ?? price.input);
    return ((batch ? 0.5 : 1) * (input + output_tokens * price.output)) / 1e6;
  }
  // The table would price an open model on one's own machine as if it were hosted.
  if (!info.endpoint.startsWith("http") || isLocal(info.endpoint)) return null;
  const { calcPrice, findProvider } = requireModule(
    "@pydantic/genai-prices",
  ) as typeof import("@pydantic/genai-prices");
  const providerId =
    OTHER_HOSTS.find(([address]) => address.test(info.endpoint))?.[1] ??
    findProvider({ providerApiUrl: info.endpoint })?.id;
  if (!providerId) return null;
  const listed = calcPrice(
    { input_tokens, output_tokens, cache_read_tokens: cached },
    providerId === "google" ? info.name.replace(GOOGLE_PREFIX, "") : info.name,
    { providerId, priceContext: batch ? { processing: "batch" } : { service_tier } },
  );
  return listed?.total_price ?? null;
}
