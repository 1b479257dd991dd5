import { whole } from "../base/text.js";
import type { Unit } from "./types.js";

// How figures are written, in sentences and tables alike. Nothing here depends on the locale.

/** Three significant digits, or the whole number where that is longer. */
export function figure(value: number): string {
  if (Math.abs(value) >= 100) return whole(value);
  return String(
    Number(
      Math.abs(value) < 1 && Math.abs(value) >= 0.1 ? value.toFixed(2) : value.toPrecision(Math.abs(value) < 1 ? 2 : 3),
    ),
  );
}

/** Two significant digits, which are enough in a sentence. */
export function rounded(value: number): string {
  const near = Number(value.toPrecision(2));
  return Math.abs(near) >= 1000 ? whole(near) : String(near);
}

/** Never rounds "almost all" up to 100%, nor "a few" down to 0%. */
export function percent(share: number): string {
  const edge = Math.min(Math.abs(share), Math.abs(1 - share));
  if (edge > 1e-9 && edge < 0.0005) return share < 0.5 ? "<0.1%" : ">99.9%";
  return `${Number((share * 100).toFixed(edge < 0.01 ? 1 : 0))}%`;
}

const pValue = (p: number): string => (p < 0.001 ? "<0.001" : String(Number(p.toPrecision(2))));

export const significance = (p: number): string => (p < 0.001 ? "p < 0.001" : `p = ${pValue(p)}`);

export const signed = (format: (value: number) => string) => (value: number) =>
  `${value > 0 ? "+" : ""}${format(value)}`;

/** A change in a share, in percentage points. */
export const points = signed((share) => percent(share).replace("%", ""));

/** A value that was given or read, and not estimated, with all the digits that tell it from its neighbours. */
export const exact = (value: number): string => String(Number(value.toPrecision(8)));

export const seconds = (ms: number): string => (ms < 1000 ? `${figure(ms)} ms` : `${figure(ms / 1000)} s`);

const FORMATS: Record<Unit, (value: number) => string> = {
  text: exact,
  flag: exact,
  count: (value) => (Number.isInteger(value) ? whole(value) : figure(value)),
  figure,
  exact,
  share: percent,
  points,
  p: pValue,
  ms: seconds,
};

/** A user's own number has no unit. It may be an id or a year, so a whole one stays as it is. */
const plain = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));

export const formatOf = (unit: Unit | undefined): ((value: number) => string) => (unit ? FORMATS[unit] : plain);
