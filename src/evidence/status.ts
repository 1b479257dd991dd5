export type Status = "ok" | "unparsed" | "empty" | "truncated" | "refused" | "timeout" | "cached" | "error";

export const isAnswer = (status: Status): boolean => status === "ok" || status === "unparsed" || status === "empty";

/** Whether the sample is no data at all, so that the next run draws it again. */
export const isRedrawn = (status: Status): boolean => status === "error" || status === "cached";

/** Whether the call itself failed, so that the model is not to blame for the form of its answer. */
export const isFailure = (status: Status): boolean => isRedrawn(status) || status === "timeout";
