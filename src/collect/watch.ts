import { obtain } from "../base/collections.js";
import type { PlannedCell } from "../plan/types.js";
import type { Value } from "../report/types.js";
import type { Attempt } from "../sampling/format.js";
import { type Survey, stands } from "../sampling/reuse.js";
import type { Session } from "../sampling/session.js";
import type { Progress } from "./progress.js";
import type { Context } from "./types.js";

const TICK_MS = 250;
/** The running spread looks at this many cells, so that it costs nothing on a large run. */
const WATCHED_CELLS = 200;

/** How a kind sums up the answers so far. */
export interface RunningSpread {
  read(text: string, cell: PlannedCell): Value | undefined;
  describe(cells: Value[][]): string | null;
}

/** Shows progress while `work` draws the samples that `surveys` lack. */
export async function watch(
  name: string,
  session: Session,
  surveys: readonly Survey[],
  { progress: open }: Context,
  spread: RunningSpread | undefined,
  work: () => Promise<void>,
): Promise<void> {
  if (!open) return work();
  const values = new Map<PlannedCell, Value[]>();
  function note(cell: PlannedCell, { outcome, text }: Attempt): void {
    if (!spread || outcome !== "answered" || (values.size >= WATCHED_CELLS && !values.has(cell))) return;
    const value = spread.read(text, cell);
    if (value !== undefined) obtain(values, cell, () => []).push(value);
  }

  const counts = { total: 0, done: 0, reused: 0, failed: 0 };
  for (const { cell, samples, missing } of surveys) {
    const kept = samples.filter((sample) => stands(sample, session.timeout));
    for (const sample of kept) note(cell, sample);
    counts.reused += kept.length;
    counts.total += kept.length + missing.length;
  }
  counts.done = counts.reused;
  session.onSample = ({ cell }, sample) => {
    counts.done++;
    if (!stands(sample, Infinity)) counts.failed++;
    note(cell, sample);
  };

  const start = performance.now();
  const state = (): Progress => {
    const drawn = counts.done - counts.reused;
    const secondsLeft = drawn > 0 ? ((performance.now() - start) / 1000 / drawn) * (counts.total - counts.done) : null;
    return { name, ...counts, secondsLeft, spread: spread?.describe([...values.values()]) ?? null };
  };
  const display = open();
  const timer = setInterval(() => display.update(state()), TICK_MS);
  try {
    await work();
  } finally {
    clearInterval(timer);
    session.onSample = undefined;
    display.close({ ...state(), secondsLeft: null });
  }
}
