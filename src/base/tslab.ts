// What a notebook's kernel offers the code in a cell. It is found through a global, since the kernel and the cell may
// load different copies of a module.

/** What the kernel that we launch adds to tslab. Each is about the cell whose code is calling. */
export interface KernelHost {
  /** Calls `watcher` when the cell is stopped, or at once if it has been. Returns the undo. */
  onStop(watcher: () => void): () => void;
  isStopped(): boolean;
  /** Takes in a stop that came while the process was busy computing. */
  catchUp(): Promise<void>;
  /** Adds a sentence to the notice of the stop. */
  noteKept(text: string): void;
  /** Keeps the cell running until its last output is drawn. */
  finishWith(drawing: Promise<unknown>): void;
}

interface Tslab {
  /** The notebook's variables. */
  exports: Record<string, unknown>;
  require(name: string): unknown;
  host?: KernelHost;
}

/** Marks the notebooks that our kernel ran, in their `language_info`. */
export const OUR_KERNEL = { launcher: "llm-retest" };

/** The tslab that is running this cell, if one is. */
export const runningTslab = (): Tslab | undefined => (globalThis as { __tslab__?: Tslab }).__tslab__;
