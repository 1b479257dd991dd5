import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import {
  decide,
  discoverIssues,
  issueCoverage,
  labelVotes,
  loadSweep,
  repeatProbe,
  report,
  scoreRuns,
  verify,
} from "llm-retest";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { folder, ROOT, times } from "../support/folder.js";

// Every kind against real servers. A small model's answers are not asserted on; what the wire gave us is.

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  server.close();
  return port;
}

describe.each([
  ["ollama", "smollm2:360m-instruct-q8_0", "OLLAMA_PORT"],
  ["llama.cpp", "smollm2-360m-instruct-q8_0", "LLAMA_PORT"],
])("%s", (program, name, portVariable) => {
  let child;
  let model;
  beforeAll(async () => {
    const ports = { OLLAMA_PORT: await freePort(), LLAMA_PORT: await freePort() };
    child = spawn(`${ROOT}/scripts/serve-models.sh`, [program, "360M"], {
      env: { ...process.env, ...ports },
      stdio: ["ignore", "pipe", "inherit"],
    });
    await new Promise((resolve, reject) => {
      child.stdout.on("data", (text) => /^ready$/m.test(text) && resolve());
      child.on("exit", () => reject(new Error(`${program} did not start`)));
    });
    model = { name, baseURL: `http://127.0.0.1:${ports[portVariable]}/v1` };
  });
  afterAll(() => child.kill());
  beforeEach(() => void folder());

  async function expectWhole(result, served = name) {
    expect(result).toMatchObject({ complete: true, calls: { failed: 0 } });
    for (const sample of result.tables.samples)
      expect(sample).toMatchObject({ served_model: served, output_tokens: expect.any(Number) });
    expect((await verify(await report({ sections: [result] }))).verdict).toBe("verified");
  }
  const short = { temperature: 0.7, max_tokens: 200 };

  test("scoreRuns, with a schema enforced", async () => {
    const prompt = "Score the commit message 'Fix bug' from 0 to 10.";
    const result = await scoreRuns({ model, prompt, scale: [0, 10], runs: 4, params: short, structured: true });
    await expectWhole(result);
    expect(result.tables.samples.map(({ compliant }) => compliant)).toEqual(times(4, true));
  });

  test("labelVotes and decide", async () => {
    const question = {
      model,
      prompt: "Is the sky blue? Say yes or no.",
      labels: ["yes", "no"],
      params: short,
      structured: true,
    };
    await expectWhole(await labelVotes({ ...question, runs: 5, perturb: ["labels"] }));
    expect(await decide(question)).toMatchObject({ decided: true, malformed: 0 });
  });

  describe("token probabilities", () => {
    let unpenalised;
    beforeAll(async () => {
      unpenalised = model;
      if (program !== "ollama") return;
      const ollama = (method, path, body) =>
        fetch(new URL(path, model.baseURL), { method, body: JSON.stringify({ model: "unpenalised", ...body }) });
      await ollama("POST", "/api/create", { from: name, parameters: { repeat_penalty: 1 }, stream: false });
      unpenalised = { ...model, name: "unpenalised" };
      return () => ollama("DELETE", "/api/delete");
    });

    // A small model gives the bare value only after a few examples.
    const shown = (examples, question) => ({
      model: unpenalised,
      prompt: [
        ...Object.entries(examples).flatMap(([asked, answer]) => [
          { role: "user", content: asked },
          { role: "assistant", content: answer },
        ]),
        { role: "user", content: question },
      ],
      probabilities: true,
      params: { temperature: 0.3, max_tokens: 12 },
      concurrency: 1,
    });
    const rating = (write) => ({
      ...shown({ "Awful.": write(1), "Perfect.": write(5), "Okay.": write(3) }, "Not what I expected."),
      system: "Rate the review from 1 to 5.",
      runs: 6,
    });

    test.each([
      ["bare", String],
      ["inside JSON", (score) => `{"score": ${score}}`],
    ])("give a score's distribution in three calls, %s", async (_, write) => {
      const result = await scoreRuns({ ...rating(write), scale: [1, 5], seedPerRep: 1 });
      await expectWhole(result, unpenalised.name);
      expect([result.calls.new, result.tables.cells[0].source]).toEqual([3, "probabilities"]);
      expect(result.tables.distribution.length).toBeGreaterThan(1);
      expect(result.findings[0]).toMatch(program === "ollama" ? /the model's own/ : /as the server samples/);
    });

    test("give way to samples where a first digit does not tell the score", async () => {
      const result = await scoreRuns({ ...rating(String), scale: [0, 100], seedPerRep: 1 });
      expect(result.tables.cells).toMatchObject([{ source: "samples", n: 6 }]);
      expect(result.warnings.join()).toContain("spans tokens");
    });

    test("give way to samples only where the server penalises the values of the examples", async () => {
      const result = await scoreRuns({ ...rating(String), model, scale: [1, 5], seedPerRep: 1 });
      expect(result.tables.cells[0].sampled_because).toEqual(
        program === "ollama" ? expect.stringContaining("repeat penalty") : null,
      );
    });

    test("decide in two calls, and on Ollama a probe", async () => {
      const decision = await decide({
        ...shown({ "Awful.": "negative", "Perfect.": "positive" }, "Great kettle."),
        system: "Answer positive or negative.",
        labels: ["positive", "negative"],
      });
      expect(decision).toMatchObject({ decided: true, calls: { new: program === "ollama" ? 3 : 2 } });
      expect(decision.probabilities[decision.label]).toBeGreaterThan(0.5);
    });
  });

  test("issueCoverage with a judge, and discoverIssues", async () => {
    const match = { model, votes: 1, params: { max_tokens: 20 } };
    const result = await issueCoverage({
      model,
      prompt: "Name one risk of eval(), in one sentence.",
      runs: 3,
      params: short,
      issues: ["Untrusted code may run"],
      match,
    });
    await expectWhole(result);
    expect(await discoverIssues(result, { model, structured: true, most: 2, params: { max_tokens: 400 } })).toMatch(
      /^# Proposed/,
    );
  });

  test("repeatProbe, with seeds honoured and a cap that truncates", async () => {
    const story = { model, prompt: "Tell a long story.", runs: 3, concurrency: 1 };
    const result = await repeatProbe({
      ...story,
      params: { temperature: 1.5, max_tokens: 20 },
      seedPerRep: 1,
      ...(program === "llama.cpp" && { embed: name }),
    });
    await expectWhole(result);
    expect(result.tables.samples.map(({ status }) => status)).toEqual(times(3, "truncated"));
    expect(result.tables.cells[0].distinct).toBe(3);
  });

  test("loadSweep", async () => {
    const result = await loadSweep({
      model,
      task: "invoice",
      levels: [1, 2],
      runs: 2,
      structured: true,
      params: { max_tokens: 200 },
    });
    await expectWhole(result);
    for (const level of result.tables.levels)
      expect(level).toMatchObject({ cut_prompts: 0, tokens_per_s: expect.any(Number) });
    for (const { ttft_ms, latency_ms } of result.tables.samples) expect(ttft_ms).toBeLessThan(latency_ms);
  });

  test("a wrong address stops the run with the fix", async () => {
    const lost = { ...model, baseURL: `${model.baseURL}/nowhere` };
    await expect(repeatProbe({ model: lost, prompt: "Hi" })).rejects.toThrow(
      /404.*Check the model's name and the address/,
    );
  });
});
