import { resolve } from "node:path";
import * as z from "zod";
import { isRecord } from "../base/collections.js";
import { InputError, messageOf } from "../base/errors.js";
import { requireModule } from "../base/package.js";
import { plainObject } from "./option-parts.js";
import { checkNesting } from "./validate.js";
import { readYaml } from "./yaml.js";

export const schemaOption = z.union([z.string().min(1), plainObject]);

export interface JsonSchema {
  schema: Record<string, unknown>;
  /** What is wrong with a value, or undefined if it fits. */
  problem(value: unknown): string | undefined;
}

/** A JSON Schema from its object or file: draft 7, or 2020-12 if it says so. */
export function loadSchema(option: z.output<typeof schemaOption>, dir: string): JsonSchema {
  const schema = typeof option === "string" ? readYaml(resolve(dir, option), "schema").data : option;
  if (!isRecord(schema)) throw new InputError("must be a JSON Schema object.");
  checkNesting(schema, "it");
  const { default: Ajv } = requireModule(
    String(schema.$schema).includes("2020") ? "ajv/dist/2020" : "ajv",
  ) as typeof import("ajv");
  // Strict about unknown keywords, since a misspelt `required` would pass everything.
  const ajv = new Ajv({
    strict: false,
    strictSchema: true,
    ownProperties: true,
    logger: false,
  });
  (requireModule("ajv-formats") as typeof import("ajv-formats")).default(ajv);
  try {
    const fits = ajv.compile(schema);
    return {
      schema,
      problem: (value) => (fits(value) ? undefined : ajv.errorsText(fits.errors, { dataVar: "answer" })),
    };
  } catch (error) {
    throw new InputError(`is not a valid JSON Schema: ${messageOf(error)}.`);
  }
}

/** The schema of an object with all these properties and no others, as strict structured output demands. */
export const strictObject = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
