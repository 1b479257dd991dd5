import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  compareAgreement,
  compareLabels,
  compareMeans,
  compareSpread,
  correct,
  flagItems,
} from "../../src/stats/index.js";
import { benjaminiHochberg } from "../../src/stats/multiplicity.js";
import { always, expectHonest, near, reference, repeat } from "./helpers.js";
import { contradicts } from "./scenarios.js";

const split = (a, b) => [...repeat("a", a), ...repeat("b", b)];
const asPairs = (differences) => differences.map((d) => [[0], [d]]);

/** Within 10%, plus three standard errors of SciPy's 400,000 resamples. */
const expectAbout = (p, resampled) =>
  expect(Math.abs(p - resampled)).toBeLessThan(0.1 * resampled + 3 * Math.sqrt(resampled / 400_000));

describe("comparing spread", () => {
  it.each(reference.spread)("matches SciPy's exact test of the Gini mean difference (%#)", ({ pair, p, ratio }) => {
    expect(compareSpread([pair])).toMatchObject({
      p: expect.closeTo(p, 9),
      effect: { value: expect.closeTo(ratio, 9) },
    });
  });

  it.each(reference.spreadResampled)("is close to SciPy's resampled test on larger cells (%#)", ({ pair, p }) => {
    expectAbout(compareSpread([pair]).p, p);
  });

  const [flat, varied] = [repeat(5, 10), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]];

  it("has a test but no ratio when the baseline never varied", () => {
    const { effect, p } = compareSpread([[flat, varied]]);
    expect(effect).toBeNull();
    expect(p).toBeLessThan(0.001);
  });

  it("has no interval when the other condition never varied", () => {
    expect(compareSpread([[varied, flat]]).effect).toEqual({ value: 0, lo: null, hi: null });
  });

  const settled = [
    [20, 25, 30, 70, 75, 80],
    [44, 48, 50, 50, 52, 56],
  ];

  it("finds two items steadier, and speaks only for them", () => {
    const { effect, p, scope } = compareSpread([settled, settled]);
    expect([effect, p, scope]).toEqual([
      near({ value: 0.1441, lo: 0, hi: 0.2155 }, 4),
      expect.closeTo(0.0000155, 7),
      "these items",
    ]);
  });

  it("tells a fix to three items from a fix to items like them", () => {
    const others = Array.from({ length: 21 }, (_, i) => [
      [58, 60, 61, 62, 60, 59],
      [58, 60, 61, 62, 60, 57 + i / 4],
    ]);
    const found = compareSpread([...repeat(settled, 3), ...others]);
    expect(found).toMatchObject({ scope: "items like these", limitedBy: "items" });
    expect([found.these.p < 0.001, found.p > 0.05]).toEqual([true, true]);
  });

  it("matches SciPy's paired t-test of variances over many items", () => {
    const { pairs, p } = reference.pairedVariances;
    expect(compareSpread(pairs).p).toBeCloseTo(Math.max(p, 2 / 2 ** pairs.length), 8);
  });

  it("has no upper end when the baseline's spread could be nothing", () => {
    const { effect } = compareSpread(
      repeat(
        [
          [5, 5, 5, 5, 9],
          [1, 3, 5, 7, 9],
        ],
        2,
      ),
    );
    expect(effect).toMatchObject({ lo: expect.any(Number), hi: null });
  });

  it("sees scores that alternated become constant", () => {
    expect(compareSpread(repeat([[25, 75, 25, 75, 25, 75], repeat(50, 6)], 3)).p).toBeLessThan(0.01);
  });

  it("takes the root of the ratio of mean variances", () => {
    const { effect } = compareSpread([[varied, flat], ...repeat([varied, varied], 3)]);
    expect(effect.value).toBeCloseTo(Math.sqrt(3 / 4), 12);
  });
});

