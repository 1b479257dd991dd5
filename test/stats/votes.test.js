import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  accuracyCurve,
  convergenceCurve,
  leadOf,
  majority,
  voteCell,
  votesNeeded,
  wilson,
} from "../../src/stats/index.js";
import { bandOf } from "../../src/stats/votes.js";
import { always, distribution, expectAllHonest, near, reference, repeat } from "./helpers.js";

const cell = (counts, unreadable = 0) => ({ counts, unreadable });
const anyCell = fc
  .tuple(fc.array(fc.integer({ min: 1, max: 30 }), { maxLength: 5 }), fc.nat(4))
  .map(([counts, unreadable]) => ({ counts: counts.sort((a, b) => b - a), unreadable }));

const pMajority = (votes, k) => bandOf(votes, 0, [k])[0].value;
const convergence = (cells, ks) => convergenceCurve(cells, ks).map((point) => point.majority);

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

  it("stays at a half for a tie", () => {
    expect(pMajority(cell([5, 5]), 41)).toBeCloseTo(0.5, 10);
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
    expect(convergence([cell([3])], [3])[0].lo).toBeLessThan(0.5);
  });

  it("lies inside its band", () => {
    always(fc.array(anyCell, { maxLength: 3 }), (cells) => expectAllHonest(convergenceCurve(cells, [1, 3, 9])));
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

  it("counts an item that never got the gold label as wrong, but not as certainly wrong", () => {
    expect(accuracyCurve([withGold(0), withGold(-1)], [1])[0].majority.value).toBeCloseTo(0.36, 12);
    expect(accuracyCurve([withGold(-1)], [1])[0].majority).toEqual(near(wilson(0, 25)));
  });

  it("gives 18 right of 25 these chances with five votes", () => {
    const [{ majority, passAny, passAll }] = accuracyCurve([withGold(0)], [5]);
    const [{ repeat }] = convergenceCurve([withGold(0)], [5]);
    expect([majority, passAny, passAll, repeat].map(({ value }) => value.toFixed(4))).toEqual([
      "0.8870",
      "0.9996",
      "0.1613",
      "0.7806",
    ]);
  });

  it("claims nothing past the votes drawn, or for a few items that have more", () => {
    const cells = (short) => [...repeat({ ...cell([2, 1]), gold: 0 }, short), ...repeat(withGold(0), 10 - short)];
    const points = (short) => accuracyCurve(cells(short), [3, 25, 27]).map(({ k, items }) => [k, items]);
    expect(points(1)).toEqual([
      [3, 10],
      [25, 9],
    ]);
    expect(points(5)).toEqual([[3, 10]]);
    expect(convergenceCurve([cell([4, 1])], [1, 3, 7]).map(({ repeat }) => repeat?.value.toFixed(1))).toEqual([
      "0.6",
      undefined,
    ]);
  });

  it("draws any number of votes from token probabilities", () => {
    const chances = {
      ...voteCell(
        distribution([
          ["no", 0.2],
          ["yes", 0.8],
        ]),
      ),
      gold: 0,
    };
    expect(accuracyCurve([chances], [3, 15]).map(({ majority }) => majority.value.toFixed(3))).toEqual([
      "0.896",
      "0.996",
    ]);
    expect(convergenceCurve([chances], [3])[0].repeat.value).toBeCloseTo(0.896 ** 2 + 0.104 ** 2, 10);
  });

  it("lies inside its interval", () => {
    const golden = fc
      .tuple(anyCell, fc.nat())
      .map(([votes, i]) => ({ ...votes, gold: (i % (votes.counts.length + 1)) - 1 }));
    always(fc.array(golden, { maxLength: 3 }), (cells) => expectAllHonest(accuracyCurve(cells, [1, 5])));
  });
});

describe("against a list of every group of votes", () => {
  /** Each way to take k of the votes, with the votes left. */
  function groups(votes, k) {
    if (k === 0) return [[[], votes]];
    return votes.flatMap((vote, i) =>
      groups(votes.slice(i + 1), k - 1).map(([taken, left]) => [
        [vote, ...taken],
        [...votes.slice(0, i), ...left],
      ]),
    );
  }
  const share = (list, test) => list.reduce((total, each) => total + test(each), 0) / list.length;
  const repeatOf = (votes, k) =>
    share(groups(votes, k), ([first, left]) =>
      majority(first) === null ? 0 : share(groups(left, k), ([second]) => majority(second) === majority(first)),
    );
  const cellOf = (votes) => {
    const counted = votes.filter((vote) => vote !== null);
    return voteCell(counted, votes.length - counted.length);
  };

  it("the majority, pass@k, pass^k and p_repeat are exact", () => {
    const others = fc.array(fc.constantFrom("a", "b", "c", null), { minLength: 4, maxLength: 4 });
    always(others, fc.integer({ min: 1, max: 4 }), (rest, k) => {
      const votes = ["a", "a", "a", "a", ...rest];
      const taken = groups(votes, k).map(([group]) => group);
      const [point] = accuracyCurve([{ ...cellOf(votes), gold: 0 }], [k]);
      expect(point.majority.value).toBeCloseTo(
        share(taken, (group) => majority(group) === "a"),
        10,
      );
      expect(point.passAny.value).toBeCloseTo(
        share(taken, (group) => group.includes("a")),
        10,
      );
      expect(point.passAll.value).toBeCloseTo(
        share(taken, (group) => group.every((vote) => vote === "a")),
        10,
      );
      expect(convergenceCurve([cellOf(votes)], [k])[0].repeat.value).toBeCloseTo(repeatOf(votes, k), 10);
    });
  });

  it("p_repeat is close where there are too many rivals to count", () => {
    const votes = [..."aaaaabbcdefgh", null];
    expect(Math.abs(convergenceCurve([cellOf(votes)], [3])[0].repeat.value - repeatOf(votes, 3))).toBeLessThan(0.01);
  });
});

it("the lead is the gap to the runner-up, as a share of all votes", () => {
  expect([cell([3]), cell([2, 1], 1), cell([2, 2]), cell([])].map(leadOf)).toEqual([1, 0.25, 0, null]);
});
