import { countIf } from "../../base/collections.js";
import { sharedPrefix } from "../../base/text.js";
import { cutShort } from "../../collect/item-facts.js";
import { isFailure } from "../../evidence/status.js";
import type { Sample } from "../../evidence/types.js";
import { scrubber } from "../../models/secrets.js";
import { transcript } from "../../plan/template.js";
import type { PlannedCell } from "../../plan/types.js";
import type { Survey } from "../../sampling/reuse.js";
import type { Level } from "./driver.js";

/**
 * Adds the columns that only the driver can know: when the call and its answer began, how long the prompt was, and how much of its
 * start another prompt of the sweep shares. `surveys` are the samples' own, in the same order.
 */
export function measureSamples(samples: Sample[], surveys: readonly Survey[], levels: readonly Level[]): void {
  // The warm-up's wording differs from sitting to sitting, so it stays out of a figure that a replay must reproduce.
  const prompts = levels
    .slice(1)
    .flatMap(({ cells }) => cells.map((cell) => ({ cell, text: transcript(cell.request(0).messages) })));
  // In sorted order, a prompt shares most with a neighbour.
  prompts.sort((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)));
  const facts = new Map<PlannedCell, Pick<Sample, "prompt_bytes" | "prefix_share">>();
  prompts.forEach(({ cell, text }, i) => {
    const shared = Math.max(...[prompts[i - 1], prompts[i + 1]].map((other) => sharedPrefix(text, other?.text ?? "")));
    facts.set(cell, { prompt_bytes: Buffer.byteLength(text), prefix_share: Number((shared / text.length).toFixed(4)) });
  });
  samples.forEach((sample, i) => {
    const {
      cell,
      samples: [attempt],
    } = surveys[i]!;
    Object.assign(
      sample,
      { recorded_at: attempt!.at, concurrency: cell.condition.concurrency, ttft_ms: attempt!.ttft_ms ?? null },
      facts.get(cell),
    );
  });
}

/** Characters of inputs that a page carries for one sweep. */
const INPUT_TEXT = 1_000_000;

/** Adds what was sent to each sample that was answered wrongly. Every level has its own wording, so the item cannot hold it. */
export function addInputs(samples: Sample[], surveys: readonly Survey[]): void {
  const isWrong = ({ status, value }: Sample) => value !== "pass" && !isFailure(status);
  const room = Math.floor(INPUT_TEXT / countIf(samples, isWrong));
  const scrub = scrubber();
  samples.forEach((sample, i) => {
    sample.input = isWrong(sample) ? cutShort(scrub(transcript(surveys[i]!.cell.request(0).messages)), room) : null;
  });
}
