// tslab checks cells with TypeScript 5.0, which cannot read zod's types, and users do not have danfo's installed.
// So the option types are written out from the schemas, and danfo's declarations are copied in.
import { execFile } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";
import * as z from "zod";
import { copyDanfoTypes } from "./danfo.js";
import { welcoming } from "./welcoming.js";

async function loadSchemas() {
  const outfile = resolve("dist/schemas.js");
  const contents = `
    export { KINDS } from "./run/kinds.js";
    export { decideOptions } from "./kinds/votes/decide.js";
    export { discoverOptions } from "./kinds/coverage/discover.js";
    export { suggestOptions } from "./run/suggest-rubric.js";`;
  await build({
    stdin: { contents, resolveDir: "src" },
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
  });
  const schemas = await import(pathToFileURL(outfile));
  rmSync(outfile);
  return schemas;
}

const toJsonSchema = (schema) => z.toJSONSchema(schema, { io: "input", unrepresentable: "any", target: "draft-7" });

async function optionTypes({ KINDS, decideOptions, discoverOptions, suggestOptions }) {
  const schemas = {
    ...Object.fromEntries(Object.entries(KINDS).map(([name, { options }]) => [name, options])),
    decide: decideOptions,
    discover: discoverOptions,
    suggest: suggestOptions,
  };
  const declarations = Object.entries(schemas).map(([name, schema]) =>
    compile(toJsonSchema(schema), `${name[0].toUpperCase()}${name.slice(1)}Options`, {
      bannerComment: "",
      ignoreMinAndMaxItems: true,
    }),
  );
  return welcoming((await Promise.all(declarations)).join("\n"));
}

/** For editors. Any option may stand at the top as a default, so none is required of an experiment. */
function studySchema({ KINDS }) {
  const inYaml = (_, value) =>
    value?.tsType && !value.type ? false : value?.tsType ? { ...value, tsType: undefined } : value;
  const kinds = Object.entries(KINDS).map(([kind, { options }]) => ({
    ...toJsonSchema(options).properties,
    kind: { const: kind },
  }));
  const object = (properties, required) => ({ type: "object", properties, required, additionalProperties: false });
  const { kind: _, name: __, ...defaults } = Object.assign({}, ...kinds.toReversed());
  const experiments = { type: "array", items: { anyOf: kinds.map((properties) => object(properties, ["kind"])) } };
  const schema = object({ ...defaults, $schema: { type: "string" }, title: { type: "string" }, experiments }, [
    "experiments",
  ]);
  return JSON.stringify({ $schema: "http://json-schema.org/draft-07/schema#", ...schema }, inYaml);
}

const tsc = (...args) => promisify(execFile)(process.execPath, ["node_modules/typescript/bin/tsc", ...args]);

/** Most declarations are of modules that no public type leads to. */
async function keepReachable() {
  const { stdout } = await tsc("--ignoreConfig", "--listFilesOnly", "--module", "preserve", "dist/types/index.d.ts");
  const reached = new Set(stdout.split(/\r?\n/).map((file) => resolve(file)));
  for (const entry of readdirSync("dist/types", { recursive: true, withFileTypes: true })) {
    const file = resolve(entry.parentPath, entry.name);
    if (entry.isFile() && !reached.has(file)) rmSync(file);
  }
}

export async function writeTypes() {
  const [schemas] = await Promise.all([loadSchemas(), tsc("--noCheck")]);
  writeFileSync("dist/types/run/option-types.d.ts", await optionTypes(schemas));
  writeFileSync("dist/study.schema.json", studySchema(schemas));

  copyDanfoTypes();
  await keepReachable();
}
