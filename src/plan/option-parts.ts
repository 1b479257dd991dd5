import * as z from "zod";
import { isRecord } from "../base/collections.js";

export function callback<F>(tsType: string) {
  return z.custom<F>((value) => typeof value === "function", "must be a function").meta({ tsType: `(${tsType})` });
}

/** A name. YAML reads `2027` or `true` as something else, and the user still means the text. */
export const word = z.union([z.string().min(1), z.number(), z.boolean()]).transform(String);

export const argv = z.array(z.union([z.string(), z.number().transform(String)])).min(1);

export const positiveInt = z.int().min(1);

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const patternText = z
  .string()
  .min(1)
  .refine(compiles, "is not a valid regular expression")
  .refine((source) => !source.includes("\b"), "holds a backspace, which is what \\b means in a string. Write \\\\b.");

export const pattern = z.union([patternText, z.instanceof(RegExp).meta({ tsType: "RegExp" })]);

/** A pattern's flags without `g` and `y`, which would make each match start where the last one ended. */
export const statelessFlags = ({ flags }: RegExp): string => flags.replace(/[gy]/g, "");

/** A plain object, passed on untouched: `z.record` would drop a key named `__proto__`. */
export const plainObject = z
  .custom<Record<string, unknown>>(isRecord, "must be a map of names to values")
  .meta({ tsType: "{ [key: string]: unknown }", type: "object" });
