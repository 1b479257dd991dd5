import { setFlagsFromString } from "node:v8";

/**
 * V8 lets garbage grow to three times the live data before it collects, and every call leaves a copy or two of its
 * prompt and answer. With 200 MB of items that is 1.1 GB, against 0.6 GB at this setting.
 */
const GROWTH_PERCENT = 20;

let users = 0;

/** Has garbage collected sooner. Returns the undo, since the process is the user's. */
export function collectSooner(): () => void {
  const set = (percent: number) => setFlagsFromString(`--heap-growing-percent=${percent}`);
  if (users++ === 0) set(GROWTH_PERCENT);
  return () => {
    if (--users === 0) set(0);
  };
}
