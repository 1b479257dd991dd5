import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  bothOrders,
  connectedGroups,
  pairFigures,
  rankSystems,
  sharesOf,
  summarisePairs,
} from "../../src/stats/index.js";
import { always, distribution, expectAllHonest, reference, repeat } from "./helpers.js";

describe("a judge of pairs", () => {
  it("has its preference for a slot told apart from its noise", () => {
    const { win, positionBias, orderEffect } = pairFigures({ ab: [..."aaaab"], ba: [..."abbbb"] });
    expect([win, positionBias, orderEffect]).toEqual([0.5, 0.3, 0.28].map((x) => expect.closeTo(x, 12)));
  });

  it("that always picks the first is wholly biased", () => {
    expect(summarisePairs(repeat({ ab: ["a", "a"], ba: ["b", "b"], gold: "a" }, 10))).toMatchObject({
      winA: { value: 0.5 },
      firstShare: { value: 1 },
      positionBias: { effect: { value: 0.5 }, p: 2 / 1024 },
      positionConsistency: { value: 0 },
      orderEffect: { value: 1 },
      accuracy: { value: 0.5 },
      accuracyBoth: { value: 0 },
    });
  });

  it("gives half a win for a tie, and is wrong when unreadable", () => {
    const found = summarisePairs([
      { ab: ["tie"], ba: ["a"], gold: "a" },
      { ab: ["a"], ba: [null], gold: "a" },
    ]);
    expect([found.winA, found.tieShare, found.firstShare, found.accuracy].map(({ value }) => value)).toEqual(
      [5 / 6, 1 / 3, 0.5, 0.5].map((x) => expect.closeTo(x, 12)),
    );
    expect(found).toMatchObject({ bothOrders: 1, orderEffect: null, agreement: null });
  });

  it("asked in one order has a win rate, and no figure about position", () => {
    expect(summarisePairs(repeat({ ab: ["a", "b"], ba: [] }, 8))).toMatchObject({
      bothOrders: 0,
      winA: { value: 0.5 },
      firstShare: null,
      positionBias: { effect: null, p: null },
      positionConsistency: null,
    });
  });

  it("counts each order once, however many runs it had", () => {
    expect(summarisePairs([{ ab: repeat("a", 9), ba: ["b"] }]).winA.value).toBe(0.5);
    expect(sharesOf(bothOrders({ ab: repeat("a", 9), ba: distribution([["b", 1]]) })).get("a")).toBe(0.5);
  });
});

describe("a ranking", () => {
  const sweep = (prompts) => rankSystems(repeat({ systems: ["x", "y"], ab: ["a", "a"], ba: ["a", "a"] }, prompts));

  it("has choix's strengths, with ties and two systems that never met", () => {
    const { pairs, strengths } = reference.bradleyTerry;
    const { systems, winnerChanges, matchups } = rankSystems(pairs);
    for (const { system, strength } of systems) expect(strength.value).toBeCloseTo(strengths[system], 7);
    expect(systems.map(({ rank }) => rank)).toEqual([1, 2, 3, 4]);
    expect([winnerChanges, matchups.length]).toEqual([null, 10]);
  });

  it("is sure of a clean sweep only when it is long", () => {
    expect([1, 3, 20].map((prompts) => sweep(prompts).systems[0].rankHi)).toEqual([2, 2, 1]);
  });

  it("keeps its winner on a re-run if the judge never wavers, and tosses a coin if the judge does", () => {
    expect(sweep(3).winnerChanges).toBe(0);
    const coin = rankSystems(repeat({ systems: ["x", "y"], ab: ["a", "b"], ba: ["b", "a"] }, 10));
    expect(coin.winnerChanges).toBeCloseTo(0.5, 1);
    expect(coin.systems.map(({ rank }) => rank)).toEqual([1, 1]);
  });

  it("needs readable verdicts that connect all the systems", () => {
    const pair = (systems, verdict) => ({ systems: [...systems], ab: [verdict], ba: [] });
    expect(connectedGroups([[..."ab"], [..."cd"], [..."be"]])).toEqual([[..."abe"], [..."cd"]]);
    expect(rankSystems([pair("ab", "a"), pair("cd", "a"), pair("bc", null)])).toBeNull();
    expect(rankSystems([])).toBeNull();
  });
});

it("any verdicts give honest figures, and each rank lies in its interval", () => {
  const outcome = fc.constantFrom("a", "b", "tie", null);
  const order = fc.oneof(
    fc.array(outcome, { maxLength: 3 }),
    fc.constant(
      distribution([
        ["a", 0.999999],
        ["b", 1e-9],
      ]),
    ),
  );
  const system = fc.constantFrom(..."wxyz");
  const pair = fc.record({
    ab: order,
    ba: order,
    gold: outcome,
    systems: fc.tuple(system, system),
    cluster: fc.option(fc.nat(3)),
  });
  always(fc.array(pair, { maxLength: 20 }), (pairs) => {
    const ranking = rankSystems(pairs);
    expectAllHonest([summarisePairs(pairs), ranking]);
    return ranking?.systems.every(({ rank, rankLo, rankHi }) => rankLo <= rank && rank <= rankHi);
  });
});
