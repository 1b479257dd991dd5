title: Is temperature 0 deterministic?
notes: |
  Two open models get the same request 100 times at temperature 0 with a fixed seed, first one call at a time,
  then four at a time. The server has four slots and runs on two CPU cores.
params: { temperature: 0, seed: 1, max_tokens: 300 }
runs: 100

experiments:
  - name: fact
    kind: repeat
    notes: A short factual question.
    prompt: What is the capital of Australia? Answer in one short sentence.
    conditions: &conditions
      1.7B alone:
        model: &large { name: "smollm2:1.7b-instruct-q8_0", baseURL: "http://127.0.0.1:11434/v1", server: Ollama 0.24.0, quantization: Q8_0 }
        concurrency: 1
      1.7B, 4 at once: { model: *large, concurrency: 4 }
      360M alone:
        model: &small { name: "smollm2:360m-instruct-q8_0", baseURL: "http://127.0.0.1:11434/v1", server: Ollama 0.24.0, quantization: Q8_0 }
        concurrency: 1
      360M, 4 at once: { model: *small, concurrency: 4 }

  - name: code
    kind: repeat
    notes: A longer coding task.
    prompt: Write a JavaScript function median(numbers) that returns the median of an array without changing the array. Reply with the code only.
    conditions: *conditions
