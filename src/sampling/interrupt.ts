import { runningTslab } from "../base/tslab.js";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

const watchers = new Set<() => void>();
let received: NodeJS.Signals | undefined;

function notify(signal: NodeJS.Signals): void {
  // A listener takes away the default, which is to end the process. If ours is the only one, we owe that.
  if (process.listenerCount(signal) === 1) received = signal;
  for (const watcher of watchers) watcher();
}

function listen(): void {
  for (const signal of SIGNALS)
    if (watchers.size > 0 && !process.listeners(signal).includes(notify)) process.on(signal, notify);
}

/** Calls `watcher` on Ctrl-C or a notebook's interrupt, which on its own stops no async work. Returns the undo. */
export function onInterrupt(watcher: () => void): () => void {
  const host = runningTslab()?.host;
  if (host) return host.onStop(watcher);
  // Not yet: a plain tslab runs the start of a cell with Node's own SIGINT watchdog, which undoes a listener added meanwhile.
  queueMicrotask(listen);
  watchers.add(watcher);
  return () => {
    watchers.delete(watcher);
    if (watchers.size > 0) return;
    for (const signal of SIGNALS) process.off(signal, notify);
    if (!received) return;
    console.error("llm-retest: interrupted. The next run continues from the calls that are logged.");
    process.kill(process.pid, received);
  };
}

/** Planning a large run keeps a kernel too busy to hear a stop. Await this before the first call. */
export const hearInterrupts = (): Promise<void> | undefined => runningTslab()?.host?.catchUp();
