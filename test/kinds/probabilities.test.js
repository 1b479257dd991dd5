import { decide, history, labelVotes, pairwiseVotes, report, scoreRuns, verify } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { seededRandom } from "../../src/stats/random.js";
import { folder } from "../support/folder.js";
import { completion, serve } from "../support/server.js";

beforeEach(() => void folder());

const CHANCES = { 70: 0.5, 80: 0.3, 90: 0.2 };
const items = ["a", "b", "c", "d"].map((id) => ({ id }));

function heated(chances, temperature = 1) {
  const raised = Object.entries(chances).map(([token, p]) => [token, p ** (1 / temperature)]);
  const total = raised.reduce((sum, [, p]) => sum + p, 0);
  return Object.fromEntries(raised.map(([token, p]) => [token, p / total]));
}
const meanOf = (chances) => Object.entries(chances).reduce((sum, [token, p]) => sum + Number(token) * p, 0);

const SHAPES = {
  openai: (places) => ({
    content: places.map(([token, top]) => ({
      token,
      logprob: Math.log(top[token]),
      top_logprobs: Object.entries(top).map(([token, p]) => ({ token, logprob: Math.log(p) })),
    })),
  }),
  llama: (places) => ({
    content: places.map(([token, top]) => ({
      token,
      prob: top[token],
      top_probs: Object.entries(top).map(([token, prob]) => ({ token, prob })),
    })),
  }),
  together: (places) => ({
    tokens: places.map(([token]) => token),
    token_logprobs: places.map(([token, top]) => Math.log(top[token])),
    top_logprobs: places.map(([, top]) =>
      Object.fromEntries(Object.entries(top).map(([token, p]) => [token, Math.log(p)])),
    ),
  }),
};

/** A model that draws from `chances` at the request's temperature, and reports them as `reported` has it. */
function model({ chances = () => CHANCES, reported = (own) => own, shape = "openai", before = [], after = [] } = {}) {
  const random = seededRandom("model");
  return (call) => {
    const drawnFrom = heated(chances(call), call.body.temperature);
    let left = random();
    const [token] = Object.entries(drawnFrom).find(([, p]) => {
      left -= p;
      return left < 0;
    });
    const sure = (text) => [text, { [text]: 1 }];
    const places = [
      ...before.map(sure),
      [token, { [token]: 1e-9, ...reported(chances(call), drawnFrom, call) }],
      ...after.map(sure),
    ];
    const reply = completion(places.map(([text]) => text).join(""));
    if (call.body.logprobs) reply.choices[0].logprobs = SHAPES[shape](places);
    return reply;
  };
}

async function score(answer, options) {
  const server = await serve(answer);
  const asking = { model: server.model, prompt: "Score {{id}}", items, scale: [0, 100], params: { temperature: 0.5 } };
  return { server, result: await scoreRuns({ ...asking, probabilities: true, runs: 10, ...options }) };
}

describe("three calls a cell give the exact figures", () => {
  test.each([
    ["before temperature, as OpenAI, vLLM and Ollama do", {}],
    ["in Together's shape", { shape: "together" }],
    ["after sampling, as llama.cpp does", { shape: "llama", reported: (_, drawnFrom) => drawnFrom }],
    ["after temperature, without saying so", { reported: (_, drawnFrom) => drawnFrom }],
    ["inside JSON", { before: ['{"', "score", '":', " "], after: ["}"] }],
    ["after a lead-in", { before: ["Score", ":", " "] }],
  ])("from a server that reports %s", async (_, behaviour) => {
    const { server, result } = await score(model(behaviour), { threshold: 80 });
    const truth = heated(CHANCES, 0.5);
    expect([server.calls.length, result.calls.new]).toEqual([12, 12]);
    for (const cell of result.tables.cells) {
      expect(cell).toMatchObject({
        source: "probabilities",
        mass: expect.closeTo(1, 4),
        score_mean: expect.closeTo(meanOf(truth), 3),
        flip_chance: expect.closeTo(2 * truth[70] * (1 - truth[70]), 3),
      });
    }
    expect(result.tables.distribution[0]).toEqual({
      item: "a",
      condition: "default",
      value: 70,
      p: expect.closeTo(truth[70], 4),
    });
  });
});

