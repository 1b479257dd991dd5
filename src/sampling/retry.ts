import type { Exchange } from "../models/reply.js";
import type { Session } from "./session.js";
import { pause, type Throttle } from "./throttle.js";

/** Rate limits that one call waits out. */
const MOST_WAITS = 8;
/** A server that asks for a longer wait has in effect closed. */
const LONGEST_WAIT_MS = 600_000;

const backoff = (tries: number) => Math.min(30_000, 250 * 2 ** tries) * (0.75 + Math.random() / 2);

/**
 * Repeats `attempt` for as long as the session's rules allow, and returns the last exchange. `attempt` logs each call
 * that it makes, and returns nothing where it may make none.
 */
export async function withRetries<E extends Exchange>(
  session: Session,
  throttle: Throttle,
  attempt: () => Promise<E | undefined>,
): Promise<E | undefined> {
  const { retries = 1, onRateLimit = "wait" } = session.rules;
  for (let retried = 0, waited = 0; ; ) {
    await throttle.enter(session.halted);
    let waitMs: number | undefined;
    let made: E | undefined;
    try {
      made = await attempt();
      if (made?.advice?.action === "wait" && onRateLimit === "wait") {
        const asked = made.advice.afterMs ?? backoff(waited + 2);
        if (asked > LONGEST_WAIT_MS)
          return { ...made, advice: { action: "stop", fix: "Run again once the rate limit has passed." } };
        waitMs = asked;
      }
    } finally {
      throttle.leave(waitMs);
    }

    const advice = made?.advice;
    if (advice?.action === "resend" || (waitMs !== undefined && waited++ < MOST_WAITS)) continue;
    if ((advice?.action !== "retry" && advice?.action !== "retry-or-stop") || retried >= retries) return made;
    const hint = advice.action === "retry" ? advice.afterMs : undefined;
    await pause(Math.min(LONGEST_WAIT_MS, hint ?? backoff(retried)), session.halted);
    retried++;
  }
}
