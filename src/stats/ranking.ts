// Which system is best, and whether other prompts or another run would say the same.
import { maxIndex, sum } from "d3-array";
import { randomNormal } from "d3-random";
import { countIf, distinct, groupBy, obtain } from "../base/collections.js";
import { countOf } from "./answers.js";
import { type Fit, fitStrengths, type Meeting, winChance } from "./bradley-terry.js";
import { LEVEL, tCritical } from "./distributions.js";
import type { Estimate } from "./estimate.js";
import { averageOf } from "./figures.js";
import { ratioOverItems } from "./items.js";
import { type Cluster, membersOf } from "./jackknife.js";
import { addContrast, cholesky, dot, type Matrix, sandwich, square } from "./matrix.js";
import { interval } from "./measured.js";
import { type JudgedPair, winsOf } from "./pairs.js";
import { seededRandom } from "./random.js";
import { clustersOf } from "./rated.js";

export interface RankedSystem {
  system: string;
  /** The Bradley–Terry strength: a natural log, with a mean of zero over the systems. */
  strength: Estimate;
  /** Its share of the wins in its own pairs. A tie is half a win. */
  winRate: Estimate;
  /** From 1. Systems of equal strength share a rank. */
  rank: number;
  /** The best and the worst rank that it may have on prompts like these. */
  rankLo: number;
  rankHi: number;
  /** The chance of ranking first, given the uncertainty over prompts. It is no test. Null with a single prompt. */
  pFirst: number | null;
}

export interface Ranking {
  /** The strongest first. */
  systems: RankedSystem[];
  /** The chance that two runs on these same pairs have different winners. Null without repeats. */
  winnerChanges: number | null;
  /** For every two systems that met, both ways round. */
  matchups: { system: string; opponent: string; winRate: number }[];
}

/** The work grows with the cube of the systems. Callers should refuse more before any call is made. */
export const MOST_SYSTEMS = 500;

/** The systems in groups that comparisons link, directly or through others. A ranking needs a single group. */
export function connectedGroups(pairs: readonly (readonly [string, string])[]): string[][] {
  const opponents = new Map<string, Set<string>>();
  for (const [a, b] of pairs) {
    obtain(opponents, a, () => new Set()).add(b);
    obtain(opponents, b, () => new Set()).add(a);
  }
  const groups: string[][] = [];
  const placed = new Set<string>();
  for (const start of opponents.keys()) {
    if (placed.has(start)) continue;
    const group = new Set([start]);
    for (const system of group) for (const other of opponents.get(system)!) group.add(other);
    for (const system of group) placed.add(system);
    groups.push([...group]);
  }
  return groups;
}

/** One pair. Each order with a verdict is a game, of which a wins its share. */
interface Match extends Meeting {
  /** The variance of `won` from run to run. Null without repeats. */
  noise: number | null;
  cluster: Cluster;
}

function matchOf({ ab, ba, systems, cluster }: JudgedPair, places: Map<string, number>): Match {
  const orders = [winsOf(ab), winsOf(ba)].filter((wins) => countOf(wins) > 0).map((wins) => averageOf(wins));
  const won = sum(orders, ({ value }) => value);
  const noise = orders.some(({ df }) => df > 0) ? sum(orders, ({ variance }) => variance) : null;
  const [a, b] = [places.get(systems![0])!, places.get(systems![1])!];
  const lost = orders.length - won;
  return a < b ? { a, b, won, lost, noise, cluster } : { a: b, b: a, won: lost, lost: won, noise, cluster };
}

/** A system that never loses would be infinitely strong, so each side of a meeting has at least this many wins. */
const FEWEST_WINS = 0.01;

/**
 * The fit behind the intervals, with its covariance over prompts (Huber 1967, White 1982). A clean sweep has no
 * variation, however short it is. So each system is given one more pair won and one lost, spread over its opponents.
 */
function cautiousFit(meetings: Meeting[], prompts: Match[][], size: number): Fit & { covariance: Matrix } {
  const opponents = new Float64Array(size);
  for (const { a, b } of meetings) for (const system of [a, b]) opponents[system]!++;
  const added = ({ a, b }: Meeting) => 1 / Math.max(opponents[a]!, opponents[b]!);
  const fit = fitStrengths(
    meetings.map((met) => ({ ...met, won: met.won + 2 * added(met), lost: met.lost + 2 * added(met) })),
    size,
  );
  const scatter = square(size);
  for (const met of meetings) {
    const chance = winChance(fit.strengths, met.a, met.b);
    addContrast(scatter, met.a, met.b, 4 * added(met) * (chance ** 2 + (1 - chance) ** 2));
  }
  const scale = prompts.length / Math.max(1, prompts.length - 1);
  for (const matches of prompts) {
    const gradient = new Map<number, number>();
    for (const { a, b, won, lost } of matches) {
      const surplus = won - (won + lost) * winChance(fit.strengths, a, b);
      gradient.set(a, (gradient.get(a) ?? 0) + surplus).set(b, (gradient.get(b) ?? 0) - surplus);
    }
    for (const [i, u] of gradient) for (const [j, v] of gradient) scatter[i]![j]! += scale * u * v;
  }
  return { ...fit, covariance: sandwich(fit.root, scatter) };
}

