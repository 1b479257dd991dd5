import { expect, it } from "vitest";
import { benjaminiHochberg, holm } from "../../src/stats/multiplicity.js";
import { reference } from "./helpers.js";

it.each([
  ["holm", holm],
  ["fdr_bh", benjaminiHochberg],
])("%s matches statsmodels, and passes nulls through", (name, adjust) => {
  const expected = reference.adjusted[name].map((p) => expect.closeTo(p, 12));
  expect(adjust([null, ...reference.adjusted.ps, null])).toEqual([null, ...expected, null]);
  expect(adjust([])).toEqual([]);
});
