// Strengths such that i beats j with chance 1 / (1 + exp(sⱼ − sᵢ)) (Bradley and Terry 1952).
import { max, sum } from "d3-array";
import { addContrast, cholesky, type Matrix, solve, square } from "./matrix.js";

/** Two systems that met, by position, and the wins of each. Both must be above zero. */
export interface Meeting {
  a: number;
  b: number;
  won: number;
  lost: number;
}

export interface Fit {
  /** Natural logs, with a mean of zero. */
  strengths: Float64Array;
  /** The Cholesky root of the information, with the mean pinned so that it can be inverted. */
  root: Matrix;
}

export const winChance = (strengths: Float64Array, a: number, b: number) =>
  1 / (1 + Math.exp(strengths[b]! - strengths[a]!));

const MOST_STEPS = 100;

/** The maximum likelihood, by Newton's method. The meetings must connect all the systems. */
export function fitStrengths(meetings: readonly Meeting[], systems: number): Fit {
  let strengths = new Float64Array(systems);
  const loss = (at: Float64Array) =>
    -sum(meetings, ({ a, b, won, lost }) => won * Math.log(winChance(at, a, b)) + lost * Math.log(winChance(at, b, a)));
  for (let steps = 1; ; steps++) {
    const information = square(systems, 1);
    const gradient = new Float64Array(systems);
    for (const { a, b, won, lost } of meetings) {
      const chance = winChance(strengths, a, b);
      addContrast(information, a, b, (won + lost) * chance * (1 - chance));
      gradient[a]! += won - (won + lost) * chance;
      gradient[b]! -= won - (won + lost) * chance;
    }
    const root = cholesky(information);
    const step = solve(root, gradient);
    if (max(step, Math.abs)! < 1e-8 || steps === MOST_STEPS) return { strengths, root };
    // Far from the maximum a whole step can overshoot.
    const [from, ceiling] = [strengths, loss(strengths) * (1 + 1e-12)];
    let length = 2;
    do {
      length /= 2;
      strengths = from.map((strength, i) => strength + length * step[i]!);
    } while (loss(strengths) > ceiling);
  }
}
