import { resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { type RubricOption, rubricObject } from "./options.js";
import type { Band, Rubric } from "./types.js";
import { validate } from "./validate.js";
import { fromYaml } from "./yaml.js";

type Scale = readonly [number, number];

/** A rubric from its object or file, with its bands checked against the scale, if there is one. */
export function loadRubric(option: RubricOption | undefined, dir: string, scale?: Scale): Rubric | null {
  if (option === undefined || option === null) return null;
  if (typeof option !== "string") return checked(option, scale);
  if (/\s/.test(option) && !/\.\w{2,4}$/.test(option)) {
    throw new InputError("must be a file or an object. For a rubric of plain text, write { instructions: … }.");
  }
  const file = resolve(dir, option);
  if (/\.(txt|md)$/i.test(file)) return { instructions: readText(file).trim(), bands: [] };
  return fromYaml(file, (data) => checked(Array.isArray(data) ? { bands: data } : data, scale));
}

function checked(data: unknown, scale?: Scale): Rubric {
  const { bands = [], ...rest } = validate(rubricObject, data);
  if (bands.length === 0 && !rest.instructions) throw new InputError("is empty. Give bands, instructions or both.");
  const rubric = { ...rest, bands: bands.map((band) => ({ ...band, label: band.label ?? span(band) })) };
  if (bands.length > 0) checkBands(rubric.bands, scale);
  return rubric;
}

const span = ({ min, max }: { min: number; max: number }) => (min === max ? `${min}` : `${min}-${max}`);

function checkBands(bands: Band[], scale?: Scale): void {
  const refuse = (band: Band, problem: string) => new InputError(problem, ["bands", bands.indexOf(band)]);
  const sorted = bands.toSorted((a, b) => a.min - b.min);
  // Bands are written to some precision: 0-19 and 20-39 meet, as do 0-0.49 and 0.5-1.
  const decimals = Math.max(
    ...bands.flatMap(({ min, max }) => [min, max]).map((n) => String(n).split(".")[1]?.length ?? 0),
  );
  const step = 10 ** -decimals;

  sorted.forEach((band, i) => {
    const below = sorted[i - 1];
    if (band.min > band.max) throw refuse(band, `min ${band.min} is above max ${band.max}. Swap them.`);
    if (below && band.min <= below.max) {
      throw refuse(band, `the bands ${span(below)} and ${span(band)} overlap. Give each score one band.`);
    }
    if (below && band.min - below.max > step * 1.5) {
      throw refuse(band, `there is a gap between the bands ${span(below)} and ${span(band)}. Widen one.`);
    }
  });
  const [first, last] = [sorted[0]!, sorted.at(-1)!];
  if (scale && (first.min !== scale[0] || last.max !== scale[1])) {
    throw refuse(
      first.min === scale[0] ? last : first,
      `the bands run from ${first.min} to ${last.max}, but the scale from ${scale[0]} to ${scale[1]}. Make them match.`,
    );
  }
}

/** The rubric as the model reads it. It is part of the request, so any change here redraws every logged sample. */
export function rubricText(rubric: Rubric | null): string {
  if (!rubric) return "";
  const lines = rubric.bands.map((band) => {
    const label = band.label === span(band) ? "" : ` (${band.label})`;
    return `${span(band)}${label}${band.description ? `: ${band.description}` : ""}`;
  });
  return [rubric.instructions, ...lines].filter(Boolean).join("\n");
}

/** The band that holds `score`. A score between two bands, such as 19.5, belongs to the lower. */
export function bandOf(bands: readonly Band[], score: number): Band | undefined {
  let found: Band | undefined;
  for (const band of bands) if (band.min <= score && band.min > (found?.min ?? -Infinity)) found = band;
  return found;
}
