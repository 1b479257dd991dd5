import { isRecord } from "../base/collections.js";
import { type Columns, fromColumns, toColumns } from "../report/columns.js";
import type { Evidence, Sample } from "./types.js";

/** Evidence as pages and notebook outputs carry it. */
export type Packed = Omit<Evidence, "samples"> & { type: "experiment"; samples: Columns };

export const pack = (evidence: Evidence): Packed => ({
  type: "experiment",
  ...evidence,
  samples: toColumns(evidence.samples),
});

export const unpack = ({ type: _, ...packed }: Packed): Evidence => ({
  ...packed,
  samples: fromColumns(packed.samples) as Sample[],
});

export const isPacked = (source: unknown): source is Packed => isRecord(source) && source.type === "experiment";
