import { memoise } from "../base/collections.js";
import { hash } from "../base/hash.js";
import { type PlannedCondition, paramsFor, type Surroundings } from "./conditions.js";
import { renderMessages } from "./prompt.js";
import type { Item, PlannedCell, Request } from "./types.js";

/** Every item under every condition, item by item. */
export function planCells(
  items: readonly Item[],
  conditions: readonly Pick<PlannedCondition, "condition" | "model">[],
  schemaFor?: Surroundings["schemaFor"],
): PlannedCell[] {
  const paramsOn = memoise((criterion?: string) =>
    conditions.map(({ condition }) => paramsFor(condition, criterion, schemaFor)),
  );
  const seen = new Map<string, number>();
  return items.flatMap((item) =>
    conditions.map(({ condition, model }, place) => {
      const unseeded = paramsOn(item.way?.criterion)[place]!;
      const promptHash = hash(renderMessages(condition, item.fields));
      const { endpoint, name, version, variant } = condition.model;
      const withSeed = memoise((seed: number | undefined): Request => {
        const params = seed === undefined ? unseeded : { ...unseeded, seed };
        return {
          id: hash([endpoint, name, version ?? null, promptHash, params, ...(variant ? [variant] : [])]),
          endpoint,
          model: name,
          version,
          ...(variant && { variant }),
          // Rendered when needed: thousands of long prompts would not fit in memory beside their items.
          get messages() {
            return renderMessages(condition, item.fields);
          },
          params,
        };
      });
      const request = (rep: number) =>
        withSeed(condition.seedPerRep === undefined ? undefined : condition.seedPerRep + rep);

      const series = JSON.stringify([request(0).id, condition.take, condition.concurrency]);
      const ordinal = seen.get(series) ?? 0;
      seen.set(series, ordinal + 1);
      return { item, condition, model, promptHash, ordinal, request };
    }),
  );
}
