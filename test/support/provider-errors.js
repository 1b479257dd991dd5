// Errors in the shapes that providers' documentation and public bug reports show.

export const viaOpenRouter = (code, metadata) => ({ error: { code, message: "Provider returned error", metadata } });

export function geminiQuota(quotaId, retryDelay) {
  const details = [
    { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay },
  ];
  return [{ error: { code: 429, message: "You exceeded your current quota.", status: "RESOURCE_EXHAUSTED", details } }];
}

const sending = (status, body) => (call) => call.send(status, body);

/** Each with the status of the sample that it leaves. Only Groq's holds the text that it is given. */
export const ANSWERS_AS_ERRORS = [
  [
    "Gemini's filter",
    "refused",
    sending(200, { choices: [{ index: 0, finish_reason: "content_filter: PROHIBITED_CONTENT" }] }),
  ],
  [
    "OpenAI's error about the output limit",
    "truncated",
    sending(400, {
      error: { message: "Could not finish the message because max_tokens or model output limit was reached." },
    }),
  ],
  [
    "Groq's invalid JSON",
    "ok",
    (call, text) =>
      call.send(400, { error: { message: "Failed.", code: "json_validate_failed", failed_generation: text } }),
  ],
  ["OpenRouter's refusal in a 200", "refused", sending(200, viaOpenRouter(502, { error_type: "refusal" }))],
  ["OpenRouter's filter", "refused", sending(400, viaOpenRouter(400, { error_type: "content_policy_violation" }))],
  ["OpenRouter's guardrail", "refused", sending(403, { error: { code: 403, message: "Request blocked: patterns" } })],
];

export const ERRORS_OF_ONE_SAMPLE = [
  [
    "Gemini's long prompt",
    sending(400, [{ error: { code: 400, message: "The input token count (9) exceeds the maximum allowed (8)." } }]),
  ],
  [
    "A long prompt inside OpenRouter's error",
    sending(400, viaOpenRouter(400, { raw: JSON.stringify({ error: { message: "prompt is too long" } }) })),
  ],
  [
    "vLLM's prompt that leaves no room for the cap",
    sending(400, { error: { param: "max_tokens", message: "The context length is 8, and you sent 7 input tokens." } }),
  ],
  [
    "OpenAI's request over a minute's tokens",
    sending(429, { error: { message: "Request too large for gpt-4o on tokens per min (TPM): Limit 30000." } }),
  ],
];
