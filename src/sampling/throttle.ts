import { setTimeout as sleep } from "node:timers/promises";

/** Successes in a row that earn back one slot. */
const RECOVERY = 10;

/** Waits for `ms`, or until `signal` is aborted. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});

/** Holds back calls to a model that has asked us to slow down: halves the calls in flight, then slowly adds them back. */
export class Throttle {
  private limit: number;
  private active = 0;
  private successes = 0;
  private resumeAt = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly most: number,
    private readonly least: number,
  ) {
    this.limit = most;
  }

  async enter(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const wait = this.resumeAt - performance.now();
      if (wait > 0) await pause(wait, signal);
      else if (this.active >= this.limit) await new Promise<void>((wake) => this.waiting.push(wake));
      else break;
    }
    this.active++;
  }

  /** `waitMs` is given where the call was rate-limited. */
  leave(waitMs?: number): void {
    this.active--;
    if (waitMs !== undefined) {
      // The calls that were in flight together are refused together, and count once.
      if (performance.now() >= this.resumeAt) this.limit = Math.max(this.least, this.limit >> 1);
      this.resumeAt = Math.max(this.resumeAt, performance.now() + waitMs);
      this.successes = 0;
    } else if (++this.successes % RECOVERY === 0) this.limit = Math.min(this.most, this.limit + 1);
    for (const wake of this.waiting.splice(0)) wake();
  }
}
