import { mean } from "d3-array";
import { distinct, isPresent } from "../base/collections.js";
import { hash } from "../base/hash.js";
import { list, quote } from "../base/text.js";
import { question } from "../evidence/question.js";
import type { Cell, ConditionFacts, Evidence, Sample } from "../evidence/types.js";
import { NOISE_FLOOR } from "../plan/perturb.js";
import { percent, significance } from "../report/figures.js";
import type { Value } from "../report/types.js";
import type { AnswerPair } from "../stats/index.js";
import { compareLabels, correct, disagreement, pairAgreement } from "../stats/index.js";
import { byCondition, matched } from "./cells.js";
import { called, isClear } from "./sentences.js";
import type { Contribution, Finding } from "./types.js";

// "What moved it?": conditions that ask the same question, and so should get the same answers.

/** The earlier condition that this one should agree with. */
function referenceFor(condition: ConditionFacts, earlier: ConditionFacts[]): ConditionFacts | undefined {
  const [baseline] = earlier;
  if (condition.perturbation) return condition.name === NOISE_FLOOR ? undefined : baseline;
  if (baseline && condition.take !== baseline.take) return baseline;
  return earlier.find(
    (other) => other.concurrency !== condition.concurrency && question(other) === question(condition),
  );
}

export function movement(evidence: Evidence, cells: Cell[], answerOf: (sample: Sample) => Value): Contribution {
  const { conditions } = evidence;
  const contrasts = conditions.flatMap((condition, i) => {
    const reference = referenceFor(condition, conditions.slice(0, i));
    return reference ? { condition, reference } : [];
  });
  if (contrasts.length === 0) return { tables: { movement: [] } };

  const groups = byCondition(evidence, cells);
  const answers = (cell: Cell | undefined) => cell?.samples.map(answerOf).filter(isPresent) ?? [];
  const plain = new Map(groups.get(NOISE_FLOOR)?.map((cell) => [cell.item, answers(cell)]));
  const measured = contrasts.map(({ condition, reference }) => {
    const items = matched(groups.get(reference.name)!, groups.get(condition.name)!).map(([a, b]) => {
      const repeat = reference === conditions[0] ? plain.get(a.item) : undefined;
      const [before, after] = [answers(a), answers(b)];
      const floor = repeat ? disagreement([before, repeat]) : 1 - (pairAgreement(before) ?? Number.NaN);
      return {
        floor,
        rate: disagreement([before, after]),
        pair: [[...before, ...(repeat ?? [])], after] as AnswerPair<Value>,
      };
    });
    return {
      pairs: items.map(({ pair }) => pair),
      rate: mean(items, ({ rate }) => rate) ?? null,
      floor: mean(items, ({ floor }) => floor) ?? null,
    };
  });
  const tests = correct(measured.map(({ pairs }) => compareLabels(pairs, measured.length)));

  const findings: Finding[] = [];
  const rows = contrasts.map(({ condition, reference }, i) => {
    const { rate, floor } = measured[i]!;
    const test = tests[i]!;
    const changed = condition.take === reference.take ? undefined : changes(groups, reference, condition);
    if (rate !== null && floor !== null && test.p !== null) {
      const [name, base] = [called(evidence, condition.name), called(evidence, reference.name)];
      const rates = `differ from those of ${base} ${percent(rate)} of the time, against ${percent(floor)} for a plain repeat`;
      const only = isClear(test) && test.scope === "these items" && test.items > 1 ? " on these items" : "";
      findings.push({
        topic: isClear(test) ? "difference" : "doubt",
        // It is the question that such a condition is there to answer.
        weight: isClear(test) ? 2 + rate - floor : -test.p,
        text: `${name} ${isClear(test) ? `moved the answers${only}` : "shows no clear change"}: its answers ${rates} (${significance(test.p)}).`,
        headline: isClear(test) ? `${name} moved the answers${only}: they ${rates}.` : undefined,
      });
    }
    if (changed)
      findings.push({
        topic: "steadiness",
        weight: 1,
        text: `From take ${quote(reference.take!)} to ${quote(condition.take!)}, ${changed.sentence}`,
      });
    return {
      condition: condition.name,
      reference: reference.name,
      disagreement_rate: rate,
      noise_floor: floor,
      p: test.p,
      changed: changed?.what ?? null,
    };
  });
  if (
    tests.every((test) => !isClear(test)) &&
    measured.some(({ rate }) => rate) &&
    conditions.some(({ perturbation }) => perturbation)
  )
    findings.push({
      topic: "doubt",
      headline: "No harmless change to the prompt clearly moved the answers; more runs could show a small one.",
    });
  const caption = "How often an answer differs from one under the reference, beside how often a plain repeat does.";
  return {
    findings,
    advice: rows.some(
      ({ changed }, i) => changed === null && contrasts[i]!.condition.take !== contrasts[i]!.reference.take,
    )
      ? ["An earlier take is found by its spelling and the experiment's `name`."]
      : [],
    tables: { movement: rows },
    views: [{ name: "movement", title: "What moved it", caption, columns: Object.keys(rows[0]!) }],
  };
}

/** Which of the usual suspects differ between two takes. */
function changes(groups: Map<string, Cell[]>, before: ConditionFacts, after: ConditionFacts) {
  const pairs = matched(groups.get(before.name)!, groups.get(after.name)!);
  const seen = (side: 0 | 1, column: string) =>
    distinct(pairs.flatMap((pair) => pair[side].samples.map((sample) => sample[column]))).sort();
  const differs = (column: string) => {
    const [a, b] = [seen(0, column), seen(1, column)];
    return a.length > 0 && b.length > 0 ? hash(a) !== hash(b) : null;
  };
  const suspects = Object.entries({
    "prompt hash": differs("prompt_hash"),
    parameters: hash([before.params, before.seedPerRep]) !== hash([after.params, after.seedPerRep]),
    "served model": differs("served_model"),
    fingerprint: differs("fingerprint"),
  });
  const those = (state: boolean | null) =>
    list(suspects.filter(([, changed]) => changed === state).map(([name]) => name));
  const clauses = [
    those(true) ? `the ${those(true)} changed` : "nothing recorded changed",
    those(false) && `the ${those(false)} stayed the same`,
    those(null) && `the server gave no ${those(null)}`,
  ];
  const [earlier, later] = [seen(0, "recorded_at"), seen(1, "recorded_at")] as [string[], string[]];
  if (
    before.ownTake !== "past" &&
    after.ownTake !== "past" &&
    earlier[0]! <= later.at(-1)! &&
    later[0]! <= earlier.at(-1)!
  ) {
    const sentence = "no time passed: both were drawn together, so they show nothing about drift.";
    return { what: null, sentence };
  }
  return { what: those(true) || "nothing", sentence: `${clauses.filter(Boolean).join("; ")}.` };
}
