import fc from "fast-check";
import { expect, it } from "vitest";
import { majority, tally } from "../../src/stats/shares.js";
import { votesToDraw } from "../../src/stats/stopping.js";
import { always } from "./helpers.js";

it.each([
  ["settled", [], 0, 5, 3],
  ["settled", [], 0, 40, 21],
  ["settled", [3], 3, 5, 0],
  ["settled", [3, 1], 4, 6, 1],
  ["settled", [2], 4, 5, 0],
  ["early", [], 0, 40, 4],
  ["early", [], 0, 5, 3],
  ["early", [5, 1], 6, 40, 0],
  ["early", [6, 2], 8, 40, 1],
  ["early", [19, 16], 35, 40, 0],
  ["early", [20, 20], 40, 40, 0],
])("%s with %j of %i votes, at most %i, draws %i more", (rule, counts, drawn, max, more) => {
  expect(votesToDraw(rule, counts, drawn, max)).toBe(more);
});

function drawnUnder(rule, votes, atOnce) {
  for (let drawn = 0; ; ) {
    const counts = [...tally(votes.slice(0, drawn).filter((vote) => vote !== null)).values()];
    const more = votesToDraw(rule, counts, drawn, votes.length);
    if (more === 0) return votes.slice(0, drawn);
    drawn += Math.min(more, atOnce);
  }
}

const votes = fc.array(fc.constantFrom("a", "a", "b", "c", null), { maxLength: 40, size: "max" });

it("a settled vote elects what all the votes would", () => {
  always(votes, (all) => majority(drawnUnder("settled", all, Infinity)) === majority(all));
});

it.each(["settled", "early"])("%s costs no more with votes in flight together than one at a time", (rule) => {
  always(votes, (all) => drawnUnder(rule, all, Infinity).length === drawnUnder(rule, all, 1).length);
});
