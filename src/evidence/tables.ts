import type { Column } from "./columns.js";
import { always, column, estimated } from "./columns.js";
import type { Status } from "./status.js";
import { distinctLost, shareLost, unaffected } from "./worst-cases.js";

// The columns that several kinds' tables share.

const { text, flag, count, figure, exact, share, points, p, ms, value } = column;

const ITEM = { item: always(text("Item", "The item's id.")) };
export const CONDITION = { condition: column.condition("Condition", "The way of asking.") };
export const CELL = { ...ITEM, ...CONDITION };
export const CRITERION = {
  criterion: always(text("Criterion", "Which of the experiment's criteria the row is about.")),
};

export const SAMPLES = {
  ...CELL,
  rep: always(count("Run", "The sample's number in its cell, from 0.")),
  status: text("Status", "ok, unparsed, empty, truncated, refused, timeout, cached or error.") as Column<Status, false>,
  text: text("Answer", "What the model wrote, without its thinking. Null where it was left out of a page."),
  value: value("Value", "What was read from the answer."),
  compliant: flag("Kept the format", "Whether the answer has the form that was asked for."),
  tool_calls: text("Tool calls", "The answer's tool calls, as JSON."),
  error: text("Error", "Why the call failed."),
  served_model: text("Served model", "The model that the server named in its reply."),
  fingerprint: text("Fingerprint", "The server's name for its own configuration."),
  provider: text("Provider", "The provider that a gateway chose."),
  prompt_hash: text("Prompt hash", "Equal for samples that were sent the same messages."),
  recorded_at: text("Recorded", "When the call began, in UTC."),
  latency_ms: ms("Time taken", "Milliseconds from the request to the end of the answer."),
  input_tokens: count("Input tokens", "Tokens in the prompt, as the server counted them."),
  output_tokens: count("Output tokens", "Tokens in the answer, thinking included."),
  reasoning_tokens: count("Thinking tokens", "Output tokens that were spent on thinking, where the server says."),
  cached_tokens: count("Cached tokens", "Input tokens that came from the server's prompt cache."),
  attempts: count("Attempts", "Calls that were made for this sample."),
  gateway_retries: count("Gateway retries", "Further attempts that a gateway says it made."),
  batch: always(flag("From a batch", "Whether it was drawn through the Batch API.")),
};

const SIZES = {
  n: always(count("Answers", "How many samples were drawn.", unaffected)),
  n_ok: always(count("Answers read", "How many of the samples could be read. Figures are over these.", unaffected)),
};

const COMPLIANCE = {
  compliant_share: estimated(
    share("Kept the format", "The share of answers that have the form that was asked for.", shareLost("compliant")),
  ),
};

export const CELLS = {
  ...CELL,
  ...SIZES,
  n_failed: always(count("Failed calls", "Errors, time-outs and answers from a gateway's cache.", unaffected)),
  distinct: count("Distinct answers", "How many different answers there were.", distinctLost()),
  modal_share: estimated(share("Commonest answer", "The share of answers that equal the commonest.", shareLost())),
  ...COMPLIANCE,
  mixed: always(flag("Mixed back ends", "Whether the served model, fingerprint or provider changed within the cell.")),
};

export const CONDITIONS = {
  ...CONDITION,
  items: always(count("Items", "How many items have samples.")),
  ...SIZES,
  alpha: figure(
    "Tells items apart",
    "Krippendorff's alpha among the runs: 1 if each item always gets its own answer, 0 if answers ignore the item.",
  ),
  ...COMPLIANCE,
};

export const COMPARISONS = {
  ...CONDITION,
  baseline: column.condition("Against", "The condition that it is compared with."),
  items: always(count("Items", "How many items have enough answers under both.")),
  scope: always(
    text(
      "Speaks for",
      'What the columns without `_these` speak for: "items like these", or with too few, "these items".',
    ),
  ),
};

/** The columns of a comparison of answers that are equal or not. */
export const BY_AGREEMENT = {
  agreement_shift: estimated(
    points("Change in agreement", "The change in the chance that two answers to an item match."),
  ),
  agreement_p: p("p", "The test of that change, corrected for the number of comparisons."),
  agreement_shift_these: estimated(
    points("Change on these items", "The same change, with its interval for these very items."),
  ),
  agreement_p_these: p("p on these items", "The test of that change on these very items."),
  label_shift: estimated(share("Answers that moved", "The share of answers that went to another label.")),
  shift_p: p("p", "The test of that shift, corrected for the number of comparisons."),
};

/** The tables that every kind which repeats a question has, beside its own. */
export const REPEATED = {
  movement: {
    ...CONDITION,
    reference: column.condition("Against", "The condition that asks the same question."),
    disagreement_rate: share("Answers differ", "How often an answer differs from one under the reference."),
    noise_floor: share("A plain repeat differs", "How often two answers differ when nothing is changed."),
    p: p("p", "The test of whether the answers moved."),
    changed: text(
      "What changed",
      "Which of the prompt, parameters, served model and fingerprint differ between two takes.",
    ),
  },
  expectations: {
    ...CELL,
    column: always(text("Figure", "The column of `cells` that is limited.")),
    value: figure("Value", "The cell's figure, with yes and no as 1 and 0."),
    min: exact("At least", "The lower limit."),
    max: exact("At most", "The upper limit."),
    passed: always(flag("Passed", "Whether the limit holds, however the lost samples would have come out.")),
    open: always(
      flag("Could turn", "Whether the interval reaches past the limit, so that more runs could turn the result."),
    ),
  },
};

export const VARIANCE = {
  source: always(text("Source", "The item, a factor or the condition, their interaction, or the run.")),
  share: always(share("Share of the variation", "How much of the variation in the answers comes from it.")),
};

export const SLICE = { slice: always(text("Slice", "A value of the column that `by` names.")) };

export const BY_ACCURACY = {
  accuracy_shift: estimated(points("Change in accuracy", "The change in how often one call gives the gold label.")),
  accuracy_p: p("p", "The test of that change, corrected for the number of comparisons."),
};

/** The columns of `cells` in the kinds that can use token probabilities. */
export const SOURCES = {
  source: always(text("Figures from", '"probabilities" or "samples".')),
  mass: share("Probability accounted for", "The share of the probability that fell on answers which could be read."),
  sampled_because: text("Sampled because", "Why token probabilities were asked for and could not serve."),
};

export const DISTRIBUTION = {
  ...CELL,
  value: value("Answer", "A score or label."),
  p: always(share("Chance", "Its chance, out of the probability that is accounted for.")),
};
