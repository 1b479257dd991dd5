import { showLastValues } from "./notebook/last-value.js";

export * from "./api.js";
export { InputError } from "./base/errors.js";
export type { Calls, Preview } from "./collect/calls.js";
export type { Status } from "./evidence/status.js";
export type { Sample } from "./evidence/types.js";
export type { Decision } from "./kinds/votes/decision.js";
export { show } from "./notebook/show.js";
export type { ChartSpec } from "./report/chart/vocabulary.js";
export { ExpectationError, IncompleteError } from "./run/errors.js";
export type { Series } from "./run/frames.js";
export { type DataFrame, danfo } from "./run/frames.js";
export type * from "./run/option-types.js";
export { type PlanOptions, planStudy, type StudyPlan } from "./run/plan-study.js";
export type * from "./run/result-types.js";
export type { CompareOptions, Comparison } from "./study/compare.js";
export { type HistoryOptions, history } from "./study/history.js";
export { save } from "./study/save.js";
export type { Section } from "./study/sections.js";
export { runStudy, type StudyOverrides, type StudyResult } from "./study/study.js";
export { type Verification, verify } from "./study/verify.js";

showLastValues();
