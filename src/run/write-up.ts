import { chosenFindings, headlineOf } from "../analysis/headline.js";
import { byline, designMethods, prompts, provenance } from "../analysis/provenance.js";
import type { Analysis, View } from "../analysis/types.js";
import { VERSIONS } from "../analysis/versions/columns.js";
import { distinct, isPresent } from "../base/collections.js";
import type { Declarations } from "../evidence/columns.js";
import { pack } from "../evidence/packing.js";
import { CRITERION } from "../evidence/tables.js";
import type { Evidence } from "../evidence/types.js";
import type { Block, Table, TableColumn, WriteUp } from "../report/types.js";
import { analysisOf } from "./analyse.js";
import { kindNamed } from "./kinds.js";

const MOST_KEY_FIGURES = 4;

/** A view with its rows and its columns' declarations. Declarations that would tell the reader nothing are left out. */
function tableOf(evidence: Evidence, { name, title, caption, ...view }: View, tables: Analysis["tables"]): Table {
  const rows = view.rows ?? tables[name]!;
  const { conditions, keep = [], versions } = evidence;
  const own = { ...kindNamed(evidence.kind)!.tables, ...(versions && VERSIONS) }[name];
  const declared: Declarations = { ...CRITERION, ...own, ...view.declared };
  const aliases = conditions.flatMap(({ name, label }): [string, string][] => (label ? [[name, label]] : []));
  const tells = (column: string) =>
    (column !== "condition" || conditions.length > 1) && rows.some((row) => isPresent(row[column]));
  const columns = distinct([...view.columns, ...(view.columns.includes("item") ? keep : [])])
    .filter(tells)
    .map((column): TableColumn => {
      if (!Object.hasOwn(declared, column)) return { name: column, label: column };
      const { label, meaning, unit, namesConditions } = declared[column]!;
      return { name: column, label, meaning, unit, ...(namesConditions && aliases.length > 0 && { aliases }) };
    });
  return { name, title, caption, rows, columns };
}

/** All of a write-up that needs no drawing: what a terminal shows. */
export function summaryOf(evidence: Evidence) {
  const { findings, warnings, advice, keyFigures, tables, views, excerpts } = analysisOf(evidence);
  return {
    name: evidence.name,
    title: evidence.title ?? evidence.name,
    headline: headlineOf(findings),
    conditions: evidence.conditions.map(({ name, label = name }) => ({ name, label })),
    keyFigures: keyFigures.slice(0, MOST_KEY_FIGURES),
    tables: views
      .toSorted((a, b) => Number(b.main ?? false) - Number(a.main ?? false))
      .map((view) => tableOf(evidence, view, tables))
      .filter(({ rows }) => rows.length > 0),
    excerpts,
    findings: chosenFindings(findings),
    warnings,
    advice: distinct(advice),
  };
}

/** An experiment as a block of a page or a notebook output. */
export function experimentBlock(evidence: Evidence): Block & { type: "experiment" } {
  const { charts, prompts: further, methods } = analysisOf(evidence);
  const writeUp: WriteUp = {
    ...summaryOf(evidence),
    notes: evidence.notes,
    byline: byline(evidence),
    charts: charts.map((draw) => draw()).filter(isPresent),
    prompts: [...prompts(evidence), ...further],
    methods: [...designMethods(evidence), ...methods],
    provenance: provenance(evidence),
  };
  return { type: "experiment", writeUp, source: pack(evidence) };
}
