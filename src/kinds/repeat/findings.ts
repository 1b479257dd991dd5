import { median, sum } from "d3-array";
import { estimateIn } from "../../analysis/cells.js";
import { littleProof, meanRuns, tooFew } from "../../analysis/sentences.js";
import { countIf, distinct } from "../../base/collections.js";
import { count, list, quote, whole } from "../../base/text.js";
import type { ConditionFacts } from "../../evidence/types.js";
import { varies } from "../../evidence/types.js";
import { figure, percent, withInterval } from "../../report/figures.js";
import { tally } from "../../stats/index.js";
import { LEVELS, type RepeatSettings } from "./levels.js";
import type { CellRow, ConditionRow, Probe } from "./tables.js";

export interface Summary {
  facts: ConditionFacts;
  row: ConditionRow;
  cells: Probe[];
  rows: CellRow[];
}

const CONSEQUENCES = { value: "decision", behaviour: "behaviour", meaning: "meaning" };

/** What varied, whether it matters, and why. */
export function diagnosis({ facts, row, cells, rows }: Summary, { levels }: RepeatSettings): string {
  if (row.repeated_items === 0)
    return tooFew({ n: row.n, n_ok: cells.reduce((sum, { values }) => sum + values.length, 0) }, "repeatability");
  const changed = (suffix: string) => countIf(rows, (cell) => (cell[`distinct${suffix}`] as number) > 1);
  const runs = meanRuns(cells);
  const one = row.items === 1;
  if (changed("") === 0) {
    return `no difference was seen: ${one ? "" : `on each of ${count(row.repeated_items, "item")}, `}all ${whole(runs)} outputs were identical. ${littleProof(runs)}`;
  }

  const where = (items: number) => (one ? "" : ` on ${count(items, "item")}`);
  const divergence = median(rows, (cell) => cell.diverges_at);
  const parts = [
    one
      ? `${count(runs, "run")} gave ${count(rows[0]!.distinct!, "distinct output")}, and the commonest makes up ${withInterval(estimateIn(rows[0]!, "modal_share")!, percent)}.`
      : `${withInterval(estimateIn(row, "unchanged_share")!, percent)} of ${count(row.repeated_items, "item")} never changed in about ${count(runs, "run")}; ${whole(changed(""))} did.`,
  ];
  if (divergence !== undefined)
    parts.push(
      `Outputs first diverge after ${count(Math.round(divergence), "character")}${one ? "" : " (the median)"}.`,
    );
  const deeper = LEVELS.flatMap(({ column, suffix }) => {
    if (
      !(column in CONSEQUENCES) ||
      !levels.includes(column) ||
      rows.every((cell) => cell[`modal_share${suffix}`] === null)
    )
      return [];
    const what = CONSEQUENCES[column as keyof typeof CONSEQUENCES];
    if (changed(suffix) > 0) return { matters: true, text: `the ${what} changed${where(changed(suffix))}` };
    const lacking = sum(cells, ({ variants }) => countIf(variants.flat(), (sample) => sample[column] === null));
    return lacking > 0
      ? {
          matters: true,
          text: `the ${what} was the same where there was one, but ${count(lacking, "output")} had none`,
        }
      : { matters: false, text: `the ${what} never changed` };
  });
  const said = (some: typeof deeper) => list(some.map(({ text }) => text));
  if (changed("_normalized") === 0) {
    const mattering = deeper.filter(({ matters }) => matters);
    parts.push(
      mattering.length > 0
        ? `The outputs differ in formatting, and that matters: ${said(mattering)}.`
        : "The differences are formatting only.",
    );
  } else {
    const formatting = changed("") - changed("_normalized");
    parts.push(
      `The wording differs${where(changed("_normalized"))}${formatting > 0 ? ` (formatting only on ${whole(formatting)})` : ""}; ` +
        `${said(deeper) || "`fields`, `read`, `check` or `embed` would show whether that matters"}.`,
    );
  }
  return [
    ...parts,
    cause(
      facts,
      cells.filter(({ variants }) => variants.length > 1),
    ),
  ]
    .filter(Boolean)
    .join(" ");
}

function cause({ params, seedPerRep }: ConditionFacts, varied: Probe[]): string {
  const fingerprints = distinct(varied.flatMap(({ samples }) => samples.map(({ fingerprint }) => fingerprint)));
  const withinOne = varied.some(({ samples }) =>
    fingerprints.some((print) =>
      varies(
        samples.filter(({ fingerprint }) => fingerprint === print),
        "exact",
      ),
    ),
  );
  const changed = varied.some(({ samples }) => varies(samples, "fingerprint"));
  const sampled =
    params !== undefined && params.temperature !== 0 && (params.seed === undefined || seedPerRep !== undefined);
  return [
    changed && `There were several fingerprints (${list(fingerprints, 3)}), so the back end changed during the run.`,
    withinOne &&
      `One fingerprint gave several outputs, so inference itself varies${sampled ? ", as it should when the temperature is not 0" : ""}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function validitySentence({ row, cells }: Summary): string | undefined {
  const valid = estimateIn(row, "valid_share");
  if (!valid) return undefined;
  const problems = cells.flatMap(({ samples }) => samples.flatMap(({ invalid }) => (invalid ? String(invalid) : [])));
  if (problems.length === 0) return `every output fits the schema: ${withInterval(valid, percent)}.`;
  return (
    `${count(problems.length, "output")} did not fit the schema, leaving ${withInterval(valid, percent)} valid. Invalid output is a defect, not noise. ` +
    `The commonest problem: ${quote([...tally(problems).keys()][0]!, 100)}.`
  );
}

export function checkSentence({ row }: Summary): string | undefined {
  const passing = estimateIn(row, "pass_share");
  return passing ? `${withInterval(passing, percent)} of outputs pass the check.` : undefined;
}

export function lengthSentence({ row }: Summary): string | undefined {
  const rho = estimateIn(row, "length_rho");
  if (!rho || rho.lo === null || rho.hi === null) return undefined;
  const verdict =
    rho.hi < 0
      ? "longer outputs are less stable"
      : rho.lo > 0
        ? "longer outputs are more stable"
        : "length shows no clear link with stability";
  return `${verdict}: the rank correlation of length and modal share is ${withInterval(rho, figure)}.`;
}
