import type { Attempt } from "./format.js";

const RARE_FIELDS = [
  "tool_calls",
  "provider",
  "gateway_retries",
  "cached_tokens",
  "reasoning_tokens",
  "service_tier",
  "adapted",
  "given",
  "unconfirmed",
  "ttft_ms",
  "error",
  "timeout_s",
  "batch",
] as const;

/** What is ever read back of an attempt, in as little memory as a million of them allow. */
export class StoredAttempt implements Attempt {
  /** `at`, `id` and `response_id`, a line each: one string takes a third less than three. */
  private readonly names: string;
  readonly outcome: Attempt["outcome"];
  readonly text: string;
  readonly latency_ms: number | undefined;
  readonly input_tokens: number | undefined;
  readonly output_tokens: number | undefined;
  readonly model: string | undefined;
  readonly fingerprint: string | undefined;
  /** Only says that there was thinking, and only beside token probabilities, which mean little after it. */
  declare readonly reasoning?: string;
  declare private readonly reread?: () => Attempt;

  /** `reread` fetches the line again, for what is too large to hold. Without it, a line with such a field is held. */
  constructor(line: Attempt, intern: (text: string | undefined) => string | undefined, reread?: () => Attempt) {
    this.names = [line.at, line.id, line.response_id].join("\n");
    this.outcome = line.outcome;
    this.text = line.text;
    this.latency_ms = line.latency_ms;
    this.input_tokens = line.input_tokens;
    this.output_tokens = line.output_tokens;
    this.model = intern(line.model);
    this.fingerprint = intern(line.fingerprint);
    for (const key of RARE_FIELDS) if (line[key] !== undefined) Object.assign(this, { [key]: line[key] });
    if (line.logprobs) this.reread = reread ?? (() => line);
    if (line.logprobs && line.reasoning?.trim()) this.reasoning = "left out";
  }

  get logprobs(): unknown {
    return this.reread?.().logprobs;
  }

  get at(): string {
    return this.names.slice(0, this.names.indexOf("\n"));
  }

  get id(): string {
    return this.names.split("\n", 2)[1]!;
  }

  get response_id(): string | undefined {
    return this.names.slice(this.at.length + this.id.length + 2) || undefined;
  }
}
