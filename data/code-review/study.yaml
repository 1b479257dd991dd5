title: How steady is a model's code review?
notes: |
  SmolLM3-3B, a small open model, scores review comments, labels the severity of findings, and writes reviews.
  Each question is asked many times over. "Gold" is the answer that it should give, and is model-labelled.
model:
  name: smollm3-3b-q8_0
  baseURL: http://127.0.0.1:8080/v1
  server: llama.cpp f5e6915
  quantization: Q8_0
# Now and then the model goes on to explain its verdict, which `stop` cuts off.
params: { temperature: 0.7, max_tokens: 20, stop: ["\n"] }
concurrency: 1

experiments:
  - name: usefulness
    title: Does a rubric steady the score?
    kind: score
    notes: |
      The model scores 24 review comments for usefulness, from 0 to 100, with and without a rubric of five bands.
      The prompt was chosen in a pilot on nine of the comments, and these answers were drawn afresh.
    items: comments.csv
    system: You grade code review comments. You answer with one whole number and nothing else.
    prompt: |-
      Score how useful a code review comment is for finding and fixing a bug, from 0 to 100.

      {{rubric}}

      Comment: "{{comment}}"
      Score:
    scale: [0, 100]
    threshold: 60
    conditions:
      bare: { label: no rubric }
      banded: { label: five bands, rubric: usefulness.yaml }
    runs: 10

  - name: severity
    title: Does describing the labels help?
    kind: votes
    notes: |
      The model labels 12 findings as critical, major, minor or info. It gets either the four names alone, or a line
      that describes each. The descriptions were chosen in a pilot on these findings, and these answers were drawn afresh.
    items: findings.yaml
    system: You triage code review findings. You answer with one word and nothing else.
    labels: [critical, major, minor, info]
    conditions:
      named:
        label: names only
        prompt: |-
          A reviewer found a problem in the code of a web shop. How severe is it?

          Problem: {{finding}}
          Severity (critical, major, minor or info):
      described:
        label: described labels
        prompt: |-
          A reviewer found a problem in the code of a web shop. How severe is it?

          critical: A security hole, or loss of data.
          major: A bug that gives wrong prices, wrong results or a broken feature.
          minor: A cosmetic flaw on the page.
          info: A suggestion about code style. Nothing is broken.

          Problem: {{finding}}
          Severity (critical, major, minor or info):
    groupSize: 5
    runs: 15

  - name: issues
    title: Which bugs does one review find?
    kind: coverage
    notes: |
      The model lists the three worst problems in each of three short functions. Patterns, fitted to its wording afterwards,
      find the known issues in each list. A match shows that a review mentions an issue, not that it understood it.
    items: functions.yaml
    system: You review code. You answer with a list of three problems, in at most twelve words each, and nothing else.
    prompt: |-
      List the three worst problems in this function.

      {{code}}
    params: { max_tokens: 200, stop: null }
    issues: issues.yaml
    runs: 10