describe("comparing means", () => {
  it.each(reference.shift)("matches SciPy's exact test and Welch interval (%#)", ({ pair, p, effect }) => {
    expect(compareMeans([pair])).toMatchObject({ p: expect.closeTo(p, 9), effect: near(effect, 5) });
  });

  it.each(reference.shiftResampled)("is close to SciPy's resampled test on larger cells (%#)", ({ pair, p }) => {
    expectAbout(compareMeans([pair]).p, p);
  });

  it("permutes within each of a few items", () => {
    const { pairs, p } = reference.shiftWithin;
    expect(compareMeans(pairs)).toMatchObject({ p: expect.closeTo(p, 9), items: 3, scope: "these items" });
  });

  it.each(reference.signFlip)("matches SciPy's exact sign-flip test (%#)", ({ differences, p }) => {
    expect(compareMeans(asPairs(differences))).toMatchObject({ p: expect.closeTo(p, 12), scope: "items like these" });
  });

  it.each(reference.signFlipResampled)("is close to SciPy's resampled sign-flip test (%#)", ({ differences, p }) => {
    expectAbout(compareMeans(asPairs(differences)).p, p);
  });

  it("speaks for other items only once six of them differ", () => {
    const scopeWith = (n) => compareMeans(asPairs([...repeat(1, n), ...repeat(0, 50)])).scope;
    expect([scopeWith(5), scopeWith(6)]).toEqual(["these items", "items like these"]);
  });
});

describe("comparing votes", () => {
  it.each(reference.twoLabels)(
    "matches Fisher's test and Newcombe's interval (%#)",
    ({ before, after, n, p, effect }) => {
      const pair = [split(before, n - before), split(after, n - after)];
      expect(compareLabels([pair])).toMatchObject({ p: expect.closeTo(p, 9), effect: near(effect) });
    },
  );

  it.each(reference.labels)("matches SciPy's exact test of chi-squared (%#)", ({ pair, p }) => {
    expect(compareLabels([pair]).p).toBeCloseTo(p, 9);
  });

  it.each(reference.labelsResampled)("is close to SciPy's resampled test on larger cells", ({ pair, p }) => {
    expectAbout(compareLabels([pair]).p, p);
  });

  it("sees labels shift when items move in opposite directions", () => {
    const pair = [split(9, 1), split(1, 9)];
    const { effect, p } = compareLabels([...repeat(pair, 5), ...repeat(pair.toReversed(), 5)]);
    expect(effect.value).toBeCloseTo(0.8, 12);
    expect(p).toBeLessThan(0.01);
  });

  it("sees a label gain with one vote per item", () => {
    expect(compareLabels([...repeat([["a"], ["b"]], 10), ...repeat([["a"], ["a"]], 30)]).p).toBeCloseTo(2 / 1024, 12);
  });

  it("sees agreement rise", () => {
    const { effect, p } = compareAgreement([[split(10, 10), split(20, 0)]]);
    expect(effect.value).toBeCloseTo(10 / 19, 12);
    expect(p).toBeLessThan(0.001);
  });

  it("does not take a new winner for a change in agreement", () => {
    expect(compareAgreement([[split(10, 0), split(1, 9)]]).p).toBeCloseTo(1, 12);
  });
});

