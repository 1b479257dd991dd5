import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { readText } from "../base/files.js";
import { printable } from "../base/text.js";
import { type ProgressDisplay, progressText } from "../collect/progress.js";
import { isPacked } from "../evidence/packing.js";
import { liveProgress } from "../notebook/progress.js";
import { readPayloads } from "../report/payload.js";
import { backingOf, hasAnswers, resultText } from "../run/result.js";
import type { Result } from "../run/result-types.js";
import type { Stop } from "../sampling/session.js";
import { publish } from "../study/publish.js";
import { save } from "../study/save.js";
import { toMaterial } from "../study/sections.js";
import type { StudyResult } from "../study/study.js";
import { writeJson } from "./json.js";

export const EXIT = { done: 0, failed: 1, badInput: 2, incomplete: 3 } as const;

export interface Outputs {
  out?: string;
  /** A file, or "-" for standard output. */
  json?: string;
  /** A folder for the tables and charts as files. */
  tables?: string;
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

/** Writes the JSON, the report and the tables, says why a run stopped, and returns the exit status. */
export async function deliver(study: StudyResult, outputs: Outputs): Promise<number> {
  const { title, notes, results } = study;
  const { out, json, tables, omitText } = outputs;
  const say = (text: string) => speaker(outputs)(printable(text));
  if (json) await writeJson(json, study, omitText);
  const stops = results.flatMap((result) => backingOf(result).stop ?? []);
  const measured = results.filter(({ preview }) => !preview);
  const stopped = (...reasons: Stop["reason"][]) => stops.some(({ reason }) => reasons.includes(reason));
  // A run that broke off, drew nothing or lacks some of its samples must not replace a better report.
  if (measured.some(hasAnswers) && !stopped("interrupt", "fault")) {
    if (out && existsSync(out) && (stopped("offline") || (stopped("budget") && !isPartial(out))))
      say(`${resolve(out)} is left as it was, since this run is not complete. Name another with --out to see it.`);
    else {
      const materials = [...(notes ? [notes] : []), ...measured].flatMap(toMaterial);
      if (out) say(`Report: ${await publish(materials, { title, out, omitText })}`);
      if (tables) {
        await save(measured, tables, { omitText });
        say(`Tables: ${resolve(tables)}`);
      }
    }
  }

  for (const message of new Set(stops.map(({ message }) => message)))
    console.error(printable(`llm-retest: ${message}`));
  if (stops.some(({ reason }) => reason !== "pin")) return EXIT.incomplete;
  if (measured.some(({ failures }) => failures.length > 0)) return EXIT.failed;
  return measured.every(({ complete }) => complete) ? EXIT.done : EXIT.incomplete;
}

/** Whether a page shows an experiment that lacks some of its samples. */
function isPartial(page: string): boolean {
  try {
    return readPayloads(readText(page)).some(({ source }) => isPacked(source) && source.missing > 0);
  } catch {
    // What cannot be read may be complete.
    return false;
  }
}
