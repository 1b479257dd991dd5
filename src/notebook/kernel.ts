import { runningTslab } from "../base/tslab.js";

/** The part of tslab's display interface that we use. */
interface Display {
  html(markup: string): void;
  text(text: string): void;
}

interface Kernel {
  display: Display;
  newDisplay(): Display;
}

/** The tslab that is running this cell, if one is. Only its own copy of the module can reach the notebook. */
export function runningKernel(): Kernel | undefined {
  return runningTslab()?.require("tslab") as Kernel | undefined;
}
