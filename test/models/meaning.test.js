import fc from "fast-check";
import { expect, test } from "vitest";
import { leadersOf } from "../../src/kinds/repeat/leaders.js";
import { seededRandom } from "../../src/stats/random.js";

const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);
const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

test("grouping by meaning gives what comparing every cosine in full would", () => {
  const vector = fc.array(fc.integer({ min: -2, max: 4 }), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(fc.array(vector, { size: "medium" }), fc.constantFrom(0, 0.5, 0.92, 1), (vectors, threshold) => {
      const leaders = [];
      const expected = vectors.map((vector, i) => {
        const near = leaders.find((leader) => cosine(vector, vectors[leader]) >= threshold - 1e-13);
        if (near === undefined) leaders.push(i);
        return near ?? i;
      });
      expect(leadersOf(vectors, threshold)).toEqual(expected);
    }),
  );
});

test.each([
  ["every dimension", () => true],
  ["every 64th dimension", (i) => i % 64 === 0],
  ["one dimension", (i) => i === 7],
])("long vectors that differ in %s are joined exactly at the threshold", (name, differs) => {
  const random = seededRandom(name);
  for (let pair = 0; pair < 100; pair++) {
    const a = Array.from({ length: 768 }, () => random() - 0.5);
    const b = a.map((x, i) => (differs(i) ? x + random() - 0.5 : x));
    const joined = [-1e-9, 1e-9].map((nudge) => leadersOf([a, b], cosine(a, b) + nudge)[1] === 0);
    expect(joined).toEqual([true, false]);
  }
});
