import { sum } from "d3-array";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { callsAgree, evidenceForRaw, samplesFit, temper } from "../../src/stats/index.js";
import { always, distribution, repeat } from "./helpers.js";

const logs = (...chances) => chances.map(Math.log);
const about = (...values) => values.map((value) => expect.closeTo(value, 10));

describe("tempering", () => {
  it("raises each chance to 1 / T, and at 0 keeps only the likeliest", () => {
    const at = (temperature) => temper(logs(0.25, 0.75), { temperature });
    expect([1, 0.5, 0].map(at)).toEqual([about(0.25, 0.75), about(0.1, 0.9), [0, 1]]);
  });

  it("keeps the fewest tokens that reach top_p", () => {
    expect(temper(logs(0.1, 0.6, 0.3), { temperature: 1, topP: 0.8 })).toEqual(about(0, 2 / 3, 1 / 3));
  });

  it("leaves room for unlisted tokens: less when cool, more when hot, and none that top_p cuts off", () => {
    const mass = (sampler) => sum(temper([...logs(0.7, 0.2, 0.05), -9999], sampler));
    expect([mass({ temperature: 1 }), mass({ temperature: 1, topP: 0.85 })]).toEqual(about(0.95, 1));
    expect([mass({ temperature: 0.7 }) > 0.95, mass({ temperature: 1.5 }) < 0.8]).toEqual([true, true]);
  });

  it("gives chances that sum to at most 1, whatever a server lists", () => {
    const listed = fc.array(fc.constantFrom(0, -0.01, -1, -3, -40, -700, -9999), { maxLength: 5 });
    always(listed, fc.constantFrom(0, 0.01, 0.7, 1, 2), fc.constantFrom(0, 0.5, 1), (logprobs, temperature, topP) => {
      const chances = temper(logprobs, { temperature, topP });
      return chances.every((chance) => chance >= 0) && sum(chances) <= 1 + 1e-12;
    });
  });
});

it("calls agree when they differ by a point, and not by thirty", () => {
  const calls = (...yeses) =>
    distribution(
      ...yeses.map((yes) => [
        ["yes", yes],
        ["no", 1 - yes],
      ]),
    );
  expect([calls(0.74, 0.746), calls(0.74, 0.74, 0.44)].map((cell) => callsAgree(cell).agree)).toEqual([true, false]);
});

describe("sampled values", () => {
  const chances = new Map([
    ["yes", 0.7],
    ["no", 0.3],
  ]);
  const fits = (counts) =>
    samplesFit(Object.entries(counts).flatMap(([value, n]) => repeat({ chances, value }, n))).fits;

  it("fit when they follow the chances, or when they are too few to tell", () => {
    expect([fits({ yes: 29, no: 11 }), fits({ no: 3 }), fits({})]).toEqual([true, true, true]);
  });

  it("do not fit when they never vary, favour the wrong value, or were given no chance", () => {
    expect([fits({ yes: 40 }), fits({ yes: 12, no: 28 }), fits({ yes: 2, maybe: 1 })]).toEqual([false, false, false]);
  });

  it("show whether the listed values come before the temperature", () => {
    const evidence = (first) =>
      evidenceForRaw(
        repeat(0, first)
          .concat(repeat(1, 100 - first))
          .map((chosen) => ({ logprobs: logs(0.75, 0.25), chosen })),
        { temperature: 0.5 },
      );
    expect([evidence(90) > 3, evidence(75) < -3]).toEqual([true, true]);
  });
});
