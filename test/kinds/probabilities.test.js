import { decide, history, labelVotes, pairwiseVotes, report, scoreRuns, verify } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { seededRandom } from "../../src/stats/random.js";
import { serveBatches } from "../support/batch-server.js";
import { folder, times } from "../support/folder.js";
import { nativeAnswer, providersAt } from "../support/provider-servers.js";
import { completion, serve } from "../support/server.js";

beforeEach(() => void folder());

const CHANCES = { 70: 0.5, 80: 0.3, 90: 0.2 };
const items = ["a", "b", "c", "d"].map((id) => ({ id }));

function heated(chances, temperature = 1) {
  const raised = Object.entries(chances).map(([token, p]) => [token, p ** (1 / temperature)]);
  const total = raised.reduce((sum, [, p]) => sum + p, 0);
  return Object.fromEntries(raised.map(([token, p]) => [token, p / total]));
}
const sourcesIn = ({ tables }) => tables.cells.map(({ source }) => source);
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
  expect((await verify(await report({ sections: [result], omitText: true }))).verdict).toBe("verified");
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
  const asked = new Map();
  const drifting = (own, _, { prompt }) =>
    asked.set(prompt, (asked.get(prompt) ?? 0) + 1).get(prompt) === 2 ? { 70: 0.2, 80: 0.3, 90: 0.5 } : own;
  const garbling = (call) => {
    const reply = model()(call);
    reply.choices[0].logprobs.content[0].token = "zzz";
    return reply;
  };
  const placeholders = (call) => {
    const reply = model()(call);
    const [drawn] = reply.choices[0].logprobs.content;
    drawn.logprob = 0;
    for (const other of drawn.top_logprobs) other.logprob = other.token === drawn.token ? 0 : -9999;
    return reply;
  };
  const thinking = (before) => (call) => {
    const reply = model({ before })(call);
    const { message } = reply.choices[0];
    Object.assign(message, { content: message.content.slice(-2), reasoning: "Maybe 70" });
    return reply;
  };
  const gemini = (call) =>
    call.body.logprobs
      ? call.send(400, [
          {
            error: { code: 400, message: 'Invalid JSON payload received. Unknown name "logprobs": Cannot find field.' },
          },
        ])
      : "70";
  const cutShort = (call) => {
    const reply = model()(call);
    reply.choices[0].finish_reason = "length";
    return reply;
  };
  const thoughts = "The comment names the bug . It gives an example too , and no fix . Score :"
    .split(" ")
    .map((word) => `${word} `);
  test.each([
    ["the server ignores the request, as Anthropic does", () => "70", /gave no token probabilities/],
    ["the server refuses it", refusing, /gave no token probabilities/],
    ["the server knows no such field, as Gemini does", gemini, /gave no token probabilities/],
    ["they are only 0 and -9999, as DeepSeek's have been", placeholders, /were garbled/],
    ["the tokens mix thinking and answer, as Ollama's do", thinking(["Maybe", " 70", "\n"]), /follows reasoning/],
    ["the thinking is not among the tokens", thinking([]), /follows reasoning/],
    ["an answer is cut short", cutShort, /cut short/],
    ["the tokens are garbled", garbling, /were garbled/],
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
    const { result } = await score(answer, { params: {} });
    expect(result.tables.cells).toMatchObject(items.map(() => ({ source: "samples", n: 10, mass: null })));
    expect(result.warnings.join()).toMatch(why);
    expect(result.complete).toBe(true);
  });

  const mixed =
    (answer = model()) =>
    (call) =>
      call.prompt.endsWith("a") ? "70" : answer(call);

  test("that is so of it alone", async () => {
    const { result } = await score(mixed());
    expect(result.tables.cells).toMatchObject([
      { n: 10, source: "samples" },
      ...times(3, { n: 3, source: "probabilities" }),
    ]);
    expect(result.warnings).toEqual(["“a” was sampled, because the model gave no token probabilities."]);
    expect(result.findings[0]).toMatch(/^The figures of 3 of 4 cells come from/);
  });

  test("the budget allows, once every cell has had its three calls", async () => {
    const { server, result } = await score(mixed(), { params: {}, budget: { calls: 15 }, concurrency: 1 });
    expect([server.calls.length, result.complete]).toEqual([15, false]);
    expect(result.tables.cells).toMatchObject([{ n: 6 }, ...times(3, { n: 3, source: "probabilities" })]);
  });

  test("the model is a function, which is sent no field for them", async () => {
    const sent = [];
    const call = ({ params }) => String(69 + Math.sign(sent.push(params)));
    const { result } = await score(undefined, { model: { name: "own", call } });
    expect(sent).toEqual(times(40, { temperature: 0.5 }));
    expect(result.warnings).toContain("Every cell was sampled, because the model gave no token probabilities.");
  });

  test("the model is one of the AI SDK", async () => {
    const server = await serve((call) => nativeAnswer(call, "70"));
    const { result } = await score(undefined, {
      model: providersAt(server).anthropic("claude-haiku-4-5"),
      params: { max_tokens: 5 },
    });
    expect(server.calls.map(({ raw }) => raw.includes("logprobs"))).toEqual(times(40, false));
    expect(result.warnings).toContain("Every cell was sampled, because the model gave no token probabilities.");
  });

  test("one answer holds several criteria, but not where each is asked apart", async () => {
    const criteria = ["clear", "right"];
    const together = await score(() => '{"clear": 70, "right": 80}', { criteria });
    expect(together.server.calls).toHaveLength(40);
    expect(together.result.warnings.join()).toContain("one answer holds several values");
    const chances = ({ prompt }) => (prompt.startsWith("clear") ? CHANCES : { 10: 0.5, 20: 0.5 });
    const { server, result } = await score(model({ chances }), { criteria, prompt: "{{criterion}} {{id}}" });
    expect(server.calls).toHaveLength(24);
    expect(result.tables.cells.filter(({ item }) => item === "b")).toMatchObject([
      { criterion: "clear", score_mean: expect.closeTo(meanOf(heated(CHANCES, 0.5))) },
      { criterion: "right", score_mean: expect.closeTo(15) },
    ]);
  });
});

