# yaml-language-server: $schema=node_modules/llm-retest/dist/study.schema.json
#
# From the recorded calls:  npx llm-retest report study.yaml
# With your own model:      put it under `model`, then npx llm-retest run study.yaml
title: Does a rubric steady the score?
notes: A model scores eight commit messages ten times each, with and without a rubric. The gold scores are model-labelled.
model:
  name: smollm3-3b-q8_0
  baseURL: http://127.0.0.1:8080/v1
  server: llama.cpp f5e6915
  quantization: Q8_0
params: { temperature: 0.7, max_tokens: 20, stop: ["\n"] }

experiments:
  - name: clarity
    title: Clarity of a commit message
    kind: score
    items: items.csv
    system: You grade commit messages. You answer with one whole number and nothing else.
    prompt: |-
      Score how clear a commit message is, from 0 to 10.

      {{rubric}}

      Commit message: "{{message}}"
      Score:
    scale: [0, 10]
    conditions:
      bare: {}
      banded: { rubric: rubric.yaml }
    runs: 10
