type Scalar = string | number | boolean | null;

/** The rows of a DataFrame or Series. danfo marks a missing value with NaN. */
export function frameRows(frame: { columns: string[]; values: unknown[] }): Record<string, Scalar>[] {
  return frame.values.map((row) => {
    const cells = (Array.isArray(row) ? row : [row]) as Scalar[];
    return Object.fromEntries(
      frame.columns.map((name, i) => [name, Number.isNaN(cells[i]) ? null : (cells[i] ?? null)]),
    );
  });
}

export const isFrame = (value: unknown): value is { columns: string[]; values: unknown[] } =>
  typeof value === "object" && value !== null && "$isSeries" in value;
