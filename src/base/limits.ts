const MB = 1024 * 1024;

/** The sizes past which input is refused. docs/files.md lists them for users. */
export const LIMITS = {
  fileBytes: 256 * MB,
  /** YAML parses far more slowly than CSV or JSON. */
  yamlBytes: 16 * MB,
  answerBytes: 16 * MB,
  nesting: 64,
  /** Samples in one experiment, whatever the budget. */
  samples: 2_000_000,
  /** New calls in one experiment that has no budget. */
  unbudgetedCalls: 10_000,
} as const;

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / MB)} MB`;
