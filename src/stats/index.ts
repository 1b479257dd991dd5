export { cosine, krippendorffAlpha, pairAgreement, spearman } from "./agreement.js";
export {
  type Comparison,
  compareAgreement,
  compareMeans,
  compareOverlap,
  compareSpread,
  type Pair,
  type Test,
} from "./compare.js";
export { answersToSee, meanJaccard, rarefaction } from "./coverage.js";
export type { Estimate } from "./estimate.js";
export { meanOverItems, shareOverItems } from "./items.js";
export { compareLabels } from "./label-shift.js";
export { benjaminiHochberg, holm } from "./multiplicity.js";
export { runsToDetectShares, runsToDetectShift, runsToDetectSpread } from "./power.js";
export { seededRandom, shuffled } from "./random.js";
export { flipChance, majority, tally, wilson } from "./shares.js";
export { couldStillDiffer, nearestRank, sampleSd } from "./spread.js";
export { type StoppingRule, votesToDraw } from "./stopping.js";
export {
  accuracyByVotes,
  convergence,
  type GoldCell,
  MOST_VOTES,
  pMajority,
  type VoteCell,
  type VotesNeeded,
  votesNeeded,
} from "./votes.js";
