/** The value under `key`, made and kept on first use. */
export function obtain<K, V>(map: Map<K, V>, key: K, make: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

/** `compute`, run once for each argument. */
export function memoise<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => obtain(known, key, compute);
}

export function groupBy<T, K>(values: Iterable<T>, key: (value: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const value of values) obtain(groups, key(value), () => []).push(value);
  return groups;
}

export const isPresent = <T>(value: T): value is NonNullable<T> => value !== null && value !== undefined;

/** The values that are present, once each, in order of first appearance. */
export const distinct = <T>(values: Iterable<T>): NonNullable<T>[] => [...new Set(values)].filter(isPresent);

export function countIf<T>(values: Iterable<T>, test: (value: T) => unknown): number {
  let n = 0;
  for (const value of values) if (test(value)) n++;
  return n;
}

export function firstDuplicate<T>(values: Iterable<T>): T | undefined {
  const seen = new Set<T>();
  for (const value of values) if (seen.size === seen.add(value).size) return value;
  return undefined;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The object with only these keys. */
export function only<T extends object, Key extends keyof T>(object: T, ...keys: Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.filter((key) => object[key] !== undefined).map((key) => [key, object[key]])) as Pick<
    T,
    Key
  >;
}