test("a refused top 20 is asked for again at 5, as Azure needs", async () => {
  const answer = model();
  const message = "Invalid value for 'top_logprobs': must be less than or equal to 5.";
  const { server, result } = await score(
    (call) => (call.body.top_logprobs > 5 ? call.send(400, { error: { message } }) : answer(call)),
    { concurrency: 1 },
  );
  expect(server.calls.map(({ body }) => body.top_logprobs)).toEqual([20, ...times(12, 5)]);
  expect(sourcesIn(result)).toEqual(times(4, "probabilities"));
});

describe("on Ollama, whose repeat penalty is not in the probabilities", () => {
  /** With the penalty, its free text at temperature 0 takes a token that is not the likeliest. */
  function ollama(penalises, answer = model()) {
    const sea = [[penalises ? "A" : "The", { The: 0.6, A: 0.4 }]];
    const greedy = { message: { content: sea[0][0] }, finish_reason: "length", logprobs: SHAPES.openai(sea) };
    return (call) => ({
      ...(call.prompt.includes("the sea") ? { ...completion(""), choices: [greedy] } : answer(call)),
      system_fingerprint: "fp_ollama",
    });
  }
  const exposed = {
    prompt: "Score {{text}}",
    items: [
      { id: "a", text: "it" },
      { id: "b", text: "it as 70 or 80" },
    ],
  };

  test("a cell is sampled if its prompt has just used a likely value", async () => {
    const { result } = await score(ollama(true), exposed);
    expect(sourcesIn(result)).toEqual(["probabilities", "samples"]);
    expect(result.warnings.join()).toMatch(/“b” was sampled, because the server's repeat penalty/);
  });

  test.each([0.5, 1])(
    "a probe within the three calls shows that there is none, at temperature %s",
    async (temperature) => {
      const { server, result } = await score(ollama(false), { ...exposed, params: { temperature } });
      expect([server.calls.length, ...sourcesIn(result)]).toEqual([6, "probabilities", "probabilities"]);
    },
  );

  test("a label after a space is another token, and needs no probe", async () => {
    const server = await serve(ollama(true, model({ chances: () => ({ yes: 0.8, no: 0.2 }) })));
    const ask = (prompt) => decide({ model: server.model, prompt, labels: ["yes", "no"], probabilities: true });
    expect(await ask("Say yes or no.")).toMatchObject({
      probabilities: { yes: expect.closeTo(0.8) },
      calls: { new: 2 },
    });
    expect(await ask('Say "yes" or "no".')).not.toHaveProperty("probabilities");
  });
});

test("at temperature 0 the likeliest value is certain", async () => {
  const greedy = () => ({
    ...completion(""),
    choices: [{ message: { content: "70" }, finish_reason: "stop", logprobs: SHAPES.openai([["70", CHANCES]]) }],
  });
  const { result } = await score(greedy, { params: { temperature: 0 } });
  expect(result.tables.cells).toMatchObject(times(4, { source: "probabilities", n: 3, score_mean: 70, score_sd: 0 }));
});

test("conditions on temperature take three calls a cell at most, and each call is counted once", async () => {
  const at = (temperature) => ({ params: { temperature } });
  const { server, result } = await score(model(), { conditions: { cold: at(0.3), mild: at(0.6), plain: at(1) } });
  expect([server.calls.length, result.calls.new]).toEqual([34, 34]);
  expect(result.tables.conditions).toMatchObject(
    [0.3, 0.6, 1].map((temperature) => ({ score_mean: expect.closeTo(meanOf(heated(CHANCES, temperature))) })),
  );
});

test("a comparison shows a shift that three samples a cell could not, and no shift where there is none", async () => {
  const chances = ({ prompt }) => (prompt.startsWith("Kind") ? { 70: 0.3, 80: 0.3, 90: 0.4 } : CHANCES);
  const conditions = { plain: {}, kind: { prompt: "Kind {{id}}" }, same: { prompt: "Same {{id}}" } };
  const { result } = await score(model({ chances }), { conditions, params: {} });
  const [kind, same] = result.tables.comparisons;
  expect([kind.mean_shift, same.mean_shift]).toEqual([expect.closeTo(4), expect.closeTo(0)]);
  expect(kind.shift_p).toBeLessThan(0.01);
  expect(same.shift_p).toBeGreaterThan(0.5);
});

test("an interval is narrow, and widens with missing mass and with variation between calls", async () => {
  async function width(reported) {
    const [cell] = (await score(model({ reported }), { params: {} })).result.tables.cells;
    expect(cell.source).toBe("probabilities");
    return cell.score_mean_hi - cell.score_mean_lo;
  }
  const plain = await width();
  expect(plain).toBeLessThan(1);
  expect(await width((own) => ({ ...own, 70: 0.485, The: 0.015 }))).toBeGreaterThan(1.2 * plain);
  expect(await width((own, _, { index }) => (index % 2 ? { 70: 0.45, 80: 0.3, 90: 0.25 } : own))).toBeGreaterThan(
    1.2 * plain,
  );
});

describe("a failed call", () => {
  const down = (call) => call.send(500, { error: { message: "down" } });

  test("leaves two to serve, replays as it was, and is made again by the next run", async () => {
    const answer = model();
    const asking = { name: "s", params: {}, retries: 0 };
    const { server, result } = await score((call) => (call.index === 11 ? down(call) : answer(call)), asking);
    expect([server.calls.length, result.calls.failed]).toEqual([12, 1]);
    expect(sourcesIn(result)).toEqual(times(4, "probabilities"));
    expect((await history("s"))[0].tables.cells).toEqual(result.tables.cells);
    const again = await score(undefined, { ...asking, model: server.model });
    expect(again.result.calls).toEqual({ new: 1, reused: 11, failed: 0 });
  });

  test("is checked like any other once it has been made again", async () => {
    const asking = { params: {}, retries: 0, items: items.slice(0, 1) };
    const { server } = await score(down, asking).catch((error) => error);
    server.answer = model({ reported: () => ({ 70: 0.001, 80: 0.001, 90: 0.001, 10: 0.997 }) });
    const again = { ...asking, model: server.model };
    expect((await score(undefined, { ...again, dryRun: true })).result.preview.calls.new).toBe(10);
    expect((await score(undefined, again)).result.tables.cells).toMatchObject([{ source: "samples", n: 10 }]);
  });
});

test("a batch takes the same three calls a cell", async () => {
  const answer = model();
  const batches = await serveBatches((body) => ({ status_code: 200, body: answer({ body }) }));
  const { result } = await score(undefined, { model: batches.model, batch: true });
  expect(batches.requests.map(({ length }) => length)).toEqual([11, 1]);
  expect(sourcesIn(result)).toEqual(times(4, "probabilities"));
});

test("a gate judges the figures of the distributions, and asks afresh each time", async () => {
  const gated = { threshold: 80, params: {}, expect: { flip_chance: { max: 0.51 } } };
  const { server, result } = await score(model(), gated);
  const again = await score(undefined, { ...gated, model: server.model });
  expect(result.tables.expectations).toMatchObject(times(4, { value: expect.closeTo(0.5), passed: true }));
  expect([result.calls.new, again.result.calls.new]).toEqual([12, 12]);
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
