import * as z from "zod";
import { isRecord } from "../base/collections.js";
import { word } from "./option-parts.js";

export const rowSource = z.union([
  z.string().min(1),
  z.custom<readonly unknown[]>(Array.isArray).meta({ tsType: "readonly (object | string)[]", type: "array" }),
  z
    .custom<{ columns: string[]; values: unknown[] }>((value) => isRecord(value) && Array.isArray(value.columns))
    .meta({ tsType: "{ columns: string[]; values: unknown[] }" }),
]);

const oneOrMore = z.union([word, z.array(word)]).optional();

export const columnsOption = z.strictObject({
  text: oneOrMore.describe("The answer. A list is a wide sheet, with a column for each run."),
  item: oneOrMore.describe("What was asked. An empty list makes all the rows one item."),
  condition: oneOrMore.describe("How it was asked. An empty list makes all the rows one condition."),
  rep: word.optional(),
  gold: word.optional(),
  status: word.optional(),
  criterion: word.optional(),
  order: word.optional(),
});

export const answersOption = z
  .union([
    ...rowSource.options,
    z.strictObject({
      file: rowSource,
      columns: columnsOption.optional().describe("Says which column is which."),
      sheet: word.optional().describe("The sheet of a workbook that has several."),
    }),
  ])
  .describe("Answers recorded elsewhere, in place of `model` and `prompt`.");

export type RowSource = z.output<typeof rowSource>;
export type ColumnsOption = z.output<typeof columnsOption>;
export type AnswersOption = z.output<typeof answersOption>;
