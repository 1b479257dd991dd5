# Any change to this file or its generator needs a new version: results of different versions do not compare.
id: decisions
version: 1
description: Find six decisions in a work log of about 20,000 characters that also has 25 look-alike lines.
generator: decisions
prompt: |-
  {{document}}

  Find every final decision in the work log above. Proposals, questions, postponed or rejected ideas and other teams' choices are not decisions.
  Reply with one JSON object and nothing else, of the form {"decisions": [{"ticket": "OPS-000", "choice": "name of what was chosen"}]}.
params: { temperature: 0, max_tokens: 4096 }
schema:
  type: object
  properties:
    decisions:
      type: array
      items:
        type: object
        properties: { ticket: { type: string }, choice: { type: string } }
        required: [ticket, choice]
        additionalProperties: false
  required: [decisions]
  additionalProperties: false
grading: { ignoreOrder: true }
slo: { pass_rate: 0.9, ttft_p95_ms: 15000, total_p95_ms: 60000 }
