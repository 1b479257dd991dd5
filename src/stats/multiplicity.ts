type PValues = readonly (number | null)[];

/** The positions of the tests that were made, smallest p first. */
const ranked = (ps: PValues) => [...ps.keys()].filter((i) => ps[i] !== null).sort((a, b) => ps[a]! - ps[b]!);

/** p-values adjusted to control the chance of any false alarm (Holm 1979). Nulls stay, and count as no test. */
export function holm(ps: PValues): (number | null)[] {
  const adjusted = [...ps];
  let floor = 0;
  ranked(ps).forEach((at, rank, tests) => {
    floor = Math.max(floor, ps[at]! * (tests.length - rank));
    adjusted[at] = Math.min(1, floor);
  });
  return adjusted;
}

/** p-values adjusted to control the false discovery rate (Benjamini and Hochberg 1995), times `scale`. Nulls stay. */
export function benjaminiHochberg(ps: PValues, scale = 1): (number | null)[] {
  const adjusted = [...ps];
  const tests = ranked(ps);
  let ceiling = 1;
  for (let rank = tests.length; rank > 0; rank--) {
    const at = tests[rank - 1]!;
    ceiling = Math.min(ceiling, scale * ps[at]! * (tests.length / rank));
    adjusted[at] = ceiling;
  }
  return adjusted;
}
