import { cellsOf } from "../analysis/cells.js";
import type { Pairing } from "../analysis/contrasts.js";
import { acrossCriteria, byCriterion } from "../analysis/criteria.js";
import { gate, pins } from "../analysis/gate.js";
import { movement } from "../analysis/movement.js";
import { lostSamples, quality } from "../analysis/quality.js";
import type { Analysis } from "../analysis/types.js";
import { joined } from "../analysis/types.js";
import { analyseVersions } from "../analysis/versions/analyse.js";
import { setbacksOf } from "../analysis/versions/setbacks.js";
import { InputError } from "../base/errors.js";
import type { Cell, Evidence } from "../evidence/types.js";
import { carryColumns } from "../evidence/types.js";
import type { Kind } from "../kinds/kind.js";
import type { Row } from "../report/types.js";
import { kindNamed } from "./kinds.js";

/** Enough for any use, and few enough that Node versions, whose last bits differ, agree. */
const DIGITS = 8;

const done = new WeakMap<Evidence, Analysis>();

/** All that follows from the evidence. It is pure, so showing, publishing and verifying give the same figures. */
export function analysisOf(evidence: Evidence): Analysis {
  if (!done.has(evidence)) done.set(evidence, analyse(evidence));
  return done.get(evidence)!;
}

function analyse(evidence: Evidence): Analysis {
  const kind = kindNamed(evidence.kind);
  if (!kind) throw new InputError(`this llm-retest knows no experiment of kind "${evidence.kind}". Upgrade it.`);
  const cells = cellsOf(evidence);
  const pairing = { families: evidence.criteria?.each.length, setbacks: setbacksOf(evidence, kind) };
  const values = evidence.criteria
    ? acrossCriteria(
        evidence,
        byCriterion(evidence).map(([name, one]) => [name!, analyseValue(kind, one, cellsOf(one), pairing)]),
        kind.tables,
      )
    : analyseValue(kind, evidence, cells, pairing);
  const analysis = joined(pins(evidence), values, quality(evidence, cells, !kind.repeating));
  carryColumns(evidence, ...Object.values(analysis.tables));
  return analysis;
}

/** The analysis of an experiment's one value, or of one of its criteria. */
function analyseValue(kind: Kind, evidence: Evidence, cells: Cell[], pairing: Pairing): Analysis {
  const { repeating, tables } = kind;
  const plain = repeating && !evidence.versions;
  const analysis = joined(
    evidence.versions ? analyseVersions(evidence, cells, kind, pairing) : kind.analyse(evidence, cells, pairing),
    repeating && { findings: [lostSamples(evidence, cells)] },
    plain ? movement(evidence, cells, (sample) => repeating.answerOf(sample, evidence.settings)) : undefined,
  );
  for (const rows of Object.values(analysis.tables)) rows.forEach(round);
  return plain ? joined(analysis, gate(evidence, cells, analysis.tables.cells!, tables.cells!)) : analysis;
}

export function round(row: Row): Row {
  for (const column in row) {
    const value = row[column];
    if (typeof value === "number" && !Number.isInteger(value)) row[column] = Number(value.toPrecision(DIGITS));
  }
  return row;
}
