export type StoppingRule = "settled" | "early";

/** The lead over the runner-up that ends an "early" vote. */
const decisiveLead = (_drawn: number, _max: number) => 5;

/**
 * How many more votes a cell is certain to need: 0 when it may stop. They can all be in flight together, since the
 * rule could not stop sooner even if each went to the leader. `drawn` includes unreadable votes; `counts` does not.
 */
export function votesToDraw(rule: StoppingRule, counts: readonly number[], drawn: number, max: number): number {
  const [first = 0, second = 0] = counts.toSorted((a, b) => b - a);
  let more = 0;
  for (; drawn + more < max; more++) {
    const lead = first - second + more;
    if (lead > max - drawn - more) break;
    if (rule === "early" && lead >= decisiveLead(drawn + more, max)) break;
  }
  return more;
}
