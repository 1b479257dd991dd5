import fc from "fast-check";

fc.configureGlobal({ seed: 20270102 });

// No test may inherit a real key or address.
for (const name of Object.keys(process.env)) if (/^(LLM_|OPENAI_|N$)/.test(name)) delete process.env[name];
