// Simulated judges, shared by the quick test and bench/simulation.js.

/** Each is a list of answers and their chances. */
export const SCORES = {
  wide: { values: [45, 52, 55, 58, 62, 65, 68], chances: [0.15, 0.1, 0.1, 0.1, 0.2, 0.2, 0.15] },
  banded: { values: [60, 62, 65, 70], chances: [0.15, 0.1, 0.6, 0.15] },
  peaked: { values: [3, 4, 5], chances: [0.05, 0.9, 0.05] },
  two: { values: [3, 4], chances: [0.7, 0.3] },
  outlier: { values: [20, 70, 75, 80], chances: [0.05, 0.3, 0.45, 0.2] },
  even: { values: [0, 1], chances: [0.5, 0.5] },
};

const labelled = (chances) => ({ values: [...chances.keys()], chances });

export const LABELS = {
  coin: labelled([0.5, 0.5]),
  steady: labelled([0.9, 0.1]),
  four: labelled([0.55, 0.25, 0.15, 0.05]),
  open: labelled([0.4, ...Array(30).fill(0.02)]),
  flat: labelled(Array(20).fill(0.05)),
};

/** Sets of issues. */
export const REVIEWS = { values: [[], [1], [1, 2], [1, 3], [1, 2, 3], [4]], chances: [0.1, 0.3, 0.2, 0.15, 0.15, 0.1] };

/** The same judge, with each score moved up or each label renamed. */
export const moved = ({ values, chances }) => ({ values: values.map((value) => value + 7), chances });

export function draw({ values, chances }, n, random) {
  return Array.from({ length: n }, () => {
    let left = random();
    let i = 0;
    while (i < values.length - 1 && left >= chances[i]) left -= chances[i++];
    return values[i];
  });
}

/** `runs` is one number, or one for each side. */
export function drawPairs({ baseline, other, items, runs }, random) {
  const [before, after = before] = [runs].flat();
  return Array.from({ length: items }, () => [draw(baseline, before, random), draw(other, after, random)]);
}

export function shareOfTrials(trials, happens) {
  let hits = 0;
  for (let trial = 0; trial < trials; trial++) if (happens()) hits++;
  return hits / trials;
}

export const isAlarm = ({ p }) => p !== null && p <= 0.05;

/** An end that is withheld claims nothing, so it cannot miss. */
export const covers = (estimate, truth) =>
  truth >= (estimate?.lo ?? -Infinity) - 1e-9 && truth <= (estimate?.hi ?? Infinity) + 1e-9;

/** Whether an interval and its p-value tell different stories. */
export function contradicts({ effect, p }, noEffect) {
  if (p === null || !effect || (effect.lo === null && effect.hi === null)) return false;
  return isAlarm({ p }) === (noEffect >= (effect.lo ?? -Infinity) && noEffect <= (effect.hi ?? Infinity));
}
