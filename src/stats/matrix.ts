// The little linear algebra that a ranking needs, on small symmetric matrices.

export type Matrix = Float64Array[];

export const square = (size: number, fill = 0): Matrix =>
  Array.from({ length: size }, () => new Float64Array(size).fill(fill));

export function dot(a: ArrayLike<number>, b: ArrayLike<number>, length = a.length): number {
  let total = 0;
  for (let i = 0; i < length; i++) total += a[i]! * b[i]!;
  return total;
}

/** Adds `weight` times the outer product of eᵢ − eⱼ with itself. */
export function addContrast(matrix: Matrix, i: number, j: number, weight: number): void {
  matrix[i]![i]! += weight;
  matrix[j]![j]! += weight;
  matrix[i]![j]! -= weight;
  matrix[j]![i]! -= weight;
}

/** The lower triangle L with L·Lᵀ = matrix. A direction with no variance gets a column of zeros. */
export function cholesky(matrix: Matrix): Matrix {
  const root = square(matrix.length);
  root.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      const left = matrix[i]![j]! - dot(row, root[j]!, j);
      if (j < i) row[j] = root[j]![j]! > 0 ? left / root[j]![j]! : 0;
      else row[i] = left > 1e-10 * matrix[i]![i]! ? Math.sqrt(left) : 0;
    }
  });
  return root;
}

/** x such that L·Lᵀ·x = b. */
export function solve(root: Matrix, b: ArrayLike<number>): Float64Array {
  const x = Float64Array.from(b);
  for (const [i, row] of root.entries()) x[i] = (x[i]! - dot(row, x, i)) / row[i]!;
  for (let i = x.length - 1; i >= 0; i--) {
    x[i]! /= root[i]![i]!;
    for (let j = 0; j < i; j++) x[j]! -= root[i]![j]! * x[i]!;
  }
  return x;
}

/** H⁻¹·M·H⁻¹, given the Cholesky root of H. */
export function sandwich(root: Matrix, middle: Matrix): Matrix {
  const half = middle.map((row) => solve(root, row));
  return half.map((_, i) =>
    solve(
      root,
      half.map((row) => row[i]!),
    ),
  );
}
