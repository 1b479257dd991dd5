import type { Params } from "../plan/types.js";
import type { Exchange, Reply } from "./reply.js";

/** A way round a server's refusal that leaves the answers as they would have been, and so the experiment too. */
interface Adaptation {
  /** The fields to lay over `body`, where null removes one. Falsy if it has nothing to change. */
  changes(body: Params): Params | false;
  /** Whether the server's words call for it. */
  cures(error: string): boolean;
  /** Whether it is worth a try when a refusal names no field at all. */
  blind?: true;
}

/** What Azure and OpenAI's small models allow. */
const FEW_ALTERNATIVES = 5;

const drop = (field: string, ...companions: string[]): Adaptation => ({
  changes: (body) =>
    field in body && Object.fromEntries([field, ...companions].filter((key) => key in body).map((key) => [key, null])),
  cures: (error) => error.toLowerCase().includes(field),
  blind: true,
});

/** In the order in which they are tried: the least loss first. */
const ADAPTATIONS: Adaptation[] = [
  {
    // Reasoning models take the same cap under a newer name.
    changes: (body) => "max_tokens" in body && { max_tokens: null, max_completion_tokens: body.max_tokens },
    cures: (error) => /max_tokens/.test(error) && /unsupported|not supported|max_completion_tokens/i.test(error),
  },
  drop("stream_options"),
  drop("post_sampling_probs"),
  {
    changes: ({ top_logprobs }) => Number(top_logprobs) > FEW_ALTERNATIVES && { top_logprobs: FEW_ALTERNATIVES },
    cures: (error) => /top_?logprobs|logprobs.*\b(max|greater|at most|between)/i.test(error),
  },
  {
    // Together takes the number of alternatives in `logprobs` itself.
    changes: ({ logprobs, top_logprobs = 1 }) => logprobs === true && { logprobs: top_logprobs, top_logprobs: null },
    cures: (error) => /\blogprobs/i.test(error) && /\bint(eger)?\b/i.test(error),
  },
  drop("logprobs", "top_logprobs", "post_sampling_probs"),
];

const laidOver = (body: Params, changes: Params): Params =>
  Object.fromEntries(Object.entries({ ...body, ...changes }).filter(([, value]) => value !== null));

/** What one model has refused so far, and how to ask it instead. */
export class Adaptations {
  private readonly learnt = new Set<Adaptation>();

  /** The body to send for `asked`, and the `notes` that say so on its attempt. */
  apply<Body extends object>(asked: Body): { body: Body; notes?: Pick<Reply, "adapted" | "cap_sent_as"> } {
    let body = asked as Params;
    let adapted: Params | undefined;
    for (const adaptation of ADAPTATIONS) {
      const changes = this.learnt.has(adaptation) && adaptation.changes(body);
      if (changes) [body, adapted] = [laidOver(body, changes), { ...adapted, ...changes }];
    }
    const cap_sent_as = adapted && "max_tokens" in adapted ? "max_completion_tokens" : undefined;
    return { body: body as Body, notes: adapted && { adapted, cap_sent_as } };
  }

  /** Learns from what came of sending `body`. Returns whether `apply` now gives another that is worth sending. */
  learn(body: object, { reply: { error = "", http_status: status }, advice }: Exchange): boolean {
    if (advice?.action !== "stop" || !status) return false;
    const open = ADAPTATIONS.filter(({ changes }) => changes(body as Params));
    const unexplained = (status === 400 || status === 422) && !Object.keys(body).some((key) => error.includes(key));
    const cure = open.find(({ cures }) => cures(error)) ?? open.find(({ blind }) => blind && unexplained);
    if (cure) this.learnt.add(cure);
    return cure !== undefined;
  }
}
