import type { Adaptations } from "../models/adaptations.js";
import { BATCH_LIMITS, BATCH_URL } from "../models/batch.js";
import { chatBody } from "../models/server.js";
import type { Settle } from "./budget.js";
import type { Job } from "./reuse.js";

/** A sample in a batch that this run is waiting for, and what was sent for it. */
export interface Order extends ReturnType<Adaptations["apply"]> {
  job: Job;
  settle: Settle;
}

export interface BatchFile {
  orders: Order[];
  lines: string[];
  bytes: number;
}

export const bodyOf = ({ cell, rep }: Job) => chatBody(cell.request(rep));

/** The orders as files within the service's limits. */
export function toFiles(orders: Order[]): BatchFile[] {
  const files: BatchFile[] = [];
  for (const order of orders) {
    const line = (place: number) =>
      `${JSON.stringify({ custom_id: String(place), method: "POST", url: BATCH_URL, body: order.body })}\n`;
    const bytes = Buffer.byteLength(line(BATCH_LIMITS.requests));
    let file = files.at(-1);
    if (!file || file.orders.length === BATCH_LIMITS.requests || file.bytes + bytes > BATCH_LIMITS.bytes) {
      file = { orders: [], lines: [], bytes: 0 };
      files.push(file);
    }
    file.lines.push(line(file.orders.length));
    file.orders.push(order);
    file.bytes += bytes;
  }
  return files;
}
