import { whole } from "../base/text.js";

export interface Progress {
  name: string;
  total: number;
  /** Includes the reused and the failed. */
  done: number;
  reused: number;
  failed: number;
  secondsLeft: number | null;
  /** The spread so far, in a few words. */
  spread: string | null;
}

/** One display that updates in place. */
export interface ProgressDisplay {
  update(progress: Progress): void;
  close(progress: Progress): void;
}

export function progressText({ name, total, done, reused, failed, secondsLeft, spread }: Progress): string {
  const left =
    secondsLeft && (secondsLeft < 90 ? `${Math.ceil(secondsLeft)} s left` : `${whole(secondsLeft / 60)} min left`);
  const parts = [
    `${whole(done)} of ${whole(total)} done`,
    `${whole(reused)} reused`,
    `${whole(failed)} failed`,
    left,
    spread,
  ];
  return `${name}: ${parts.filter(Boolean).join(" · ")}`;
}
