import * as z from "zod";
import { firstDuplicate, isRecord } from "../base/collections.js";
import { word } from "./option-parts.js";

export const rowSource = z.union([
  z.string().min(1),
  z.custom<readonly unknown[]>(Array.isArray).meta({ tsType: "readonly (object | string)[]", type: "array" }),
  z
    .custom<{ columns: string[]; values: unknown[] }>((value) => isRecord(value) && Array.isArray(value.columns))
    .meta({ tsType: "{ columns: string[]; values: unknown[] }" }),
]);

const oneOrMore = z.union([word, z.array(word).min(1)]);

const columnsOption = z.strictObject({
  item: oneOrMore.optional().describe("The item's id."),
  input: oneOrMore.optional().describe("What was asked, where there is no id. The items are then numbered."),
  condition: oneOrMore.optional().describe("How it was asked. Several columns make a condition of each combination."),
  text: z
    .union([...oneOrMore.options, z.record(z.string().min(1), oneOrMore)])
    .optional()
    .describe("The answer. A list is a wide sheet with a column for each run, and a map gives each condition's."),
  rep: word.optional(),
  gold: word.optional(),
  status: word.optional(),
  criterion: word.optional(),
  order: word.optional(),
  ignore: oneOrMore.optional().describe("Columns to treat as if they were not there."),
});

const answersFile = z.strictObject({
  file: rowSource,
  columns: columnsOption.optional().describe("Says which column is which."),
  sheet: word.optional().describe("The sheet of a workbook that has several."),
  customId: z
    .string()
    .refine((form) => firstDuplicate(form.match(/\{\w+\}/g) ?? []) === undefined, "names a part twice.")
    .optional()
    .describe("How the ids in OpenAI batch output are made, from {item}, {condition} and {rep}."),
});

export const answersOption = z
  .union([...rowSource.options, answersFile])
  .describe("Answers recorded elsewhere, in place of `model` and `prompt`.");

export type AnswersFile = z.output<typeof answersFile>;
export type RowSource = z.output<typeof rowSource>;
export type ColumnsOption = z.output<typeof columnsOption>;
export type AnswersOption = z.output<typeof answersOption>;
