import { printable } from "../base/text.js";
import { scrubber } from "../models/secrets.js";
import { CELL_ROWS, cellHtml } from "../report/cell.js";
import { tableText } from "../report/table.js";
import type { Block } from "../report/types.js";
import { backingOf, callsText, isResult, resultText } from "../run/result.js";
import type { Summary } from "../run/result-types.js";
import { type Section, toBlock, toMaterial } from "../study/sections.js";
import { runningKernel } from "./kernel.js";

/** Draws results, DataFrames, Markdown and Vega-Lite specs in the cell. Outside a notebook it prints them. */
export async function show(...sections: Section[]): Promise<void> {
  const kernel = runningKernel();
  const separate = sections.flatMap((section): Section[] =>
    Array.isArray(section) && section.some(isResult) ? section : [section],
  );
  for (const section of separate) {
    const result = isResult(section) ? section : undefined;
    if (result && (!kernel || result.preview)) {
      console.log(resultText(result));
      continue;
    }
    for (const material of toMaterial(section)) {
      const block = toBlock(material.type === "experiment" ? material : scrubber()(material));
      if (!kernel) console.log(plainText(block));
      else kernel.display.html((await cellHtml(withNotices(block, result), result && footnote(result))).markup);
    }
  }
}

function plainText(block: Block): string {
  if (block.type === "table") return tableText(block, CELL_ROWS);
  return "text" in block ? printable(block.text) : "(A chart. Pass it to `report`, or show it in a notebook.)";
}

/** What happened in this run is not in the evidence, and so in no write-up. */
function withNotices(block: Block, result: Summary | undefined): Block {
  if (block.type !== "experiment" || !result) return block;
  const { stop, notices } = backingOf(result);
  const warnings = [
    ...(stop ? [{ text: stop.message }] : []),
    ...block.writeUp.warnings,
    ...notices.map((text) => ({ text })),
  ];
  return { ...block, writeUp: { ...block.writeUp, warnings } };
}

function footnote(result: Summary): string {
  const frames = Object.entries(result.tables).flatMap(([name, rows]) => (rows.length > 0 ? name : []));
  return `${callsText(result)}. DataFrames: ${frames.join(", ")}`;
}
