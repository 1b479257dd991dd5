import { designMethods, prompts, provenance } from "../analysis/provenance.js";
import { pack } from "../evidence/packing.js";
import type { Evidence } from "../evidence/types.js";
import { guessUnit } from "../report/figures.js";
import type { Block, Table, WriteUp } from "../report/types.js";
import { analysisOf } from "./analyse.js";
import { kindNamed } from "./kinds.js";

/** An experiment as a block of a page or a notebook output. */
export function experimentBlock(evidence: Evidence): Block & { type: "experiment" } {
  const { findings, warnings, tables, views, charts, excerpts = [], methods } = analysisOf(evidence);
  const tells = (column: string) => column !== "condition" || evidence.conditions.length > 1;
  const column = (name: string) => ({ name, label: name.replaceAll("_", " "), unit: guessUnit(name) });
  const shown = views
    .toSorted((a, b) => Number(b.main ?? 0) - Number(a.main ?? 0))
    .map(
      ({ main: _, ...view }): Table => ({
        ...view,
        columns: view.columns.filter(tells).map(column),
        rows: view.rows ?? tables[view.name]!,
      }),
    );
  const writeUp: WriteUp = {
    name: evidence.name,
    notes: evidence.notes,
    title: evidence.name,
    byline: [],
    headline: findings[0] ?? "",
    conditions: evidence.conditions.map(({ name }) => ({ name, label: name })),
    keyFigures: [],
    findings,
    warnings: warnings.map((text) => ({ text })),
    advice: [],
    charts: charts(),
    tables: shown.filter(({ rows }) => rows.length > 0),
    excerpts,
    prompts: prompts(evidence),
    methods: [...designMethods(evidence), ...methods],
    provenance: provenance(evidence),
  };
  return { type: "experiment", writeUp, source: pack(evidence) };
}

/** The evidence with the text of prompts, items and answers left out. Ids, labels, scores and figures stay. */
export function withoutText(evidence: Evidence): Evidence {
  const kind = kindNamed(evidence.kind);
  const { conditions, items, samples, ...rest } = kind?.withoutText?.(evidence) ?? evidence;
  return {
    ...rest,
    textLeftOut: true,
    conditions: conditions.map(({ rubric, params, ...condition }) => ({
      ...condition,
      messages: undefined,
      // Numbers such as the temperature are method; anything else, such as a tool's description, may be text.
      params:
        params &&
        Object.fromEntries(
          Object.entries(params).map(([key, value]) => [
            key,
            typeof value === "number" || typeof value === "boolean" ? value : "left out",
          ]),
        ),
      rubric: rubric && { bands: rubric.bands.map(({ min, max, label }) => ({ min, max, label })) },
    })),
    items: items.map(({ id, gold }) => ({
      id,
      gold: typeof gold === "object" || kind?.hasPrivateGold ? undefined : gold,
    })),
    samples: samples.map((sample) => ({ ...sample, text: null, tool_calls: null, error: null })),
  };
}
