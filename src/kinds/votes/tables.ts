import { max, range } from "d3-array";
import { cellColumns, clustersOf, conditionColumns, overItems } from "../../analysis/cells.js";
import { likely, sourceColumns } from "../../analysis/sources.js";
import { countIf, distinct, isPresent } from "../../base/collections.js";
import { list, quote, whole } from "../../base/text.js";
import type { RowOf } from "../../evidence/columns.js";
import { estimateColumns } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import { percent } from "../../report/figures.js";
import {
  accuracyCurve,
  convergenceCurve,
  isSampled,
  krippendorffAlpha,
  leadOf,
  pairAgreement,
  shareOf,
  shareOverItems,
  sharesOf,
  tally,
  votesDrawn,
  votesNeeded,
} from "../../stats/index.js";
import type { Ballot, VotesSettings } from "./ballots.js";
import { isGraded } from "./ballots.js";
import type { AccuracyRow, CellRow, ConditionRow, ConvergenceRow, VOTES_TABLES } from "./columns.js";

/** The longest run of votes that the curves follow. */
const MOST_K = 41;

function tallyText({ answers }: Ballot): string {
  const sizes = isSampled(answers) ? tally(answers) : sharesOf(answers);
  const write = isSampled(answers) ? whole : percent;
  const likeliest = new Set(likely(answers));
  return (
    list(
      [...sizes].flatMap(([label, size]) => (likeliest.has(label) ? `${write(size)} ${quote(label, 24)}` : [])),
      4,
    ) || "none"
  );
}

export function cellRow(ballot: Ballot): CellRow {
  const { measurable, groups, answers, votes, right } = ballot;
  const [commonest = null] = sharesOf(answers).keys();
  const lead = leadOf(votes);
  const winner = lead ? commonest : null;
  const needed = measurable ? votesNeeded(votes) : undefined;
  return {
    item: ballot.item,
    condition: ballot.condition,
    ...cellColumns(ballot, measurable || ballot.samples.length === 1 ? answers : []),
    majority: winner,
    tally: tallyText(ballot),
    lead,
    agreement: measurable ? pairAgreement(answers) : null,
    groups: groups.length,
    groups_tied: countIf(groups, (group) => group === null),
    groups_agree:
      groups.length > 1 && commonest !== null ? groups.every((group) => group !== null && group === groups[0]) : null,
    votes_needed: needed?.votes ?? null,
    votes_needed_lo: needed?.lo ?? null,
    votes_needed_hi: needed?.hi ?? null,
    borderline: needed?.borderline ?? null,
    gold: right,
    correct: isGraded(ballot) ? winner === right : null,
    ...sourceColumns(ballot),
  };
}

/** `rows` are those of `cells`. */
export function conditionRow(evidence: Evidence, condition: string, cells: Ballot[], rows: CellRow[]): ConditionRow {
  const measured = cells.filter(({ measurable }) => measurable);
  const share = (name: "groups_agree" | "correct") => {
    const having = cells.filter((_, i) => rows[i]![name] !== null);
    const flags = rows.map((row) => row[name]).filter(isPresent);
    return shareOverItems(
      flags.map((flag) => ({ k: Number(flag), n: 1 })),
      clustersOf(evidence, having),
    );
  };
  return {
    ...conditionColumns(
      condition,
      cells,
      krippendorffAlpha(
        measured.map(({ answers }) => answers),
        "nominal",
      ),
    ),
    ...estimateColumns(
      "agreement",
      overItems(evidence, cells, (_, i) => rows[i]!.agreement, [0, 1]),
    ),
    flipped_items: measured.length > 0 ? countIf(measured, ({ answers }) => new Set(likely(answers)).size > 1) : null,
    borderline_items: measured.length > 0 ? countIf(rows, (row) => row.borderline) : null,
    ...estimateColumns("groups_agree_share", share("groups_agree")),
    ...estimateColumns("majority_accuracy", share("correct")),
  };
}

export function shareRows({ item, condition, answers, values, measurable }: Ballot, labels?: readonly string[]) {
  const counts = tally(values);
  return (labels ?? [...sharesOf(answers).keys()]).map((label): RowOf<typeof VOTES_TABLES.shares> => {
    const share = measurable ? shareOf(answers, (vote) => vote === label) : null;
    return { item, condition, label, votes: counts.get(label) ?? 0, ...estimateColumns("share", share) };
  });
}

export const groupRows = ({ item, condition, groups }: Ballot): RowOf<typeof VOTES_TABLES.groups>[] =>
  groups.map((winner, group) => ({ item, condition, group, majority: winner }));

const ODD_VOTES = range(1, MOST_K + 1, 2);

export function convergenceRows(evidence: Evidence, condition: string, all: Ballot[]): ConvergenceRow[] {
  const cells = all.filter(({ measurable }) => measurable);
  return convergenceCurve(
    cells.map(({ votes }) => votes),
    ODD_VOTES,
    clustersOf(evidence, cells),
  ).map(({ k, repeat, majority }) => ({
    condition,
    k,
    ...estimateColumns("p_repeat", repeat),
    ...estimateColumns("p_majority", majority),
  }));
}

/** At each odd number of votes, and at all that were drawn. */
export function accuracyRows(evidence: Evidence<VotesSettings>, condition: string, all: Ballot[]): AccuracyRow[] {
  const cells = evidence.settings.stop ? [] : all.filter(isGraded);
  const drawn = max(cells, ({ votes }) => votesDrawn(votes)) ?? 1;
  const ks = distinct([...ODD_VOTES.filter((k) => k < drawn), drawn]).filter(Number.isFinite);
  return accuracyCurve(
    cells.map(({ votes }) => votes),
    ks,
    clustersOf(evidence, cells),
  ).map((point) => ({
    condition,
    k: point.k,
    ...estimateColumns("accuracy", point.majority),
    ...estimateColumns("pass_any", point.passAny),
    ...estimateColumns("pass_all", point.passAll),
  }));
}
