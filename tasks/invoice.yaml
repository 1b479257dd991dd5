# Any change to this file or its generator needs a new version: results of different versions do not compare.
id: invoice
version: 1
description: Extract five fields from an invoice of two to eight lines.
generator: invoice
prompt: |-
  {{document}}

  Extract these fields from the invoice above. Reply with one JSON object and nothing else.
  - "invoice_number": a string, as printed
  - "vendor": the company that sent the invoice
  - "due_date": the date by which to pay, as YYYY-MM-DD
  - "currency": the three-letter code
  - "total": the amount to pay, as a number
params: { temperature: 0, max_tokens: 4096 }
schema:
  type: object
  properties:
    invoice_number: { type: string }
    vendor: { type: string }
    due_date: { type: string, pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}$" }
    currency: { type: string }
    total: { type: number }
  required: [invoice_number, vendor, due_date, currency, total]
  additionalProperties: false
slo: { pass_rate: 0.9, ttft_p95_ms: 5000, total_p95_ms: 30000 }
