import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { meanOverItems, shareOverItems } from "../../src/stats/items.js";
import { majority, tally, wilson } from "../../src/stats/shares.js";
import { always, expectHonest, near, reference, repeat } from "./helpers.js";

describe("a share", () => {
  it.each(reference.wilson)("has the interval that statsmodels gives for $k of $n", ({ k, n, ...expected }) => {
    expect(wilson(k, n)).toEqual(near(expected, 10));
  });

  it.each([
    [18, 25, 0.5242, 0.8572],
    [12, 12, 0.7575, 1],
    [46, 48, 0.8602, 0.9885],
    [2, 10, 0.0567, 0.5098],
  ])("of %i in %i lies between %f and %f", (k, n, lo, hi) => {
    expect(wilson(k, n)).toEqual(near({ value: k / n, lo, hi }, 4));
  });

  it("of nothing is null", () => {
    expect(wilson(0, 0)).toBeNull();
  });
});

describe("counting votes", () => {
  it("puts the commonest first and keeps ties in order of appearance", () => {
    expect([...tally([..."bacca"])].join(" ")).toBe("a,2 c,2 b,1");
  });

  it("elects the label with the most votes, however many are unreadable", () => {
    expect(majority([null, "a", null, "b", "c", "c", null])).toBe("c");
    expect(majority([0, 0, 1])).toBe(0);
  });

  it.each([[[]], [[null]], [["a", "b"]], [["a", "a", "b", "b", "c"]]])("elects nothing from %j", (votes) => {
    expect(majority(votes)).toBeNull();
  });
});

describe("a figure over items", () => {
  it.each(reference.meanOverItems)("has SciPy's t-interval (%#)", ({ values, ...expected }) => {
    expect(meanOverItems(values)).toEqual(near(expected, 5));
  });

  it("stays inside its bounds", () => {
    expect(meanOverItems([0, 1], [0, 1])).toEqual({ value: 0.5, lo: 0, hi: 1 });
  });

  it("has no interval from one item, or from equal items with no bounds", () => {
    expect(meanOverItems([])).toBeNull();
    expect(meanOverItems([0.5], [0, 1])).toEqual({ value: 0.5, lo: null, hi: null });
    expect(meanOverItems([0.3, 0.1 + 0.2])).toEqual({ value: 0.3, lo: null, hi: null });
  });

  it("allows for unseen items when every item has the same share", () => {
    expect(shareOverItems(repeat({ k: 10, n: 10 }, 12))).toEqual(near(wilson(12, 12)));
    expect(shareOverItems(repeat({ k: 5, n: 10 }, 10))).toEqual(near({ value: 0.5, lo: 0.361, hi: 0.639 }, 3));
  });

  it("uses Wilson's interval where the answers are independent", () => {
    const once = (k) => ({ k, n: 1 });
    expect(shareOverItems([{ k: 18, n: 25 }])).toEqual(wilson(18, 25));
    expect(shareOverItems([1, 1, 0].map(once))).toEqual(wilson(2, 3));
  });

  it("weights items equally and skips those with no answers", () => {
    const counts = [100, 2, 0].map((n) => ({ k: n === 2 ? 2 : 0, n }));
    expect(shareOverItems(counts).value).toBe(0.5);
    expect(shareOverItems(counts.slice(2))).toBeNull();
  });

  it("counts the items of a cluster as one draw", () => {
    const values = [1, 4, 2, 8];
    expect(meanOverItems([...values, ...values], undefined, [..."abcdabcd"])).toEqual(near(meanOverItems(values)));
    expect(meanOverItems(values, undefined, [null, null, "a", undefined])).toEqual(near(meanOverItems(values)));
    expect(meanOverItems(values, [0, 10], [..."aaaa"])).toEqual({ value: 3.75, lo: null, hi: null });
  });

  it("never claims certainty", () => {
    const count = fc.tuple(fc.nat(3), fc.nat(3)).map(([k, misses]) => ({ k, n: k + misses }));
    always(fc.array(count), (counts) => expectHonest(shareOverItems(counts)));
  });
});
