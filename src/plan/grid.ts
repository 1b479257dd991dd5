import { distinct, isRecord } from "../base/collections.js";
import { atOption, InputError } from "../base/errors.js";
import { clipMiddle, numberIfPlain, whole } from "../base/text.js";
import type { Asking, ConditionOption, SharedOptions } from "./options.js";
import { asking } from "./options.js";
import { suggest } from "./suggest.js";
import type { Condition } from "./types.js";
import { validate } from "./validate.js";

/** Request fields that may be a factor by themselves. Any other goes under `params`. */
const REQUEST_FACTORS = [
  ...["temperature", "top_p", "top_k", "min_p", "seed", "max_tokens", "max_completion_tokens"],
  ...["reasoning_effort", "frequency_penalty", "presence_penalty"],
];
const FACTORS = [...Object.keys(asking.shape), ...REQUEST_FACTORS];
const LONGEST_NAME = 40;

export type GridCondition = ConditionOption & Pick<Condition, "factors">;

/** A condition for each combination of the factors' levels, in order, the first levels first. */
export function gridConditions(grid: NonNullable<SharedOptions["grid"]>): [name: string, GridCondition][] {
  const factors = Object.entries(grid).map(([factor, given]) => atOption([factor], () => levelsOf(factor, given)));
  if (factors.length === 0) throw new InputError("is empty. Name a factor, or leave it out.");
  const size = factors.reduce((product, { length }) => product * length, 1);
  if (size > MOST_CONDITIONS)
    throw new InputError(`makes ${whole(size)} conditions, over the limit of ${whole(MOST_CONDITIONS)}.`);

  const combinations = factors.reduce<Level[][]>(
    (soFar, levels) => soFar.flatMap((chosen) => levels.map((level) => [...chosen, level])),
    [[]],
  );
  return combinations.map((levels) => [
    levels.map(({ factor, name }) => (Number.isNaN(Number(name)) ? name : `${factor} ${name}`)).join(" · "),
    {
      ...Object.assign({}, ...levels.map(({ options }) => options)),
      params: Object.assign({}, ...levels.map(({ options }) => options.params)),
      factors: Object.fromEntries(levels.map(({ factor, name }) => [factor, numberIfPlain(name)])),
    },
  ]);
}

const MOST_CONDITIONS = 1000;

interface Level {
  factor: string;
  name: string;
  options: Asking;
}

function levelsOf(factor: string, given: unknown[] | Record<string, unknown>): Level[] {
  if (!FACTORS.includes(factor)) throw new InputError(`is no factor. ${suggest(factor, FACTORS)}`);
  const named = Array.isArray(given) ? withNames(factor, given) : Object.entries(given);
  if (named.length === 0) throw new InputError("has no levels.");
  return named.map(([name, value]) => ({
    factor,
    name,
    options: validate(asking, REQUEST_FACTORS.includes(factor) ? { params: { [factor]: value } } : { [factor]: value }),
  }));
}

/** Models, files and numbers name themselves. Anything else is numbered, since it may be long or private. */
function withNames(factor: string, values: unknown[]): [string, unknown][] {
  const own = values.map((value) => {
    const name = isRecord(value) ? (value.name ?? value.modelId) : (value ?? `no ${factor}`);
    const isText = (factor === "prompt" || factor === "system") && value !== null && !/^\S+\.\w+$/.test(String(name));
    return isText || typeof name === "object" || name === undefined ? null : clipMiddle(String(name), LONGEST_NAME);
  });
  const usable = distinct(own).length === values.length;
  return values.map((value, i) => [usable ? own[i]! : `${factor} ${i + 1}`, value]);
}
