import type { Summary } from "./result-types.js";

/** An error that still has something to show. The result is kept out of sight when the error is printed. */
class ErrorWithResult extends Error {
  declare readonly result: Summary;

  constructor(message: string, result: Summary) {
    super(message);
    Object.defineProperty(this, "result", { value: result });
  }
}

/** The run stopped early. All that was drawn is in the log, and in `result`. */
export class IncompleteError extends ErrorWithResult {
  override name = "IncompleteError";
}

/** An expectation or a pin did not hold. */
export class ExpectationError extends ErrorWithResult {
  override name = "ExpectationError";
}
