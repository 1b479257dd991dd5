import { resolve } from "node:path";
import * as z from "zod";
import { isRecord } from "../base/collections.js";
import { InputError, messageOf } from "../base/errors.js";
import { requireModule } from "../base/package.js";
import { plainObject } from "./option-parts.js";
import { checkSpelling } from "./schema-spelling.js";
import { checkNesting } from "./validate.js";
import { readYaml } from "./yaml.js";

export const schemaOption = z.union([z.string().min(1), plainObject]);

export interface JsonSchema {
  schema: Record<string, unknown>;
  /** What is wrong with a value, or undefined if it fits. */
  problem(value: unknown): string | undefined;
}

/** The validator for each draft. A schema that names none is read by the first that accepts it. */
const DRAFTS = [
  { named: /2020-12/, module: "ajv/dist/2020" },
  { named: /2019-09/, module: "ajv/dist/2019" },
  // Draft 7 only adds to draft 6.
  { named: /draft-0[67]/, module: "ajv" },
  { named: /draft-04/, module: "ajv-draft-04" },
];

/** `\p{L}` needs the Unicode flag, and `\-` outside a class is an error under it. */
const regExp = Object.assign(
  (source: string, flags: string) => {
    try {
      return new RegExp(source, flags);
    } catch {
      return new RegExp(source);
    }
  },
  { code: "new RegExp" },
);

/** A JSON Schema from its object or file. */
export function loadSchema(option: z.output<typeof schemaOption>, dir: string): JsonSchema {
  const schema = typeof option === "string" ? readYaml(resolve(dir, option), "schema").data : option;
  if (!isRecord(schema)) throw new InputError("must be a JSON Schema object.");
  checkNesting(schema, "it");
  const { $schema, ...body } = schema;
  const declared = DRAFTS.filter(({ named }) => named.test(String($schema)));
  let firstError: unknown;
  for (const { module } of declared.length > 0 ? declared : DRAFTS) {
    try {
      return { schema, problem: compile(body, module) };
    } catch (error) {
      if (error instanceof InputError) throw error;
      firstError ??= error;
    }
  }
  throw new InputError(`is not a valid JSON Schema: ${messageOf(firstError)}.`);
}

function compile(schema: Record<string, unknown>, module: string): JsonSchema["problem"] {
  const Ajv = (requireModule(module) as typeof import("ajv")).default;
  const ajv = new Ajv({ strict: false, ownProperties: true, logger: false, code: { regExp } });
  (requireModule("ajv-formats") as typeof import("ajv-formats")).default(ajv);
  const fits = ajv.compile(schema);
  checkSpelling(schema, Object.keys(ajv.RULES.keywords), Object.keys(ajv.formats));
  return (value) => (fits(value) ? undefined : ajv.errorsText(fits.errors, { dataVar: "answer" }));
}

/** The schema of an object with all these properties and no others, as strict structured output demands. */
export const strictObject = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
