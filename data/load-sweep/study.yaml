title: How many users can a two-core server take?
notes: |
  SmolLM2-1.7B, a small open model, extracts fields from invoices on a server with four slots and two CPU cores.
  The targets suit a background job on such a machine, and are far looser than the task's own.
experiments:
  - name: invoices
    title: Invoices, one to four at a time
    kind: load
    task: invoice
    model: { name: "smollm2:1.7b-instruct-q8_0", baseURL: "http://127.0.0.1:11434/v1" }
    structured: true
    levels: [1, 2, 4]
    runs: 8
    slo: { pass_rate: 0.5, ttft_p95_ms: 20000, total_p95_ms: 40000 }
    context: { server: Ollama 0.24.0, quantization: Q8_0, slots: 4, machine: 2 cores of an AMD EPYC }
