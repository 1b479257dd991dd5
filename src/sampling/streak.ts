import type { Outcome } from "../models/reply.js";
import type { Item } from "../plan/types.js";

/** A model is down after this many failed samples over this many items, or after ten times as many on fewer. */
const DOWN = { samples: 20, items: 3 };

/** Tells a model that is down from one that fails on a particular item. */
export class FailureStreak {
  length = 0;
  private readonly items = new Set<Item>();
  private hasAnswered = false;

  constructor(private readonly totalItems: number) {}

  note(item: Item, outcome: Outcome): void {
    // Once the model has answered at all, a time-out is a slow answer and not a dead server.
    if (outcome === "error" || outcome === "cached" || (outcome === "timeout" && !this.hasAnswered)) {
      this.length++;
      this.items.add(item);
    } else {
      this.hasAnswered = true;
      this.length = 0;
      if (this.items.size > 0) this.items.clear();
    }
  }

  get meansDown(): boolean {
    const widespread = this.items.size >= Math.min(DOWN.items, this.totalItems);
    return this.length >= DOWN.samples * (widespread ? 1 : 10);
  }
}
