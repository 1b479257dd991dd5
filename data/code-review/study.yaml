title: How steady is a small model's code review?
notes: |
  One open model reviews code in three ways: it scores review comments, writes reviews, and labels severity.
  Each question is asked many times, with the same prompt and the same settings.
model:
  name: smollm2:1.7b-instruct-q8_0
  baseURL: http://127.0.0.1:11434/v1
  server: Ollama 0.24.0
  quantization: Q8_0
params: { temperature: 0.7, max_tokens: 600 }
concurrency: 4

experiments:
  - name: usefulness
    kind: score
    notes: |
      Eight comments on one discount function, from useless to excellent, are scored with no guidance (**bare**)
      and with a five-band rubric (**banded**). The gold scores are model-labelled: each comment was written to earn its score.
    items: comments.csv
    prompt: |-
      A reviewer left a comment on this code.

      // Prices are in dollars and cents, such as 19.99.
      function applyDiscount(price, rate) {
        return Math.floor(price - price * rate);
      }

      {{rubric}}

      Comment: "{{comment}}"

      Score the usefulness of the comment from 0 to 100. Reply with the number only.
    scale: [0, 100]
    threshold: 60
    conditions:
      bare: {}
      banded: { rubric: usefulness.yaml }
    runs: 10

  - name: issues
    kind: coverage
    notes: |
      Three short functions are reviewed in free text. The discount function has one sure bug (rounding down loses money)
      and one borderline one (is the rate 0.1 or 10?). A pattern shows that an answer mentions an issue, not that it understood it.
    items: functions.yaml
    prompt: |-
      Review this code. List its bugs in at most three short sentences, without rewriting it.

      {{code}}
    issues: issues.yaml
    runs: 10

  - name: severity
    kind: votes
    notes: Four review findings are each labelled 25 times, and the votes are grouped in fives.
    items: findings.yaml
    prompt: |-
      {{code}}
      A reviewer found this problem: {{finding}}

      How severe is the problem: critical, major, minor or info? Reply with one word only.
    labels: [critical, major, minor, info]
    groupSize: 5
    runs: 25
