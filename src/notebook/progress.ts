import { clip, printable, whole } from "../base/text.js";
import { runningTslab } from "../base/tslab.js";
import { type Progress, type ProgressDisplay, progressText } from "../collect/progress.js";
import { runningKernel } from "./kernel.js";

function noteIfStopped({ name, done, failed, total }: Progress): void {
  const host = runningTslab()?.host;
  if (host?.isStopped())
    host.noteKept(`"${printable(name)}" kept ${whole(done - failed)} of its ${whole(total)} answers.`);
}

/** One line that updates in place, in a notebook or a terminal. Elsewhere there is no one to watch it. */
export function liveProgress(): (() => ProgressDisplay) | undefined {
  const kernel = runningKernel();
  if (kernel) {
    return () => {
      const display = kernel.newDisplay();
      const update: ProgressDisplay["update"] = (progress) => display.text(printable(progressText(progress)));
      return {
        update,
        close(progress) {
          update(progress);
          noteIfStopped(progress);
        },
      };
    };
  }
  const { stderr } = process;
  if (!stderr.isTTY) return undefined;
  const write = (text: string) => stderr.write(`\r\x1b[K${clip(printable(text), (stderr.columns || 80) - 1)}`);
  return () => ({ update: (progress) => write(progressText(progress)), close: () => write("") });
}
