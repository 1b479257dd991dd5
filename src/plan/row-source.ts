import * as z from "zod";
import { isRecord } from "../base/collections.js";

export const rowSource = z.union([
  z.string().min(1),
  z.custom<readonly unknown[]>(Array.isArray).meta({ tsType: "readonly (object | string)[]", type: "array" }),
  z
    .custom<{ columns: string[]; values: unknown[] }>((value) => isRecord(value) && Array.isArray(value.columns))
    .meta({ tsType: "{ columns: string[]; values: unknown[] }" }),
]);

export type RowSource = z.output<typeof rowSource>;
