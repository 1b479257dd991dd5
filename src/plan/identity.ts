// Models of one name, endpoint and version can still differ by their marks. A marked model has a `variant`, which goes
// into its request ids. Release 0.1.0 logged every model under plain ids, so there the run lines say whose those are.
import { hash } from "../base/hash.js";
import type { Model, ModelInfo } from "./model-types.js";
import type { Condition } from "./types.js";

const MARKS = ["quantization", "server", "query", "sdk"] as const;

export const isMarked = (model: ModelInfo): boolean => MARKS.some((mark) => model[mark] !== undefined);

export const variantOf = (model: ModelInfo): string => hash(MARKS.map((mark) => model[mark] ?? null)).slice(0, 12);

interface LoggedRun {
  at: string;
  /** Absent on the lines of 0.1.0, which did not record the address's query. */
  release?: string;
  conditions: Condition[];
}

const plainSeries = ({ model, take, messages, rubric, params }: Condition) =>
  hash([model.endpoint, model.name, model.version, take, messages, rubric, params]);

const contradicts = (a: ModelInfo, b: ModelInfo) => MARKS.some((mark) => a[mark] && b[mark] && a[mark] !== b[mark]);

/**
 * The conditions, each with the ids that find its own samples in a log with these runs, and no other model's. Plain ids
 * are a model's if a run recorded it under them, and no earlier run had given them to one that it contradicts.
 */
export function withLoggedIds<P extends { condition: Condition; model: Model }>(
  planned: readonly P[],
  runs: readonly LoggedRun[],
): P[] {
  const names = new Set(planned.map(({ model }) => model.info.name));
  const plain = runs.flatMap(({ at, release, conditions }) =>
    conditions
      .filter(({ model }) => !model.variant && names.has(model.name))
      .map((condition) => ({ at, release, model: condition.model, series: plainSeries(condition) })),
  );
  plain.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));

  function variantIn(condition: Condition): string | undefined {
    const { model } = condition;
    const series = plainSeries(condition);
    const users = plain.filter((user) => user.series === series);
    if (users.length === 0) return model.variant;
    const own = users.find((user) => variantOf({ ...user.model, query: model.query }) === variantOf(model));
    const isOwn =
      own !== undefined &&
      !users.some((user) => user.at < own.at && contradicts(user.model, model)) &&
      // The lines of 0.1.0 fit any query, until a later run says which it was.
      users.every((user) => !user.release || user.model.query === model.query);
    return isOwn ? undefined : variantOf(model);
  }

  return planned.map((each) => {
    const variant = each.model.connection ? variantIn(each.condition) : each.model.info.variant;
    if (variant === each.model.info.variant) return each;
    const info = { ...each.model.info, variant };
    return { ...each, condition: { ...each.condition, model: info }, model: { ...each.model, info } };
  });
}
