import type { Evidence } from "../evidence/types.js";
import type { Band } from "../plan/types.js";

/** A condition's own bands. One without any is judged by the experiment's first, so that the two can be compared. */
export function bandsFor({ conditions }: Evidence, name?: string): Band[] {
  const banded = conditions.filter(({ rubric }) => rubric?.bands.length);
  return (banded.find((condition) => condition.name === name) ?? banded[0])?.rubric?.bands ?? [];
}
