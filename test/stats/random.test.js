import { expect, it } from "vitest";
import { seededRandom, shuffled } from "../../src/stats/random.js";

const letters = Object.freeze([..."abcdefghij"]);
const order = (seed) => shuffled(letters, seededRandom(seed)).join("");

it("a seed always gives the same order, and its neighbour another", () => {
  expect(order(1)).toBe(order(1));
  expect(order(1)).not.toBe(order(2));
});

it("a shuffle keeps every member", () => {
  expect([...order("any")].sort()).toEqual(letters);
});
