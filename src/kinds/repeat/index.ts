import { max } from "d3-array";
import * as z from "zod";
import { parseJson } from "../../answers/json.js";
import { isPresent, memoise } from "../../base/collections.js";
import { atOption, InputError } from "../../base/errors.js";
import { count } from "../../base/text.js";
import { remember } from "../../collect/plan.js";
import { prepareExperiment } from "../../collect/prepare.js";
import { freeText } from "../../collect/reading.js";
import { publicModel } from "../../collect/samples.js";
import { aliases, LEFT_OUT } from "../../evidence/shareable.js";
import { isFailure } from "../../evidence/status.js";
import { loadSchema, schemaOption } from "../../plan/json-schema.js";
import { optionFor } from "../../plan/model.js";
import { sharedOptions } from "../../plan/options.js";
import { fieldsOf } from "../../plan/template.js";
import type { Value } from "../../report/types.js";
import type { Kind } from "../kind.js";
import { analyse } from "./analyse.js";
import { checkBehaviour, checkOption } from "./check.js";
import { REPEAT_TABLES } from "./columns.js";
import { resolveEmbedder, TEXTS_A_CALL } from "./embeddings.js";
import { jsonTexts, LEVELS, pickFields, type RepeatSettings, textColumns } from "./levels.js";
import { embedOption, groupByMeaning } from "./meaning.js";

const options = sharedOptions.extend({
  schema: schemaOption.optional().describe("A JSON Schema, or a file of one, that every output should fit."),
  fields: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe("The JSON or tool call fields that matter, such as items.*.price."),
  check: checkOption
    .optional()
    .describe("A function, or a command with the output on stdin. Outputs that both pass are the same."),
  embed: embedOption.optional().describe("Compares outputs by meaning."),
});

export const repeat: Kind<typeof options, RepeatSettings> = {
  options,

  prepare(options, context) {
    const { fields, read, check, embed } = options;
    if (fields && read) throw new InputError("and `read` both say what matters in an output. Keep one.", ["fields"]);
    const schema =
      options.schema === undefined ? undefined : atOption(["schema"], () => loadSchema(options.schema!, context.dir));
    const embedder =
      embed &&
      atOption(["embed"], () =>
        resolveEmbedder(
          embed.model,
          Object.values(options.conditions ?? {})[0]?.model ?? options.model,
          context.dir,
          options.offline || options.dryRun,
        ),
      );
    const embedding = embedder && { model: embedder.info.name, threshold: embed.threshold ?? 0.92 };
    const wanted = { exact: true, normalized: true, value: fields ?? read, behaviour: check, meaning: embed };
    const levels = LEVELS.map(({ column }) => column).filter((column) => wanted[column]);

    return prepareExperiment<RepeatSettings>(options, context, {
      kind: "repeat",
      runs: 20,
      format: schema || fields ? "json" : "free",
      schemaFor: () => schema?.schema,
      columns: Array.isArray(check) ? fieldsOf(...check) : [],
      logs: Boolean(embed) || Array.isArray(check),
      helpers: embedder ? [embedder] : [],
      helperCalls: embedder && (() => 1 / TEXTS_A_CALL),
      remembered: () => ({
        schema: schema?.schema,
        fields,
        check: check && remember(() => {}),
        embed: embedding && { ...embedding, model: optionFor(embedder.info) ?? embedding.model },
      }),
      settings: {
        levels,
        fields,
        schema: schema?.schema,
        embedding: embedding && { ...embedding, model: publicModel(embedder.info).name },
      },
      reader: (_, extracted) => (extracted ? (value) => value : freeText),
      glance: (cells) => {
        const most = max(cells, (cell) => new Set(cell).size);
        return most ? `up to ${count(most, "distinct output")}` : null;
      },

      async enrich({ samples, settings }, tools) {
        const fromText = textColumns();
        const problemIn = memoise((text: string) => {
          const json = parseJson(text);
          return json === undefined ? "not JSON" : schema!.problem(json);
        });
        const seen = new Set<string>();
        for (const sample of samples) {
          Object.assign(sample, fromText(sample), { behaviour: null, meaning: null, invalid: null });
          if (fields && sample.status === "ok") {
            sample.value = pickFields(sample, fields, seen);
            if (sample.value === null) sample.status = "unparsed";
          }
          if (schema && !isFailure(sample.status))
            sample.invalid = jsonTexts(sample).map(problemIn).find(isPresent) ?? false;
        }
        settings.unseen = fields?.filter((field) => !seen.has(field));
        if (check) await checkBehaviour(samples, check, tools, context.dir);
        if (embedder) await groupByMeaning(samples, embedder, embedding!.threshold, tools.session);
      },
    });
  },

  tables: REPEAT_TABLES,
  analyse,
  repeating: {
    level: "labels",
    answerOf: ({ exact }) => exact ?? null,
    steadiness: ({ agreement }) => agreement as number | null,
  },
  reread: textColumns,
  takenAsRecorded: true,
  withoutText({ settings: { levels, fields, unseen, schema, embedding } }) {
    const alias = aliases();
    const hidden = (value: Value = null) =>
      value === null || value === "pass" || value === "fail" ? value : alias(value);
    const field = aliases("field ");
    return {
      settings: { levels, fields: fields?.map(field), unseen: unseen?.map(field), schema: schema && {}, embedding },
      value: () => null,
      columns: (sample) => ({
        ...Object.fromEntries(LEVELS.map(({ column }) => [column, hidden(sample[column])])),
        chars: sample.chars ?? null,
        invalid: (sample.invalid && LEFT_OUT) ?? null,
      }),
    };
  },
};