const DRAWS = 2000;

/** Each system's share of first places in seeded normal draws about the strengths. */
function firstChances(strengths: Float64Array, covariance: Matrix): number[] {
  const root = cholesky(covariance);
  const normal = randomNormal.source(seededRandom("ranking"))();
  const firsts = new Array<number>(strengths.length).fill(0);
  for (let draw = 0; draw < DRAWS; draw++) {
    const z = strengths.map(() => normal());
    firsts[maxIndex(strengths.map((strength, i) => strength + dot(root[i]!, z, i + 1)))]!++;
  }
  return firsts.map((count) => count / DRAWS);
}

function winnerChanges(matches: Match[], { strengths, root }: Fit): number | null {
  const repeated = countIf(matches, ({ noise }) => noise !== null);
  if (repeated === 0) return null;
  const scatter = square(strengths.length);
  for (const { a, b, noise } of matches) addContrast(scatter, a, b, ((noise ?? 0) * matches.length) / repeated);
  return 1 - sum(firstChances(strengths, sandwich(root, scatter)), (chance) => chance ** 2);
}

/** Ranks the systems of the pairs that name two. Null unless their readable verdicts connect them all. */
export function rankSystems(all: readonly JudgedPair[]): Ranking | null {
  const pairs = all.filter(({ systems }) => systems && systems[0] !== systems[1]);
  const names = distinct(pairs.flatMap(({ systems }) => systems!));
  const size = names.length;
  const places = new Map(names.map((name, i) => [name, i]));
  const matches = pairs.map((pair) => matchOf(pair, places)).filter(({ won, lost }) => won + lost > 0);
  const meetings = Array.from(groupBy(matches, ({ a, b }) => a * size + b).values(), (some) => ({
    ...some[0]!,
    won: sum(some, ({ won }) => won),
    lost: sum(some, ({ lost }) => lost),
  }));
  if (connectedGroups(meetings.map(({ a, b }) => [names[a]!, names[b]!]))[0]?.length !== size) return null;

  const floored = (wins: number) => Math.max(FEWEST_WINS, wins);
  const fit = fitStrengths(
    meetings.map((met) => ({ ...met, won: floored(met.won), lost: floored(met.lost) })),
    size,
  );
  const prompts = membersOf(matches.length, clustersOf(matches)).map((members) => members.map((i) => matches[i]!));
  const { strengths: cautious, covariance } = cautiousFit(meetings, prompts, size);
  const firsts = prompts.length > 1 ? firstChances(cautious, covariance) : [];
  const played = names.map((): Match[] => []);
  for (const match of matches) for (const system of [match.a, match.b]) played[system]!.push(match);
  const degrees = played.map((own) => membersOf(own.length, clustersOf(own)).length - 1);

  const isAhead = (i: number, j: number) => fit.strengths[i]! > fit.strengths[j]! + 1e-7;
  const isClearlyAhead = (i: number, j: number) => {
    const df = Math.min(degrees[i]!, degrees[j]!);
    const error = Math.sqrt(covariance[i]![i]! + covariance[j]![j]! - 2 * covariance[i]![j]!);
    return isAhead(i, j) && df > 0 && cautious[i]! - cautious[j]! > tCritical(df, LEVEL / (size - 1)) * error;
  };
  const systems = names.map((system, i) => {
    const [value, own] = [fit.strengths[i]!, played[i]!];
    const { lo, hi } = interval({ value: cautious[i]!, variance: covariance[i]![i]!, df: degrees[i]! });
    return {
      system,
      strength: { value, lo: lo && Math.min(lo, value), hi: hi && Math.max(hi, value) },
      winRate: ratioOverItems(
        own.map(({ a, won, lost }) => [a === i ? won : lost, won + lost]),
        clustersOf(own),
      )!,
      rank: 1 + countIf(names.keys(), (j) => isAhead(j, i)),
      rankLo: 1 + countIf(names.keys(), (j) => isClearlyAhead(j, i)),
      rankHi: size - countIf(names.keys(), (j) => isClearlyAhead(i, j)),
      pFirst: firsts[i] ?? null,
    };
  });
  return {
    systems: systems.sort((x, y) => x.rank - y.rank),
    winnerChanges: winnerChanges(matches, fit),
    matchups: meetings.flatMap(({ a, b, won, lost }) => [
      { system: names[a]!, opponent: names[b]!, winRate: won / (won + lost) },
      { system: names[b]!, opponent: names[a]!, winRate: lost / (won + lost) },
    ]),
  };
}
