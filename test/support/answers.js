/** `make` for each of n items, as `recorded` takes them. */
export const over = (n, make) => Object.fromEntries(Array.from({ length: n }, (_, i) => [`i${i}`, make(i)]));

/** Ten scores about `centre`. */
export const around = (centre, width) => [-2, -1, 0, 1, 2, -2, -1, 0, 1, 2].map((step) => centre + step * width);

/** Items i0, i1… with the columns that `make` gives each. */
export const itemsOf = (n, make) => Array.from({ length: n }, (_, i) => ({ id: `i${i}`, ...make(i) }));
