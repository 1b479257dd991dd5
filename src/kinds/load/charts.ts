import { distinct } from "../../base/collections.js";
import type { Sample } from "../../evidence/types.js";
import type { TooltipLine } from "../../report/encodings.js";
import {
  categoryColour,
  chartSpec,
  conditionColour,
  counted,
  curveLayers,
  quantity,
  shareAxis,
  targetLine,
  tooltip,
} from "../../report/encodings.js";
import type { Chart, Row, Spec } from "../../report/types.js";
import type { LevelRow } from "./columns.js";
import { FAILURES } from "./grade.js";
import type { Slo } from "./tables.js";

const IN_FLIGHT: TooltipLine = ["concurrency", "Calls in flight", "count"];

const heading = (text: string) => ({ text, anchor: "start", frame: "group", fontSize: 13 });

/** A level of one sweep, which `condition` names. */
export type SweepRow = LevelRow & { condition: string };

/** Waiting, throughput and accuracy against concurrency, for one sweep or several. */
export function levelCharts(rows: SweepRow[], slo: Slo): Chart[] {
  if (rows.length === 0) return [];
  const levels = distinct(rows.map(({ concurrency }) => concurrency)).sort((a, b) => a - b);
  const x = quantity("concurrency", "Calls in flight", {
    scale: { type: "log", base: 2, domain: [levels[0]! / 1.15, levels.at(-1)! * 1.15], nice: false },
    axis: { values: levels, format: "d" },
  });
  const color = conditionColour(distinct(rows.map(({ condition }) => condition)));
  const size = { width: 230, height: 190 };

  function waiting(measure: "ttft" | "total", title: string): Spec {
    const percentiles = ["p50", "p95"] as const;
    const values = rows.flatMap((row) =>
      percentiles.map((percentile) => {
        const ms = row[`${measure}_${percentile}_ms`];
        return {
          condition: row.condition,
          concurrency: row.concurrency,
          percentile,
          seconds: ms === null ? null : ms / 1000,
        };
      }),
    );
    const encoding = { x, y: quantity("seconds", "Seconds"), color };
    const description = tooltip(IN_FLIGHT, ["percentile", ""], ["seconds", "Seconds", "figure"]);
    const strokeDash = {
      field: "percentile",
      type: "nominal",
      legend: null,
      scale: {
        domain: percentiles,
        range: [
          [2, 3],
          [1, 0],
        ],
      },
    };
    const targets = percentiles.flatMap((percentile) => {
      const target = slo[`${measure}_${percentile}_ms`];
      return target === undefined ? [] : targetLine("y", target / 1000, `${percentile} target`);
    });
    const layer = [
      { mark: { type: "line", aria: false }, encoding: { ...encoding, strokeDash } },
      {
        mark: { type: "circle", opacity: 1, size: 36 },
        encoding: { ...encoding, detail: { field: "percentile" }, description },
      },
    ];
    return { title: heading(title), data: { values }, ...size, layer: [...layer, ...targets] };
  }

  const pick = (...columns: string[]) =>
    (rows as Row[]).map((row) =>
      Object.fromEntries(["condition", "concurrency", ...columns].map((column) => [column, row[column]])),
    );
  const accuracy = curveLayers(
    x,
    shareAxis("pass_rate", "Right answers"),
    color,
    tooltip(IN_FLIGHT, ["pass_rate", "Right answers", "share"]),
  );
  return [
    {
      title: "Right answers and waiting",
      caption: "The band is a 95% interval. For waiting, the solid line is the p95, and the dotted one the median.",
      spec: chartSpec(pick("pass_rate", "pass_rate_lo", "pass_rate_hi"), {
        hconcat: [
          {
            title: heading("Right answers"),
            ...size,
            layer: [...accuracy, ...(slo.pass_rate === undefined ? [] : targetLine("y", slo.pass_rate, "target"))],
          },
          waiting("ttft", "Wait for the first character"),
          waiting("total", "Wait for the whole answer"),
        ],
      }),
    },
    ...(rows.every(({ tokens_per_s }) => tokens_per_s === null)
      ? []
      : [
          {
            title: "Throughput",
            caption: "Output tokens a second, over the whole level.",
            spec: chartSpec(pick("tokens_per_s"), {
              height: size.height,
              layer: curveLayers(
                x,
                quantity("tokens_per_s", "Tokens a second"),
                color,
                tooltip(IN_FLIGHT, ["tokens_per_s", "Tokens a second", "figure"]),
              ).slice(1),
            }),
          },
        ]),
  ];
}

export function failureChart(samples: readonly Sample[], levels: number[]): Chart | undefined {
  const values = counted(
    samples
      .filter(({ value }) => value !== "pass")
      .map(({ concurrency, value }) => ({ concurrency: concurrency!, cause: value })),
  );
  if (values.length === 0) return undefined;
  const encoding = {
    y: { field: "concurrency", type: "ordinal", title: "Calls in flight", scale: { domain: levels } },
    x: quantity("count", "Requests", { axis: { format: "d", tickMinStep: 1 } }),
    color: categoryColour(
      "cause",
      FAILURES.filter((cause) => values.some((value) => value.cause === cause)),
    ),
  };
  return {
    title: "Failures",
    caption: "Why requests did not pass.",
    spec: chartSpec(values, { height: { step: 26 }, mark: "bar", encoding }),
  };
}
