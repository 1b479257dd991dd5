import { greatest, sum } from "d3-array";
import { span } from "../../analysis/sentences.js";
import type { Contribution, Finding } from "../../analysis/types.js";
import { distinct } from "../../base/collections.js";
import { count, list, whole } from "../../base/text.js";
import { percent, rounded, seconds } from "../../report/figures.js";
import type { KeyFigure } from "../../report/types.js";
import type { LevelRow } from "./columns.js";
import type { Slo } from "./tables.js";
import { highestPassing } from "./tables.js";

const spell = (name: keyof Slo, value: number | null) =>
  value === null ? "unknown" : name === "pass_rate" ? percent(value) : seconds(value);

const TARGETS: Record<keyof Slo, string> = {
  pass_rate: "the share of right answers",
  ttft_p50_ms: "the typical wait for a first character",
  ttft_p95_ms: "the slowest calls' wait for a first character",
  total_p50_ms: "the typical wait for an answer",
  total_p95_ms: "the slowest calls' wait for an answer",
};

/** Whether the targets hold, and how accuracy and waiting move with the load. */
export function loadFindings(levels: LevelRow[], slo: Slo): Contribution {
  if (levels.length === 0)
    return {
      findings: [
        { topic: "trust", weight: 3, headline: "No level was measured whole.", text: "No level was measured whole." },
      ],
    };
  const ends = distinct([levels[0]!, levels.at(-1)!]);
  const across = (name: keyof Slo) => list(ends.map((level) => `${spell(name, level[name])} at ${level.concurrency}`));
  const fromTo = (name: keyof Slo) => distinct(ends.map((level) => spell(name, level[name]))).join(" to ");
  const inFlight = `${ends.map(({ concurrency }) => concurrency).join(" to ")} at once`;
  const figure = (label: string, name: keyof Slo): KeyFigure => ({
    label,
    values: [{ text: fromTo(name) }],
    note: `with ${inFlight}`,
  });
  const fastest = greatest(levels, ({ tokens_per_s }) => tokens_per_s ?? 0)!;
  const [timeouts, empty] = [sum(levels, ({ timeouts }) => timeouts), sum(levels, ({ empty }) => empty)];
  const judged = levels[0]!.verdict !== null;
  const best = highestPassing(levels);
  return {
    findings: [
      ...(judged ? verdict(levels, slo) : []),
      {
        topic: "steadiness",
        weight: 2,
        headline: `With ${inFlight}, ${judged ? "an answer" : `${fromTo("pass_rate")} of answers are right, and one`} typically takes ${fromTo("total_p50_ms")}.`,
        text: `Accuracy is ${across("pass_rate")} in flight, over ${count(levels[0]!.n, "request")} a level.`,
      },
      {
        topic: "steadiness",
        weight: 1,
        text: `95% of calls begin their answer within ${across("ttft_p95_ms")} in flight.`,
      },
      { topic: "steadiness", text: `95% of calls end within ${across("total_p95_ms")} in flight.` },
      {
        topic: "detail",
        text:
          fastest.tokens_per_s === null
            ? "Throughput is unknown: the server reported no token counts."
            : `Throughput peaks at ${rounded(fastest.tokens_per_s)} output tokens a second, at concurrency ${fastest.concurrency}.`,
      },
      timeouts + empty > 0
        ? {
            topic: "detail",
            text: `In all, ${count(timeouts, "time-out")} and ${count(empty, "empty answer")} count as wrong.`,
          }
        : undefined,
    ],
    keyFigures: [
      judged
        ? {
            label: "Targets hold up to",
            values: [{ text: best ? whole(best.concurrency) : "none" }],
            note: best?.concurrency === 1 ? "call at a time" : "calls at once",
          }
        : undefined,
      { label: "Right answers", values: [{ text: span(levels, "pass_rate", percent) }], note: "lowest and highest" },
      figure("Typical wait for an answer", "total_p50_ms"),
      fastest.tokens_per_s === null
        ? figure("Typical wait for a first character", "ttft_p50_ms")
        : { label: "Peak throughput", values: [{ text: rounded(fastest.tokens_per_s) }], note: "tokens a second" },
    ],
    advice: judged ? [] : ["No level has a verdict, since there are no targets. Set `slo`."],
  };
}

function verdict(levels: LevelRow[], slo: Slo): Finding[] {
  const best = highestPassing(levels);
  const failing = levels.find(({ verdict }) => verdict === "fail");
  const misses = ((failing?.missed?.split(", ") ?? []) as (keyof Slo)[]).map(
    (name) => `${TARGETS[name]} is ${spell(name, failing![name])} against a target of ${spell(name, slo[name]!)}`,
  );
  const holds = best
    ? `The targets hold up to ${count(best.concurrency, "call")} at once`
    : "No level meets the targets";
  const say = (why: string[]) =>
    `${holds}${failing ? `; at ${failing.concurrency}${best ? "" : " in flight"}, ${list(why)}` : ", the most that was tried"}.`;
  const open = [best, failing].flatMap((level) => (level?.open ? level.concurrency : []));
  return [
    {
      topic: "gate",
      headline: failing?.open
        ? `${holds}, and ${best ? "the miss" : "that"} at ${failing.concurrency} could be chance.`
        : say(misses.slice(0, 1)),
      text: say(misses),
    },
    {
      topic: "doubt",
      text:
        open.length > 0
          ? `With ${count(levels[0]!.n, "request")} a level, the interval leaves the verdict open at ${list(open)}.`
          : undefined,
    },
  ];
}
