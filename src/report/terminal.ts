import { printable } from "../base/text.js";
import type { WriteUp } from "./types.js";

/** An experiment's findings as plain text. */
export function findingsText(heading: string, { findings, warnings }: Pick<WriteUp, "findings" | "warnings">): string {
  const lines = [
    heading,
    ...findings.map((finding) => `  - ${finding}`),
    ...warnings.map((warning) => `  ! ${warning}`),
  ];
  return printable(lines.join("\n"));
}
