import { isRecord } from "../../base/collections.js";
import type { Spec } from "../types.js";
import { legendLayout, rowLabels } from "./labels.js";

export const ROW_LABEL_PIXELS = 112;
const LEGEND_PIXELS = 200;

/** The chart for a phone: panels one under another, short labels, and a plot of `width` pixels. */
export function narrowed(spec: Spec, width: number): Spec {
  const { hconcat, ...rest } = spec;
  const narrow: Spec = { ...rest, ...(hconcat !== undefined && { vconcat: hconcat }) };
  for (const key of ["vconcat", "concat", "layer"]) {
    const parts = narrow[key];
    if (Array.isArray(parts)) narrow[key] = parts.map((part) => narrowed(part, width));
  }
  if (isRecord(spec.facet) && spec.facet.column && !spec.facet.row) narrow.facet = spec.facet.column;
  if (spec.facet || spec.concat || spec.repeat) narrow.columns = 1;
  if (isRecord(spec.spec)) narrow.spec = narrowed(spec.spec, width);
  if (isRecord(spec.encoding)) narrow.encoding = narrowedChannels(spec.encoding);
  if (spec.mark || spec.layer) narrow.width = typeof spec.width === "number" ? Math.min(spec.width, width) : width;
  return narrow;
}

function narrowedChannels(encoding: Spec): Spec {
  return Object.fromEntries(
    Object.entries(encoding).map(([name, channel]) => {
      if (!isRecord(channel)) return [name, channel];
      if (name === "facet" || (name === "column" && !encoding.row)) return ["facet", { ...channel, columns: 1 }];
      return [name, withShortLabels(channel, name)];
    }),
  );
}

function withShortLabels(channel: Spec, name: string): Spec {
  const { scale, axis, legend, condition } = channel;
  if (isRecord(condition)) return { ...channel, condition: withShortLabels(condition, name) };
  const names =
    isRecord(scale) && channel.type === "nominal" && Array.isArray(scale.domain) && scale.domain.map(String);
  if (!names) return channel;
  if (isRecord(legend)) return { ...channel, legend: { ...legend, ...legendLayout(names, LEGEND_PIXELS) } };
  if (name === "y" && isRecord(axis)) return { ...channel, axis: { ...axis, ...rowLabels(names, ROW_LABEL_PIXELS) } };
  return channel;
}
