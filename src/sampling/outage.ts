import { distinct } from "../base/collections.js";
import type { Attempt } from "./format.js";

/** Failures in a row that mean an outage: in the midst of a run, there if they keep to an item or two, and at its end. */
const DOWN = { widespread: 20, narrow: 200, atEnd: 5 };
const WIDESPREAD_ITEMS = 3;

export interface Settled {
  item: string;
  /** Counts up in the order in which the calls began. */
  began: number;
  attempt: Attempt;
}

/**
 * Tells a model that is down from one that is slow or fails on a particular item. An answer shows that it was up for
 * every call that began earlier, so the failures in a row are those that began after the last call that was answered.
 */
export class OutageWatch {
  failures: Settled[] = [];
  private lastAnswered = -1;
  private readonly answeredItems = new Set<string>();

  constructor(private readonly totalItems: number) {}

  wasUpFor(began: number): boolean {
    return began < this.lastAnswered;
  }

  noteFailure(failure: Settled): void {
    if (!this.wasUpFor(failure.began)) this.failures.push(failure);
  }

  /** Returns the failures that this answer shows to have been no outage. */
  noteAnswer({ item, began }: Settled): Settled[] {
    this.answeredItems.add(item);
    this.lastAnswered = Math.max(this.lastAnswered, began);
    const cleared = this.failures.filter((failure) => this.wasUpFor(failure.began));
    if (cleared.length > 0) this.failures = this.failures.filter((failure) => !this.wasUpFor(failure.began));
    return cleared;
  }

  get isDown(): boolean {
    const { length } = this.failures;
    return length >= DOWN.narrow || (length >= DOWN.widespread && this.isWidespread);
  }

  /** With no more calls to come, fewer time-outs have to decide it. Errors need no verdict, since they are never data. */
  get endedDown(): boolean {
    const timeouts = this.failures.filter(({ attempt }) => attempt.outcome === "timeout");
    return timeouts.length > 0 && (this.isDown || (this.failures.length >= DOWN.atEnd && this.isWidespread));
  }

  /** Whether the items cannot be to blame: they are too many, or one of them has been answered in time. */
  private get isWidespread(): boolean {
    const items = distinct(this.failures.map(({ item }) => item));
    return (
      items.length >= Math.min(WIDESPREAD_ITEMS, this.totalItems) || items.some((item) => this.answeredItems.has(item))
    );
  }
}
