import { cellsOf } from "../analysis/cells.js";
import { gate, pinFailures } from "../analysis/gate.js";
import { movement } from "../analysis/movement.js";
import { conditionWarnings, formatFindings, sampleWarnings } from "../analysis/quality.js";
import { unspokenNote } from "../analysis/sentences.js";
import type { Analysis } from "../analysis/types.js";
import { analyseVersions } from "../analysis/versions/analyse.js";
import { InputError } from "../base/errors.js";
import type { Evidence } from "../evidence/types.js";
import type { Row } from "../report/types.js";
import { kindNamed } from "./kinds.js";

export interface FullAnalysis extends Analysis {
  failures: string[];
}

/** Enough for any use, and few enough that Node versions, whose last bits differ, agree. */
const DIGITS = 8;

const done = new WeakMap<Evidence, FullAnalysis>();

/** All that follows from the evidence. It is pure, so showing, publishing and verifying give the same figures. */
export function analysisOf(evidence: Evidence): FullAnalysis {
  if (!done.has(evidence)) done.set(evidence, analyse(evidence));
  return done.get(evidence)!;
}

function analyse(evidence: Evidence): FullAnalysis {
  const kind = kindNamed(evidence.kind);
  if (!kind) throw new InputError(`this llm-retest knows no experiment of kind "${evidence.kind}". Upgrade it.`);
  const cells = cellsOf(evidence);
  const own = evidence.versions ? analyseVersions(evidence, cells, kind) : kind.analyse(evidence, cells);
  const repeats = kind.answerOf && !evidence.versions;
  const moved = repeats ? movement(evidence, cells, (sample) => kind.answerOf!(sample, evidence.settings)) : undefined;
  for (const rows of Object.values({ ...own.tables, ...moved?.tables })) rows.forEach(round);
  const gated = repeats ? gate(evidence, own.tables.cells!) : undefined;

  const failures = [...pinFailures(evidence), ...(gated?.failures ?? [])];
  return {
    ...own,
    failures,
    findings: [
      ...failures,
      ...(gated?.findings ?? []),
      ...own.findings,
      ...(moved?.findings ?? []),
      ...formatFindings(evidence, cells),
      ...(kind.answerOf ? unspokenNote(evidence) : []),
    ],
    warnings: [
      ...sampleWarnings(evidence, !kind.measuresFailures),
      ...own.warnings,
      ...conditionWarnings(evidence, cells),
    ],
    tables: { ...own.tables, ...moved?.tables, ...gated?.tables },
    views: [...own.views, ...(moved?.views ?? []), ...(gated?.views ?? [])],
  };
}

export function round(row: Row): Row {
  for (const column in row) {
    const value = row[column];
    if (typeof value === "number" && !Number.isInteger(value)) row[column] = Number(value.toPrecision(DIGITS));
  }
  return row;
}
