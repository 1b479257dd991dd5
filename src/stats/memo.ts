const CAPACITY = 50_000;

/** A store for results of a pure function. Model answers repeat, so most tallies have been worked out before. */
export function memo<T>(): (key: string | number, compute: () => T) => T {
  const results = new Map<string | number, T>();
  return (key, compute) => {
    let result = results.get(key);
    if (result === undefined) {
      if (results.size >= CAPACITY) results.clear();
      result = compute();
      results.set(key, result);
    }
    return result;
  };
}
