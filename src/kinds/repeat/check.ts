import { inspect } from "node:util";
import * as z from "zod";
import { unfence } from "../../answers/json.js";
import { groupBy } from "../../base/collections.js";
import { messageOf } from "../../base/errors.js";
import { hash } from "../../base/hash.js";
import { clip } from "../../base/text.js";
import type { Workbench } from "../../collect/design.js";
import type { Sample } from "../../evidence/types.js";
import { runProgram } from "../../models/command.js";
import { failure } from "../../models/reply.js";
import { scrubber } from "../../models/secrets.js";
import { argv, callback } from "../../plan/option-parts.js";
import { render } from "../../plan/template.js";
import type { Item } from "../../plan/types.js";
import type { Session } from "../../sampling/session.js";
import { outputOf } from "./levels.js";

type CheckFunction = (answer: string, item: Record<string, unknown>) => unknown;

export const checkOption = z.union([
  callback<CheckFunction>("(answer: string, item: { [key: string]: any }) => unknown"),
  argv,
]);

/** Fills each sample's `behaviour`, checking every distinct output of an item once. */
export async function checkBehaviour(
  samples: Sample[],
  check: z.output<typeof checkOption>,
  { session, items }: Workbench,
  dir: string,
): Promise<void> {
  const outputs = groupBy(
    samples.filter(({ exact }) => exact !== null),
    ({ item, exact }) => `${exact} ${item}`,
  );
  // One at a time: a check may write files, and two must not trip over each other.
  for (const alike of outputs.values()) {
    if (session.stop?.reason === "interrupt") return;
    const [answer, item] = [unfence(outputOf(alike[0]!)!), items.get(alike[0]!.item)!];
    const behaviour =
      typeof check === "function"
        ? await byFunction(check, answer, item)
        : await byCommand(session, check, answer, item, dir);
    for (const sample of alike) sample.behaviour = behaviour;
  }
}

/** All of a value, whatever its type and the order of its keys. */
const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity, sorted: true };

/** True, a regular expression's match or nothing passes, and false, null or a throw fails. Any other value is the behaviour itself. */
async function byFunction(check: CheckFunction, answer: string, item: Item): Promise<string> {
  try {
    const outcome = await check(answer, { ...Object.fromEntries(item.fields), id: item.id });
    if (outcome === true || outcome === undefined || (Array.isArray(outcome) && "input" in outcome)) return "pass";
    return outcome === false || outcome === null ? "fail" : inspect(outcome, WHOLE);
  } catch {
    return "fail";
  }
}

/** A script can change unseen, so it runs on every live run. Its outcomes are logged for replays, which run nothing. */
async function byCommand(
  session: Session,
  template: string[],
  answer: string,
  item: Item,
  dir: string,
): Promise<string | null> {
  const { log } = session;
  const command = template.map((part) => render(part, (field) => (field === "id" ? item.id : item.fields.get(field))));
  const key = hash([command, answer]);
  let logged = 0;
  while (log.contents.find("check", `${key}/${logged}`)) logged++;
  let passed = log.contents.find("check", `${key}/${logged - 1}`)?.passed;

  if (session.rules.offline) {
    if (passed === undefined)
      session.halt("offline", "The log lacks an outcome of `check`, and offline no command is run.");
    return passed === undefined ? null : passed ? "pass" : "fail";
  }
  const { reply } = await session.withDeadline(async (signal) => {
    try {
      const { code, stdout, stderr } = await runProgram(command, dir, answer, signal);
      return { reply: { outcome: code === 0 ? "answered" : "refused", text: stderr || stdout } };
    } catch (error) {
      return error instanceof RangeError
        ? { reply: { outcome: "refused", text: error.message } }
        : failure(messageOf(error));
    }
  });
  if (reply.outcome === "error") session.halt("fault", `\`check\` cannot be run: ${reply.error}.`);
  if (reply.outcome === "error" || reply.outcome === "cancelled") return null;
  if (passed !== (reply.outcome === "answered")) {
    passed = reply.outcome === "answered";
    log.append("check", { id: `${key}/${logged}`, passed, output: clip(scrubber()(reply.text), 500) });
  }
  return passed ? "pass" : "fail";
}
