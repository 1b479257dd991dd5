import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { wilson } from "../../src/stats/shares.js";
import { accuracyByVotes, convergence, pMajority, votesNeeded } from "../../src/stats/votes.js";
import { always, expectHonest, near, reference, repeat } from "./helpers.js";

const cell = (counts, unreadable = 0) => ({ counts, unreadable });
const anyCell = fc
  .tuple(fc.array(fc.integer({ min: 1, max: 30 }), { maxLength: 5 }), fc.nat(4))
  .map(([counts, unreadable]) => ({ counts: counts.sort((a, b) => b - a), unreadable }));

describe("the chance of electing the modal label", () => {
  it.each([
    [1, 0.72],
    [3, 0.8087],
    [5, 0.8624],
    [13, 0.956],
  ])("from 18 against 7 with %i votes is %f", (k, p) => {
    expect(pMajority(cell([18, 7]), k)).toBeCloseTo(p, 4);
  });

  it.each(reference.pMajority)("matches SciPy's multinomial for $counts and $k votes", ({ k, p, ...votes }) => {
    expect(pMajority(votes, k)).toBeCloseTo(p, 10);
  });

  it("stays at a half for a tie, and is null with no readable vote", () => {
    expect(pMajority(cell([5, 5]), 41)).toBeCloseTo(0.5, 10);
    expect(pMajority(cell([], 5), 3)).toBeNull();
  });

  it("is exact for 100 different answers", () => {
    expect(pMajority(cell(repeat(1, 100)), 3)).toBeCloseTo(0.01 ** 3 + 3 * 0.01 ** 2 * 0.99, 12);
  });

  it("carries on smoothly where the approximation takes over", () => {
    const votes = cell([30, 24, 10, 5], 3);
    expect(pMajority(votes, 153)).toBeCloseTo(pMajority(votes, 151), 2);
  });
});

describe("the convergence curve", () => {
  it("starts from the modal share and its interval", () => {
    expect(convergence([cell([10, 4, 2], 4)], [1])).toEqual([near(wilson(10, 20))]);
  });

  it("averages over the items that have a readable vote", () => {
    expect(convergence([cell([3, 1]), cell([4]), cell([], 4)], [1])[0].value).toBeCloseTo(0.875, 12);
    expect(convergence([cell([], 4)], [1, 3])).toEqual([]);
  });

  it("stays in doubt after three equal votes", () => {
    expect(convergence([cell([3])], [41])[0].lo).toBeLessThan(0.5);
  });

  it("lies inside its band", () => {
    always(fc.array(anyCell, { maxLength: 3 }), (cells) => convergence(cells, [1, 3, 9]).forEach(expectHonest));
  });
});

describe("the votes needed", () => {
  it.each(reference.votesNeeded)("match SciPy's binomial for $counts", ({ counts, votes, lo, hi }) => {
    const need = votesNeeded(cell(counts));
    expect(need).toMatchObject({ votes, lo, borderline: false });
    expect(Math.abs(need.hi - hi)).toBeLessThanOrEqual(2);
  });

  it("have no upper end when the lead could be chance", () => {
    expect(votesNeeded(cell([14, 11]))).toMatchObject({ votes: expect.any(Number), hi: null, borderline: true });
    expect(votesNeeded(cell([3]))).toEqual({ votes: 1, lo: 1, hi: null, borderline: true });
  });

  it("are null for a tie, or with no readable vote", () => {
    expect(votesNeeded(cell([5, 5]))).toMatchObject({ votes: null, hi: null, borderline: true });
    expect(votesNeeded(cell([], 5))).toEqual({ votes: null, lo: null, hi: null, borderline: true });
  });

  it("lie inside their range", () => {
    always(anyCell, (votes) => {
      const ends = ["lo", "votes", "hi"].map((end) => votesNeeded(votes)[end] ?? Infinity);
      return ends[0] <= ends[1] && ends[1] <= ends[2];
    });
  });
});

describe("accuracy by number of votes", () => {
  const withGold = (gold) => ({ ...cell([18, 7]), gold });

  it("falls with more votes when the gold label is in the minority", () => {
    expect(accuracyByVotes([withGold(1)], [1, 5]).map(({ value }) => value.toFixed(4))).toEqual(["0.2800", "0.1376"]);
  });

  it("counts an item that never got the gold label as wrong, but not as certainly wrong", () => {
    expect(accuracyByVotes([withGold(0), withGold(-1)], [1])[0].value).toBeCloseTo(0.36, 12);
    expect(accuracyByVotes([withGold(-1)], [1])).toEqual([near(wilson(0, 25))]);
  });

  it("lies inside its interval", () => {
    const golden = fc
      .tuple(anyCell, fc.nat())
      .map(([votes, i]) => ({ ...votes, gold: (i % (votes.counts.length + 1)) - 1 }));
    always(fc.array(golden, { maxLength: 3 }), (cells) => accuracyByVotes(cells, [1, 5]).forEach(expectHonest));
  });
});
