import { randomNormal } from "d3-random";
import { describe, expect, it } from "vitest";
import {
  cheapestRuns,
  generalisability,
  generalisabilityAcross,
  planSize,
  seededRandom,
  splitVariance,
  varianceParts,
  variancePartsOfMean,
} from "../../src/stats/index.js";

const pilot = { item: 64, run: 32, df: 23 };

describe("a plan", () => {
  it("gains little from more runs where items dominate", () => {
    expect([3, 100].map((runs) => planSize({ pilot, runs, detect: 2 }))).toEqual([199, 171]);
  });

  it("asks for more items for more power or less width, and never for under six", () => {
    const items = (goal) => planSize({ pilot, runs: 3, ...goal });
    expect([{ detect: 2, power: 0.9 }, { width: 4 }, { detect: 100 }].map(items)).toEqual([265, 98, 6]);
  });

  it("spends on runs only as far as items cost more than calls", () => {
    expect([0, 2, 50].map((itemCost) => cheapestRuns(pilot, itemCost, 20))).toEqual([1, 1, 5]);
    expect(cheapestRuns({ ...pilot, item: 0 }, 50, 20)).toBe(20);
  });
});

describe("a pilot", () => {
  it("has the run noise taken out of the items' differences", () => {
    const pairs = [0, 4, 8].map((shift) => [
      [0, 2],
      [shift, shift + 2],
    ]);
    expect(varianceParts(pairs)).toEqual({ item: 14, run: 4, df: 2 });
  });

  it("with single runs cannot tell items from runs, and with one item says nothing", () => {
    expect(variancePartsOfMean([[0], [4], [8]])).toEqual({ item: 16, run: null, df: 2 });
    expect([variancePartsOfMean([[1, 2]]), variancePartsOfMean([[1], [2]], ["a", "a"])]).toEqual([null, null]);
  });
});

describe("the split of variance", () => {
  it("finds the parts that a grid was made from", () => {
    const normal = randomNormal.source(seededRandom("split"))();
    const [models, prompts] = [
      [0, 0, 2, 2],
      ["a", "b", "a", "b"],
    ];
    const table = Array.from({ length: 3000 }, () => {
      const item = 2 * normal();
      return models.map((model) => {
        const centre = item + model + normal();
        return [0, 1, 2].map(() => centre + 3 * normal());
      });
    });
    const split = splitVariance(table, [models, prompts]);
    expect([split.item, ...split.factors, split.interaction, split.run].map(Math.round)).toEqual([4, 2, 0, 1, 9]);
    expect(generalisabilityAcross(split, 3)).toBeCloseTo(0.5, 1);
  });

  it("uses only complete items, and has no run part without repeats", () => {
    const table = [
      [[1], [2]],
      [[5], [6]],
      [[9], []],
    ];
    expect(splitVariance(table)).toEqual({ items: 2, item: 8, factors: [0.5], interaction: 0, run: null });
    expect(splitVariance(table.slice(1))).toBeNull();
  });

  it("gives one condition's generalisability as item / (item + run / k)", () => {
    const cells = [
      [0, 2],
      [4, 6],
      [7, 11],
      [1, 3],
    ];
    const { item, run } = splitVariance(cells.map((cell) => [cell]));
    expect(generalisability(cells, 5).value).toBeCloseTo(item / (item + run / 5), 10);
    expect(
      [
        [
          [1, 1],
          [2, 2],
        ],
        [
          [1, 1],
          [1, 1],
        ],
      ].map((each) => generalisability(each, 1)?.value),
    ).toEqual([1, undefined]);
  });
});
