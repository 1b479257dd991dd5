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
 * Tells a model that is down from one that is slow or fails on a particular item. Time-outs end last even on a healthy
 * server, so calls count in the order in which they began.
 */
export class OutageWatch {
  /** The failures that may be part of an outage. */
  suspects: Settled[] = [];
  private lastAnswered = -Infinity;
  private readonly answeredItems = new Set<string>();

  /** `width` is the most calls in flight. */
  constructor(
    private readonly totalItems: number,
    private readonly width: number,
  ) {}

  /** Whether a call has been answered that surely arrived later. Those that are sent together can overtake each other. */
  wasUpFor(began: number): boolean {
    return began + this.width <= this.lastAnswered;
  }

  noteFailure(failure: Settled): void {
    if (!this.wasUpFor(failure.began)) this.suspects.push(failure);
  }

  /** Returns the suspects that this answer clears. */
  noteAnswer({ item, began }: Settled): Settled[] {
    this.answeredItems.add(item);
    this.lastAnswered = Math.max(this.lastAnswered, began);
    const cleared = this.suspects.filter((failure) => this.wasUpFor(failure.began));
    if (cleared.length > 0) this.suspects = this.suspects.filter((failure) => !this.wasUpFor(failure.began));
    return cleared;
  }

  get inARow(): Settled[] {
    return this.suspects.filter(({ began }) => began > this.lastAnswered);
  }

  get isDown(): boolean {
    const { length } = this.inARow;
    return length >= DOWN.narrow || (length >= DOWN.widespread && this.isWidespread);
  }

  /** With no more calls to come, fewer time-outs have to decide it. Errors need no verdict, since they are never data. */
  get endedDown(): boolean {
    const { inARow } = this;
    const hasTimeouts = inARow.some(({ attempt }) => attempt.outcome === "timeout");
    return hasTimeouts && (this.isDown || (inARow.length >= DOWN.atEnd && this.isWidespread));
  }

  /** Whether the items cannot be to blame: they are too many, or one of them has been answered in time. */
  private get isWidespread(): boolean {
    const items = distinct(this.inARow.map(({ item }) => item));
    return (
      items.length >= Math.min(WIDESPREAD_ITEMS, this.totalItems) || items.some((item) => this.answeredItems.has(item))
    );
  }
}
