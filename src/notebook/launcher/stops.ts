import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { KernelHost } from "../../base/tslab.js";

// Which cell each piece of asynchronous work belongs to, and what the stop button does to it.

/** One execution of a notebook's cell. */
export interface Execution {
  stopped: boolean;
  /** What its runs had kept when they were stopped. */
  kept: string[];
  /** Output that is still being drawn. */
  drawing: Promise<unknown>[];
}

interface Run {
  execution: Execution | undefined;
  stop(): void;
}

/** Calls in flight are cancelled at once, so only a fault can take this long. */
const WIND_DOWN_MS = 10_000;

/** Too short for a hand on a button, and long enough for a tight loop of awaits to stay fast. */
const CATCH_UP_MS = 5;

const owner = new AsyncLocalStorage<Execution>();
const runs = new Set<Run>();
let current: { execution: Execution; interrupt(): void } | undefined;
let unansweredStop = Number.NEGATIVE_INFINITY;
let caughtUpAt = 0;

/** Stops the cell that is running, and any run that an earlier cell left going. */
export function stop(): void {
  if (current) {
    current.execution.stopped = true;
    current.interrupt();
  } else if (runs.size === 0) unansweredStop = Date.now();
  for (const run of runs) {
    if (run.execution) run.execution.stopped = true;
    run.stop();
  }
}

/** Runs a cell. A stop can overtake the request that it was meant for, as while the kernel starts: hence `sentAt`. */
export async function execute(
  sentAt: number,
  interrupt: () => void,
  work: (execution: Execution) => Promise<void>,
): Promise<Execution> {
  const execution: Execution = { stopped: sentAt < unansweredStop, kept: [], drawing: [] };
  unansweredStop = Number.NEGATIVE_INFINITY;
  current = { execution, interrupt };
  try {
    await owner.run(execution, work, execution);
    if (execution.stopped) await windDown();
    return execution;
  } finally {
    current = undefined;
  }
}

/** Waits until stopped runs have logged their last calls, so that the next cell finds the log complete. */
async function windDown(): Promise<void> {
  const deadline = Date.now() + WIND_DOWN_MS;
  while (runs.size > 0 && Date.now() < deadline) await sleep(10);
  await nextTurn();
}

export const host: KernelHost & { unlessStopped(awaited: unknown): Promise<unknown> } = {
  onStop(watcher) {
    const run = { execution: owner.getStore(), stop: watcher };
    runs.add(run);
    if (run.execution?.stopped) watcher();
    return () => void runs.delete(run);
  },
  noteKept(text) {
    owner.getStore()?.kept.push(text);
  },
  isStopped: () => owner.getStore()?.stopped ?? false,
  finishWith(drawing) {
    owner.getStore()?.drawing.push(drawing);
  },
  async catchUp() {
    // The first turn may end before the loop has looked for signals and messages.
    await nextTurn();
    await nextTurn();
    caughtUpAt = performance.now();
  },
  /** After a stop it never settles. An error would do no good, since a loop can catch it and go on. */
  unlessStopped: (awaited) =>
    Promise.resolve(awaited).finally(async () => {
      if (performance.now() - caughtUpAt > CATCH_UP_MS) await host.catchUp();
      if (host.isStopped()) await new Promise(() => {});
    }),
};
