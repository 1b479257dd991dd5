// What the folded name of a column suggests that it holds. These only ever decide whether to ask: no column is read
// as anything on the strength of them.

const endingIn = (words: string) =>
  new RegExp(`(?:^|[_.])(?:${words})s?(?:_?(?:name|id|version|text|no|num|number|index|idx|key))?$`);

/** What answered. Two of these are two conditions, even where they were asked different things. */
export const SUBJECT = endingIn("model|judge|llm|grader|evaluator|variant|temperature|temp");

/** How it was asked. */
export const SETTING = endingIn(
  "prompt|template|rubric|persona|system|provider|engine|deployment|version|config|setting|setup|arm|treatment|" +
    "method|strategy|experiment|effort|top_p|max_tokens|quantization|language|lang|criteria|aspect|dimension|metric",
);

/** What was asked. */
export const QUESTION = endingIn(
  "item|question|input|query|doc|document|problem|task|example|case|essay|comment|passage|sentence|ticket|pair|qid",
);

export const ID = /(?:^|_)(?:id|uid|idx|key)$/;

export const RUN = endingIn("run|rep|repeat|repetition|replicate|trial|epoch|attempt|sample|iteration|iter|round|seed");

export const ANSWER = endingIn("response|output|completion|answer|reply|generation|prediction|content|judge?ment");

/** Where there is no raw answer, what was read from it will do. */
export const VERDICT = endingIn("score|rating|label|verdict|vote|grade|result");

export const GOLD = endingIn("target|expected|truth|reference|(?:gold|correct|expected|true)_(?:answer|label|score)");

/** What was seen in an answer or noted about a call. It differs between repeats, and tells no conditions apart. */
export const OBSERVED = new RegExp(
  "score|rating|grade|correct|expect|pars|extract|verdict|label|vote|value|predict|answer|response|output|result|" +
    "match|latency|duration|elapsed|token|cost|time|date|created|_at$|_ms$|note|comment|remark|reason|explanation|" +
    "rationale|error|seed|hash|fingerprint|logprob|confidence|length|valid|pass|status|finish|cache",
);

/** Numbered columns that are no runs. */
export const PEOPLE_OR_CHOICES = /human|rater|annot|coder|expert|reviewer|gold|choice|option|unnamed/;

export const MODEL_NAME = /gpt|claude|llama|gemini|gemma|mistral|qwen|deepseek|sonnet|haiku|opus/;
