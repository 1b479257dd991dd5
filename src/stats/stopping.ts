/** "settled" stops when the votes left cannot change the majority; "early" also on a decisive lead. */
export type StoppingRule = "settled" | "early";

/**
 * The lead over the runner-up that ends an "early" vote: 4 within the first six votes, and after that 5, or more than
 * half of the votes left. bench/stopping.js measures what it saves and loses.
 */
const decisiveLead = (drawn: number, max: number) => (drawn <= 6 ? 4 : Math.min(5, Math.floor((max - drawn) / 2) + 1));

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
