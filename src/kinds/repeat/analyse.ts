import { byAgreement } from "../../analysis/agreement.js";
import { byCondition, descending, summariser } from "../../analysis/cells.js";
import { hasManyItems } from "../../analysis/charts.js";
import type { Pairing } from "../../analysis/contrasts.js";
import { comparisons } from "../../analysis/contrasts.js";
import { mainView } from "../../analysis/main-view.js";
import { answersRead, labelOf } from "../../analysis/sentences.js";
import { slices } from "../../analysis/slices.js";
import type { Analysis } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { list, quote } from "../../base/text.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { lengthChart, levelsChart, outputsChart } from "./charts.js";
import { REPEAT_TABLES } from "./columns.js";
import { repeatFindings } from "./findings.js";
import type { RepeatSettings } from "./levels.js";
import { LEVELS, outputOf } from "./levels.js";
import type { Probe } from "./tables.js";
import { cellRow, conditionRow, probes, variantRows } from "./tables.js";

/** Cells whose commonest output is shown whole. */
const SHOWN_WHOLE = 4;
const MAIN_COLUMNS = ["agreement", "unchanged_share", "valid_share", "pass_share"];

export function analyse(evidence: Evidence<RepeatSettings>, all: Cell[], pairing: Pairing): Analysis {
  const { settings } = evidence;
  const cells = probes(all);
  const variantsByCell = cells.map(variantRows);
  const rows = cells.map((cell, i) => cellRow(cell, variantsByCell[i]!));
  const summarise = summariser(cells, rows, (...given) => conditionRow(evidence, ...given));
  const conditions = [...byCondition(evidence, cells)].map(([name, some]) => summarise(name, some));
  const variants = variantsByCell.flat();
  const leastStableFirst = descending(rows, ({ modal_share }) => (modal_share === null ? null : -modal_share));
  const levels = LEVELS.filter(({ column }) => settings.levels.includes(column));
  const commonest = (cells.length > SHOWN_WHOLE ? [] : cells).flatMap(({ item, condition, variants }) => {
    const text = variants[0] && outputOf(variants[0][0]!);
    return text
      ? { label: `${evidence.items.length > 1 ? `${item} · ` : ""}${labelOf(evidence, condition)}`, text }
      : [];
  });
  const charts = [() => outputsChart(evidence, cells, leastStableFirst), () => levelsChart(evidence, rows)];

  return joined(
    {
      tables: { cells: rows, conditions, variants },
      views: [
        mainView(
          conditions,
          {},
          evidence.items.length > 1 ? MAIN_COLUMNS : MAIN_COLUMNS.filter((name) => name !== "unchanged_share"),
        ),
        {
          name: "cells",
          title: "Every item",
          caption: "Distinct outputs at each level of sameness, the least stable first.",
          columns: [
            "item",
            "condition",
            "n",
            "modal_share",
            ...levels.map(({ suffix }) => `distinct${suffix}`),
            "valid_share",
            "pass_share",
            "diverges_at",
            "chars_mean",
          ],
          rows: leastStableFirst,
        },
        {
          name: "variants",
          title: "Variants against the commonest output",
          caption: "[-removed-] and {+added+}.",
          columns: ["item", "condition", "variant", "samples", "diverges_at", "diff"],
          rows: variants.filter(({ variant }) => variant > 1),
        },
      ],
      charts: [...(hasManyItems(evidence) ? charts.toReversed() : charts), () => lengthChart(evidence, rows)],
      warnings: (settings.unseen ?? []).map((field) => ({
        text: `No output had the field ${quote(field)}.`,
        advice: "Check its spelling.",
      })),
      prompts: commonest.length > 0 ? [{ title: "The commonest output", panels: commonest }] : [],
      methods: methods(settings),
    },
    repeatFindings(evidence, conditions, cells, rows),
    comparisons(
      evidence,
      cells,
      byAgreement<Probe>("output", ({ answers }) => answers),
      pairing,
    ),
    slices(evidence, cells, summarise, MAIN_COLUMNS, {
      name: "agreement",
      declared: REPEAT_TABLES.conditions.agreement,
    }),
    { keyFigures: [answersRead(conditions)] },
  );
}

function methods(settings: RepeatSettings): string[] {
  return [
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
  ];
}
