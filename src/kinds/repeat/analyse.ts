import { agreementSentence, BY_AGREEMENT } from "../../analysis/agreement.js";
import { byCondition, filled, leastStable } from "../../analysis/cells.js";
import { compareConditions, type Pairing } from "../../analysis/contrasts.js";
import { aboutEach, meanRuns, spoken } from "../../analysis/sentences.js";
import type { Analysis } from "../../analysis/types.js";
import { list, quote } from "../../base/text.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { charts } from "./charts.js";
import { checkSentence, diagnosis, lengthSentence, type Summary, validitySentence } from "./findings.js";
import { LEVELS, outputOf, type RepeatSettings } from "./levels.js";
import { cellRow, conditionRow, probes, variantRows } from "./tables.js";

/** Cells whose commonest output is shown whole. */
const SHOWN_WHOLE = 4;

export function analyse(evidence: Evidence<RepeatSettings>, all: Cell[], pairing?: Pairing): Analysis {
  const { settings } = evidence;
  const cells = probes(all);
  const variantsByCell = cells.map(variantRows);
  const cellRows = cells.map((cell, i) => cellRow(cell, variantsByCell[i]!));
  const [groups, rowsUnder] = [byCondition(evidence, cells), byCondition(evidence, cellRows)];
  const summaries = evidence.conditions.map((facts): Summary & { condition: string } => {
    const [some, rows] = [groups.get(facts.name)!, rowsUnder.get(facts.name)!];
    return { condition: facts.name, facts, row: conditionRow(facts.name, some, rows), cells: some, rows };
  });
  const baseline = summaries[0]!;
  const compared = compareConditions(evidence, cells, BY_AGREEMENT, pairing);

  const findings = [diagnosis, validitySentence, checkSentence, lengthSentence].flatMap((sentence) =>
    aboutEach(evidence, summaries, (summary) => [sentence(summary, settings)]),
  );
  const differing = spoken(evidence, compared.contrasts).filter(({ steadiness }) => steadiness.effect?.value);
  findings.push(...differing.map((contrast) => agreementSentence(contrast, baseline.row.agreement, meanRuns(cells))));

  const levels = LEVELS.filter(({ column }) => settings.levels.includes(column));
  const tables = {
    cells: cellRows,
    conditions: summaries.map(({ row }) => row),
    comparisons: compared.rows,
    variants: variantsByCell.flat(),
  };
  const whole =
    cells.length > SHOWN_WHOLE
      ? []
      : cells.flatMap(({ item, condition, variants }) => {
          const text = variants[0] && outputOf(variants[0][0]!);
          return text ? { label: `${evidence.items.length > 1 ? `${item} · ` : ""}${condition}`, text } : [];
        });
  return {
    findings,
    warnings: (settings.unseen ?? []).map((field) => `No output had the field ${quote(field)}. Check its spelling.`),
    tables,
    contrasts: compared.contrasts,
    views: [
      {
        name: "cells",
        title: "Cells",
        caption: "Distinct outputs at each level of sameness, the least stable first. 95% intervals in brackets.",
        columns: [
          "item",
          "condition",
          "n",
          "modal_share",
          ...levels.map(({ suffix }) => `distinct${suffix}`),
          ...filled(cellRows, ["valid_share", "pass_share", "diverges_at", "chars_mean"]),
        ],
        rows: leastStable(cellRows, (row) => (row.modal_share === null ? null : -row.modal_share)),
        main: true,
      },
      {
        name: "conditions",
        title: "Conditions",
        columns: filled(tables.conditions, [
          "condition",
          "items",
          "n",
          "n_ok",
          "unchanged_share",
          "agreement",
          "valid_share",
          "pass_share",
          "length_rho",
        ]),
      },
      { ...compared.view, main: false },
      {
        name: "variants",
        title: "Variants against the commonest output",
        caption: "[-removed-] and {+added+}.",
        columns: ["item", "condition", "variant", "samples", "diverges_at", "diff"],
        rows: tables.variants.filter(({ variant }) => variant > 1),
        main: cells.length <= SHOWN_WHOLE,
      },
    ],
    charts: () => charts(evidence, cells, cellRows),
    excerpts: whole.length > 0 ? [{ title: "The commonest output", panels: whole }] : [],
    methods: [
      "Outputs are compared without their thinking, as exact text and after normalising white space, code fences, JSON key order and number spelling. Empty answers never count as agreement. Shares have Wilson intervals.",
      ...(settings.fields
        ? [`The decision is the ${settings.fields.length > 1 ? "fields" : "field"} ${list(settings.fields, 20)}.`]
        : []),
      ...(settings.levels.includes("behaviour") ? ["Behaviour is the outcome of the author's check."] : []),
      ...(settings.embedding
        ? [
            `An output has the meaning of the commonest one whose ${settings.embedding.model} embedding is within a cosine of ${settings.embedding.threshold}.`,
          ]
        : []),
    ],
  };
}