describe.each([compareSpread, compareMeans, compareAgreement, compareLabels].map((f) => [f.name, f]))(
  "%s",
  (_, compare) => {
    const side = fc.array(fc.constantFrom(0.1, 0.2, 0.3, 0.3, 7), { maxLength: 30, size: "max" });
    const anyPairs = fc.array(fc.tuple(side, side), { maxLength: 8 });

    it("gives nulls with nothing to compare", () => {
      expect(compare([[[1, 2], []]])).toMatchObject({ effect: null, p: null, items: 0, scope: "these items" });
      expect(compare([[[1], [2]]]).p).toBeNull();
    });

    it.each([1, 3, 100])("finds nothing, and is not sure of it, when %i items always answer the same", (items) => {
      const { effect, p } = compare(repeat([repeat(0.1, 10), repeat(0.1, 7)], items));
      expect(p).toBe(1);
      expectHonest(effect);
    });

    it("gives a p-value above 0 and an honest effect for any answers", () => {
      always(anyPairs, (pairs) => {
        const found = compare(pairs);
        for (const { effect } of [found, found.these]) expectHonest(effect);
        return [found, found.these].every(({ p }) => p === null || (p > 0 && p <= 1));
      });
    });

    it("never lets an interval contradict its p, however it is corrected", () => {
      const shifted = anyPairs.map((pairs) => pairs.map(([a, b]) => [a, b.map((x) => Math.min(x, 0.2))]));
      always(fc.array(fc.oneof(anyPairs, shifted), { minLength: 1, maxLength: 2 }), fc.nat(20), (sets, untested) =>
        correct(
          sets.map((pairs) => compare(pairs)),
          untested,
        ).every((found) => !contradicts(found, found.noEffect) && !contradicts(found.these, found.noEffect)),
      );
    });

    it("gives the same p-value whichever condition is the baseline", () => {
      always(anyPairs, (pairs) => {
        const [forward, backward] = [pairs, pairs.map((pair) => pair.toReversed())].map((each) => compare(each).p);
        // Far from 5%, one direction may be counted exactly and the other only roughly.
        return Math.abs(forward - backward) < 0.02 || Math.min(forward, backward) > 0.3;
      });
    });

    it("can single out one changed item among 10,000", () => {
      const { p } = compare([[Array.from({ length: 40 }, (_, i) => i % 8), repeat(20, 40)]]);
      expect(benjaminiHochberg([p, ...repeat(1, 9999)])[0]).toBeLessThan(0.05);
    });
  },
);

it("counts a cluster of items once, and speaks for other items only from six clusters", () => {
  const pairs = asPairs(repeat(1, 12));
  const inClusters = (n) =>
    compareMeans(
      pairs,
      1,
      pairs.map((_, i) => i % n),
    );
  expect(inClusters(6)).toMatchObject({ p: 2 / 64, scope: "items like these" });
  expect(inClusters(4).scope).toBe("these items");
});

it("corrects both scopes for versions that were tried and are not shown", () => {
  const found = compareMeans(asPairs([1, 2, 3, 4, 5, 6]));
  const [corrected] = correct([found], 4);
  expect([corrected.p, corrected.these.p]).toEqual([5 * found.p, 5 * found.these.p]);
  expect([found.effect.lo > 0, corrected.effect.lo]).toEqual([true, 0]);
});

describe("flagging items", () => {
  const steady = [58, 59, 60, 60, 61, 62, 60, 57, 63, 60];
  const coin = [25, 75, 26, 74, 24, 77, 25, 75, 73, 27];
  const flags = (pairs) => flagItems(pairs, "numbers", compareSpread(pairs));

  it("names the item that was fixed, and no other", () => {
    const found = flags([[coin, steady.map((x) => x - 10)], ...repeat([steady, steady.toReversed()], 10)]);
    expect(found.map(({ moved }) => moved)).toEqual([true, ...repeat(false, 10)]);
    expect([found[0].spread.q < 0.05, found[0].shift.q]).toEqual([true, 1]);
  });

  it("takes a rise in every score for a shift, and not for a change in spread", () => {
    const found = flags(repeat([steady, steady.map((x) => x + 7)], 10));
    expect(found.every(({ spread, shift }) => spread.q > 0.5 && shift.q < 0.001 && shift.effect === 7)).toBe(true);
  });

  it("does not flag a spread against the overall direction", () => {
    const found = flags([...repeat([coin, steady], 8), [steady, coin]]);
    expect([found[0].spread.q < 0.05, found[8].spread.q]).toEqual([true, 1]);
  });

  it("has no q for an item with too few answers", () => {
    expect(flags([[[], [1]]])).toEqual([
      { spread: { effect: null, q: null }, shift: { effect: null, q: null }, moved: false },
    ]);
  });
});
