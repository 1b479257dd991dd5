import { whole } from "../base/text.js";
import type { Declarations } from "../evidence/columns.js";
import { column } from "../evidence/columns.js";
import type { Row } from "../report/types.js";
import type { Contribution, View } from "./types.js";

/** The one open table: a row for each condition, with its agreement with gold beside its own figures. */
export function mainView(
  conditions: readonly Row[],
  { tables }: Contribution,
  figures: readonly string[],
  declared?: Declarations,
): View {
  const validity = new Map(tables?.validity?.map((row) => [row.condition, row]));
  return {
    name: "conditions",
    title: conditions.length > 1 ? "Conditions" : "Summary",
    columns: ["condition", ...figures, "answers_read"],
    rows: conditions.map((row) => ({
      ...validity.get(row.condition),
      ...row,
      answers_read: `${whole(row.n_ok as number)} of ${whole(row.n as number)}`,
    })),
    declared: { ...declared, answers_read: column.text("Answers read", "How many of the samples could be read.") },
    main: true,
  };
}
