# yaml-language-server: $schema=node_modules/llm-retest/dist/study.schema.json
#
# From the recorded calls:  npx llm-retest report study.yaml
# With your own model:      put it under `model`, then npx llm-retest run study.yaml
title: Does a rubric steady the score?
model:
  name: smollm2:1.7b-instruct-q8_0
  baseURL: http://127.0.0.1:11434/v1
  server: Ollama 0.24.0
  quantization: Q8_0
params: { temperature: 0.7 }

experiments:
  - name: clarity
    kind: score
    items: items.csv
    prompt: |-
      {{rubric}}

      Commit message: "{{message}}"

      Score how clear the commit message is, from 0 to 10. Reply with the number only.
    scale: [0, 10]
    conditions:
      bare: {}
      banded: { rubric: rubric.yaml }
    runs: 10
