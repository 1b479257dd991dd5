import { assertExpectations, ExpectationError, labelVotes, scoreRuns } from "llm-retest";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { folder, recorded, times } from "../support/folder.js";
import { completion, serve } from "../support/server.js";

beforeEach(() => void folder());

const vote = ({ model }, options) =>
  labelVotes({ name: "v", model, prompt: "Say yes or no.", labels: ["yes", "no"], runs: 12, ...options });

test("perturbations are judged against a plain repeat", async () => {
  const server = await serve(({ prompt }) => prompt.split(" ")[1]);
  const result = await vote(server, { perturb: ["whitespace", "labels"] });
  expect(server.calls).toHaveLength(48);
  expect(result.tables.movement).toMatchObject([
    { condition: "white space", disagreement_rate: 0, noise_floor: 0 },
    { condition: "label order", disagreement_rate: 1, noise_floor: 0 },
  ]);
  expect(result.findings.join(" ")).toMatch(/“label order” moved the answers.*“white space” shows no clear change/);
});

test("conditions on take say what changed since, and never draw on the earlier one", async () => {
  const server = await serve(() => "yes");
  await vote(server, { take: "december", runs: 10 });
  server.answer = () => completion("no", { system_fingerprint: "fp-2" });
  const result = await vote(server, {
    prompt: "Say yes or no!",
    conditions: { before: { take: "december" }, now: { take: "january" } },
  });
  expect(result).toMatchObject({ complete: true, calls: { new: 12, reused: 10 } });
  expect(result.findings.join(" ")).toContain(
    "the prompt hash and fingerprint changed; the parameters and served model stayed the same",
  );
});

test("a take is not compared with itself, and takes drawn together claim no drift", async () => {
  const server = await serve(() => "yes");
  await vote(server);
  await expect(vote(server, { conditions: { before: { take: "first" }, now: {} } })).rejects.toThrow(
    /would continue the take "first"/,
  );
  const misspelt = await vote(server, { conditions: { before: { take: "frist" }, now: { take: "second" } } });
  expect(misspelt.findings.join(" ")).toContain("both were drawn together");
});

test("a pin that does not match stops the run and fails it", async () => {
  const server = await serve(() => "yes");
  const pinned = (pin) => vote({ model: { ...server.model, pin } }, { concurrency: 1 });
  await expect(pinned("served-0")).rejects.toThrow(/pinned to served-0, but the server answered with served-1/);
  expect(server.calls).toHaveLength(1);
  expect((await pinned("served-1")).failures).toEqual([]);
});

describe("a gate", () => {
  const gate = (cells, limits) => scoreRuns({ answers: recorded(cells), scale: [0, 100], expect: limits });

  test("lists the worst cells first", async () => {
    const result = await gate({ steady: [50, 50], loose: [40, 60], wild: [0, 100] }, { score_sd: { max: 5 } });
    expect(result.failures[0]).toMatch(/does not hold in 2 of 3 cells. Worst: wild .*; loose/);
    expect(() => assertExpectations(result)).toThrow(ExpectationError);
  });

  test("marks a pass that the interval leaves open", async () => {
    const [few, many] = await Promise.all(
      [10, 100].map((n) => gate({ a: times(n, 50) }, { modal_share: { min: 0.9 } })),
    );
    expect([few, many].map(({ tables }) => tables.expectations[0])).toMatchObject([
      { passed: true, open: true },
      { passed: true, open: false },
    ]);
    expect(() => assertExpectations(few)).not.toThrow();
  });

  test.each([
    [{ modal_share: { min: 0.9 } }, false],
    [{ modal_share: { min: 0.8 } }, true],
    [{ compliant_share: { min: 0.8 } }, true],
    [{ distinct: { max: 1 } }, false],
    [{ score_sd: { max: 5 } }, false],
  ])("%j cannot be helped by unreadable answers", async (limits, passes) => {
    const { failures } = await gate({ a: [...times(8, 50), "?", ""] }, limits);
    expect(failures).toHaveLength(passes ? 0 : 1);
  });

  test("whose sample always fails gets one more try, and then asks everything anew", async () => {
    const server = await serve((call) => (call.prompt === "bad" ? call.send(413, "") : "yes"));
    const drawn = async () =>
      (await vote(server, { items: ["good", "bad"], prompt: "{{text}}", expect: { n: { min: 1 } } })).calls.new;
    expect([await drawn(), await drawn(), await drawn()]).toEqual([12, 0, 12]);
  });

  test("does not pass with samples missing, nor without limits", async () => {
    const server = await serve(() => "yes");
    const cut = await vote(server, { expect: { modal_share: { min: 0.5 } }, budget: { calls: 5 } });
    expect(() => assertExpectations(cut)).toThrow(/7 samples missing/);
    const ungated = await vote(server);
    expect(() => assertExpectations(ungated)).toThrow(/has no `expect`/);
  });
});

test("a pin that the logged samples fail costs no further call", async () => {
  const server = await serve(() => "yes");
  const pinned = () => vote({ model: { ...server.model, pin: "served-2" } }, { concurrency: 2 });
  await expect(pinned()).rejects.toThrow(ExpectationError);
  const paid = server.calls.length;
  await expect(pinned()).rejects.toThrow(ExpectationError);
  expect(server.calls).toHaveLength(paid);
});

test("a gate that was cut short yesterday starts again", async () => {
  const server = await serve(() => "yes");
  const gate = (options) => vote(server, { expect: { modal_share: { min: 0.8 } }, ...options });
  await gate({ budget: { calls: 11 } });
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000 });
  expect((await gate()).calls).toMatchObject({ new: 12, reused: 0 });
});
