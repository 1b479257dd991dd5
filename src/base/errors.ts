/** Where in the options something sits, such as `["conditions", "banded", "rubric"]`. */
export type OptionPath = readonly (string | number)[];

/** Bad options or files. Raised before any call is paid for. */
export class InputError extends Error {
  override name = "InputError";

  /** `path` lets a study turn the option at fault into a line number. */
  constructor(
    readonly problem: string,
    readonly path: OptionPath = [],
  ) {
    super(path.length > 0 ? `${path.join(".")}: ${problem}` : problem);
  }
}

/** Runs `work`, and blames any InputError from it on the option at `path`. */
export function atOption<T>(path: OptionPath, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.problem, [...path, ...error.path]) : error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
