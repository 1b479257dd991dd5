export { disagreement, krippendorffAlpha, pairAgreement, spearman } from "./agreement.js";
export { type AnswerPair, type Answers, countOf, type Distribution, isSampled, massOf, sharesOf } from "./answers.js";
export { compareAgreement, compareMeans, compareOverlap, compareSpread } from "./compare.js";
export { correct, type Test, type TestedChange, type TestResult } from "./comparison.js";
export type { ClassFigures } from "./confusion.js";
export { answersToSee, meanJaccard, rarefaction } from "./coverage.js";
export { LEVEL } from "./distributions.js";
export { type Bounds, clamp, type Estimate, withoutInterval } from "./estimate.js";
export { mapAnswers, meanOfAnswers, sampleSd, shareOf } from "./figures.js";
export { flagItems, type ItemChange, type ItemFlags } from "./flags.js";
export { chanceOverItems, meanOverItems, shareOverItems } from "./items.js";
export type { Cluster, Clusters } from "./jackknife.js";
export { compareLabels } from "./label-shift.js";
export { type LabelCurvePoint, type LabelValidity, labelValidity } from "./label-validity.js";
export {
  bothOrders,
  type JudgedPair,
  type Outcome,
  type PairFigures,
  type PairSummary,
  pairFigures,
  summarisePairs,
  type Verdicts,
  winsOf,
} from "./pairs.js";
export {
  cheapestRuns,
  FEWEST_TO_PLAN,
  type Goal,
  planSize,
  type VarianceParts,
  varianceParts,
  variancePartsOfMean,
} from "./planning.js";
export { seededRandom, shuffled } from "./random.js";
export { connectedGroups, MOST_SYSTEMS, type RankedSystem, type Ranking, rankSystems } from "./ranking.js";
export {
  type AgainstRaters,
  compareAccuracy,
  compareErrors,
  errorsOf,
  goldLabel,
  goldScore,
  hitsOf,
  type RatedItem,
  type RatedPair,
} from "./rated.js";
export { type ScoreCurvePoint, type ScoreValidity, scoreValidity } from "./score-validity.js";
export { majority, tally, wilson } from "./shares.js";
export { couldStillDiffer, nearestRank } from "./spread.js";
export { type StoppingRule, votesToDraw } from "./stopping.js";
export { callsAgree, type Draw, evidenceForRaw, type Sampler, samplesFit, type TokenDraw, temper } from "./tokens.js";
export {
  type AnswerTable,
  generalisability,
  generalisabilityAcross,
  splitVariance,
  type VarianceSplit,
} from "./variance-split.js";
export { type AccuracyPoint, accuracyCurve, type ConvergencePoint, convergenceCurve } from "./vote-curves.js";
export {
  type GoldCell,
  leadOf,
  type VoteCell,
  type VotesNeeded,
  voteCell,
  votesDrawn,
  votesNeeded,
} from "./votes.js";