test("the page says where its figures came from and verifies, and a replay makes no call", async () => {
  const { server, result } = await score(model(), { name: "s" });
  expect(result.findings[0]).toMatch(/^All figures come from the model's own token probabilities at this temperature/);
  expect((await verify(await report({ sections: [result] }))).verdict).toBe("verified");
  const [replayed] = await history("s");
  expect([replayed.tables.cells, server.calls.length]).toEqual([result.tables.cells, 12]);
});

test("top_p cuts the tail", async () => {
  const { result } = await score(model({ chances: () => ({ 70: 0.7, 80: 0.29, 90: 0.01 }) }), {
    params: { top_p: 0.9 },
  });
  expect(result.tables.distribution.filter(({ item }) => item === "a").map(({ value }) => value)).toEqual([70, 80]);
});

describe("a cell is sampled up to `runs` where", () => {
  const refusing = (call) =>
    call.body.logprobs ? call.send(400, { error: { message: "logprobs is not supported", param: "logprobs" } }) : "70";
  const drifting = (own, _, { index }) => (index % 3 === 1 ? { 70: 0.2, 80: 0.3, 90: 0.5 } : own);
  const garbling = (call) => {
    const reply = model()(call);
    reply.choices[0].logprobs.content[0].token = "zzz";
    return reply;
  };
  const thoughts = "The comment names the bug . It gives an example too , and no fix . Score :"
    .split(" ")
    .map((word) => `${word} `);
  test.each([
    ["the server ignores the request", () => "70", /gave no token probabilities/],
    ["the server refuses it", refusing, /gave no token probabilities/],
    ["the tokens are garbled", garbling, /did not spell the answer/],
    ["the verdict follows reasoning", model({ before: thoughts }), /follows reasoning/],
    ["a score is written digit by digit", model({ chances: () => ({ 7: 0.6, 8: 0.4 }), after: ["5"] }), /spans tokens/],
    ["mass is missing", model({ reported: () => ({ 70: 0.4, 80: 0.24, 90: 0.16, The: 0.2 }) }), /was missing/],
    ["the probabilities change between calls", model({ reported: drifting }), /changed from call to call/],
    [
      "the answers do not fit them",
      model({ reported: () => ({ 70: 0.001, 80: 0.001, 90: 0.001, 10: 0.997 }) }),
      /did not fit/,
    ],
  ])("%s", async (_, answer, why) => {
    const { result } = await score(answer, { params: {}, concurrency: 1 });
    expect(result.tables.cells).toMatchObject(items.map(() => ({ source: "samples", n: 10, mass: null })));
    expect(result.warnings.join()).toMatch(why);
    expect(result.complete).toBe(true);
  });

  test("that is so of it alone, and within the budget", async () => {
    const answer = (call) => (call.prompt.endsWith("c") ? "70" : model()(call));
    const { result } = await score(answer, { params: {} });
    expect(result.tables.cells.map(({ n }) => n)).toEqual([3, 3, 10, 3]);
    expect(result.warnings).toEqual(["“c” was sampled, because the model gave no token probabilities."]);
    const { server } = await score(() => "70", { budget: { calls: 15 }, log: false });
    expect(server.calls).toHaveLength(15);
  });
});

test("a dry run gives the calls at best and at worst", async () => {
  const { result } = await score(model(), { dryRun: true });
  expect(result.preview).toMatchObject({ calls: { new: 40 }, atBest: 12 });
});

test("a sampled run of bare values mentions the option to its author alone", async () => {
  const { result } = await score(model(), { probabilities: undefined });
  expect(result.advice.join()).toContain("`probabilities: true`");
  expect(result.findings.join()).not.toContain("probabilities");
});

describe("labels", () => {
  const labels = ["critical", "minor"];
  const spelt = () => model({ chances: () => ({ critical: 0.5, Critical: 0.3, minor: 0.2 }) });

  test("have their spellings joined, and their curves are not held to the calls made", async () => {
    const server = await serve(spelt());
    const { tables } = await labelVotes({
      model: server.model,
      prompt: "{{id}}",
      items: [{ id: "a", gold: "critical" }],
      labels,
      probabilities: true,
    });
    expect(tables.cells).toMatchObject([
      { majority: "critical", modal_share: expect.closeTo(0.8), agreement: expect.closeTo(0.68) },
    ]);
    expect(tables.accuracy[2]).toMatchObject({ k: 5, accuracy: expect.closeTo(0.942, 2) });
  });

  test("are decided in two calls", async () => {
    const server = await serve(spelt());
    const decision = await decide({ model: server.model, prompt: "x", labels, probabilities: true });
    expect([decision.label, decision.probabilities.critical, server.calls.length]).toEqual([
      "critical",
      expect.closeTo(0.8),
      2,
    ]);
  });

  test("of a pair are mapped back in each order", async () => {
    const server = await serve(
      model({ chances: ({ prompt }) => (prompt.startsWith("x") ? { A: 0.9, B: 0.1 } : { A: 0.3, B: 0.7 }) }),
    );
    const { tables } = await pairwiseVotes({
      model: server.model,
      prompt: "{{first}} {{second}}",
      items: [{ a: "x", b: "y" }],
      probabilities: true,
    });
    expect(tables.cells).toMatchObject([
      { source: "probabilities", win_a: expect.closeTo(0.8), position_bias: expect.closeTo(0.1) },
    ]);
  });
});
