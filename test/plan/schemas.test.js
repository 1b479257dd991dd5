import { expect, test } from "vitest";
import { loadSchema } from "../../src/plan/json-schema.js";

const pet = (kind) => ({ type: "object", properties: { kind: { const: kind, title: "Kind" } }, required: ["kind"] });
const draft = (name) =>
  `http${name.length > 2 ? `s://json-schema.org/draft/${name}/schema` : `://json-schema.org/draft-${name}/schema#`}`;

test.each([
  [
    {
      $defs: { Cat: pet("cat"), Dog: pet("dog") },
      discriminator: { propertyName: "kind", mapping: { cat: "#/$defs/Cat", dog: "#/$defs/Dog" } },
      oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }],
    },
    { kind: "dog" },
    { kind: "eel" },
  ],
  [{ type: "array", prefixItems: [{ type: "integer" }, { type: "string" }] }, [1, "a"], ["a", 1]],
  [{ type: "array", items: [{ type: "integer" }], additionalItems: false }, [1], [1, 2]],
  [{ $schema: draft("04"), id: "n", minimum: 0, exclusiveMinimum: true }, 1, 0],
  [{ minimum: 0, exclusiveMinimum: true }, 1, 0],
  [{ $schema: draft("06"), $id: "n", exclusiveMinimum: 0 }, 1, 0],
  [{ $schema: draft("07").replace("http", "https"), $defs: { n: { type: "number" } }, $ref: "#/$defs/n" }, 1, "1"],
  [{ $schema: draft("2019-09"), dependentRequired: { a: ["b"] }, unevaluatedProperties: true }, { b: 1 }, { a: 1 }],
  [{ pattern: "^\\d+\\-\\d+$" }, "1-2", "12"],
  [{ pattern: "^\\p{L}+$" }, "größer", "p{L}"],
  [{ type: "string", format: "uuid4", example: "a", "x-order": 1, units: "none", nullable: true }, "a", 1],
  [{ properties: { requird: { enum: [{ tpye: 1 }] } } }, {}, { requird: 2 }],
])("%j is a valid schema, and is enforced", (schema, fitting, other) => {
  const { problem } = loadSchema(schema, ".");
  expect(problem(fitting)).toBeUndefined();
  expect(problem(other)).toMatch(/^answer/);
});

test.each([
  [{ type: "object", requierd: ["a"] }, /"requierd".*Did you mean "required"/],
  [{ properties: { a: { tpye: "string" } } }, /#\/properties\/a.*Did you mean "type"/],
  [{ prefixItems: [{ type: "number", max: 5 }] }, /"max" is an unknown keyword/],
  [{ type: "object", additional_properties: false }, /Did you mean "additionalProperties"/],
  [{ type: "string", format: "date_time" }, /Did you mean "date-time"/],
  [{ $schema: draft("07"), prefixItems: [{}] }, /belongs to a later draft/],
  [{ name: "answer", strict: true, schema: { type: "object" } }, /not a valid JSON Schema/],
  [{ type: "text" }, /not a valid JSON Schema/],
])("%j is refused", (schema, message) => expect(() => loadSchema(schema, ".")).toThrow(message));
