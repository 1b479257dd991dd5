import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { writeText } from "../base/files.js";
import { VERSION } from "../base/package.js";
import { printable } from "../base/text.js";
import { type ProgressDisplay, progressText } from "../collect/progress.js";
import { liveProgress } from "../notebook/progress.js";
import { backingOf, hasAnswers, resultText } from "../run/result.js";
import type { Result } from "../run/result-types.js";
import type { Stop } from "../sampling/session.js";
import { publish } from "../study/publish.js";
import { toMaterial } from "../study/sections.js";
import type { StudyResult } from "../study/study.js";

export const EXIT = { done: 0, failed: 1, badInput: 2, incomplete: 3 } as const;

export interface Outputs {
  out?: string;
  /** A file, or "-" for standard output. */
  json?: string;
  omitText?: boolean;
}

const LOG_EVERY_MS = 15_000;

/** In a terminal, one line that updates in place. In a CI log, a new line now and then. */
export function cliProgress(): () => ProgressDisplay {
  return (
    liveProgress() ??
    (() => {
      let last = performance.now();
      return {
        update(progress) {
          if (performance.now() - last < LOG_EVERY_MS) return;
          last = performance.now();
          console.error(printable(progressText(progress)));
        },
        close() {},
      };
    })
  );
}

/** Where words for people go: not into JSON that is being piped. */
export const speaker = ({ json }: Outputs) => (json === "-" ? console.error : console.log);

export function printResult(result: Result, outputs: Outputs): void {
  // A run that got nowhere has only its cause to tell, and `deliver` tells it.
  if (hasAnswers(result) || !backingOf(result).stop) speaker(outputs)(`${resultText(result)}\n`);
}

/** Writes the JSON and the report, says why a run stopped, and returns the exit status. */
export async function deliver({ title, notes, results }: StudyResult, outputs: Outputs): Promise<number> {
  const { out, json, omitText } = outputs;
  if (json) {
    const text = `${JSON.stringify({ title, version: VERSION, experiments: results })}\n`;
    if (json === "-") process.stdout.write(text);
    else writeText(resolve(json), text);
  }
  const stops = results.flatMap((result) => backingOf(result).stop ?? []);
  const measured = results.filter(({ preview }) => !preview);
  const stopped = (...reasons: Stop["reason"][]) => stops.some(({ reason }) => reasons.includes(reason));
  // A run that broke off, drew nothing or lacks what it should replay must not replace a good report.
  if (out && measured.some(hasAnswers) && !stopped("interrupt", "fault") && !(stopped("offline") && existsSync(out))) {
    const materials = [...(notes ? [notes] : []), ...measured].flatMap(toMaterial);
    speaker(outputs)(`Report: ${await publish(materials, { title, out, omitText })}`);
  }

  for (const message of new Set(stops.map(({ message }) => message)))
    console.error(printable(`llm-retest: ${message}`));
  if (stops.some(({ reason }) => reason !== "pin")) return EXIT.incomplete;
  if (measured.some(({ failures }) => failures.length > 0)) return EXIT.failed;
  return measured.every(({ complete }) => complete) ? EXIT.done : EXIT.incomplete;
}
