import { decide, labelVotes } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { folder, logLines, recorded, times, write } from "../support/folder.js";
import { inTurn, serve } from "../support/server.js";

beforeEach(() => void folder());

const labels = ["critical", "major", "minor"];
const vote = (cells, options) => labelVotes({ answers: recorded(cells), labels, ...options });

test("18 against 7 converges as worked out by hand, and needs a range of votes", async () => {
  const { tables, findings } = await vote({ a: [...times(18, "critical"), ...times(7, "major")] });
  const at = (k) => tables.convergence.find((row) => row.k === k).p_majority;
  expect([1, 3, 5, 13].map(at)).toEqual([0.72, 0.8087, 0.8624, 0.956].map((p) => expect.closeTo(p, 3)));
  expect(tables.cells[0]).toMatchObject({
    majority: "critical",
    votes_needed: 13,
    borderline: false,
    modal_share_lo: expect.closeTo(0.5242, 3),
  });
  expect(tables.cells[0].votes_needed_hi).toBeGreaterThan(1000);
  expect(tables.shares.map(({ votes }) => votes)).toEqual([18, 7, 0]);
  expect(findings.join(" ")).toMatch(/a lead of 44% that 13 votes would hold/);
});

test("groups are disjoint, a tie is a tie, an unreadable vote keeps its seat, and leftovers form no group", async () => {
  const { tables } = await vote({ a: ["major", "major", "minor", "major", "?", "minor", "minor"] }, { groupSize: 3 });
  expect(tables.groups.map(({ majority }) => majority)).toEqual(["major", null]);
  expect(tables.cells[0]).toMatchObject({ majority: null, groups_agree: false, borderline: true, n_ok: 6 });
});

test("an open answer set joins spellings, and gold is matched the same way", async () => {
  const answers = ["70", "70.0", "The answer is 70.", "71"].map((text) => ({ text, gold: "070" }));
  const { tables } = await labelVotes({ answers });
  expect(tables.cells[0]).toMatchObject({ distinct: 2, majority: "70", correct: true });
  expect(tables.accuracy[0]).toMatchObject({ k: 1, accuracy: 0.75 });
});

test("conditions are tested for agreement and for a shift in labels", async () => {
  const items = (votes) => Object.fromEntries([..."abcdefgh"].map((item) => [item, votes]));
  const result = await vote({
    before: items([...times(6, "major"), ...times(4, "minor")]),
    after: items(times(10, "critical")),
  });
  expect(result.tables.comparisons[0]).toMatchObject({ agreement_shift: expect.closeTo(24 / 45), label_shift: 1 });
  expect(result.findings.join(" ")).toMatch(/“after” is steadier than “before”.*answers differently/);
});

test("figures for k votes are exact over the votes drawn, and never reach past them", async () => {
  const answers = [...times(18, "critical"), ...times(7, "major")].map((text) => ({ text, gold: "critical" }));
  const { tables } = await labelVotes({ answers, labels });
  const close = (value) => expect.closeTo(value, 4);
  expect(tables.accuracy[2]).toMatchObject({
    k: 5,
    accuracy: close(0.887),
    pass_any: close(0.9996),
    pass_all: close(0.1613),
  });
  expect(tables.convergence[2]).toMatchObject({ k: 5, p_repeat: close(0.7806) });
  expect(tables.convergence.at(-1)).toMatchObject({ k: 25, p_repeat: null });
});

test("three votes give the tally and the lead, and no talk of borderline items", async () => {
  const { tables, findings } = await vote({ sure: times(3, "major"), split: ["major", "minor", "minor"] });
  expect(tables.cells[1]).toMatchObject({ tally: "2 “minor” and 1 “major”", lead: expect.closeTo(1 / 3) });
  expect(findings.join(" ")).toContain("The closest call is “split”, with 2 “minor” and 1 “major”: a lead of 33%.");
  expect(findings.join(" ")).not.toMatch(/borderline|could be chance/);
});

describe("decide", () => {
  const ask = (server, options) =>
    decide({ model: server.model, prompt: "Rate {{code}}", item: { code: "x" }, labels, ...options });

  test("stops on a clear lead, and logs nowhere unless told", async () => {
    const server = await serve(() => "major");
    expect(await ask(server)).toMatchObject({ label: "major", decided: true, tally: { major: 4 }, malformed: 0 });
    expect([server.calls.length, logLines("attempt")]).toEqual([4, []]);
  });

  test("asks again after a malformed answer, logs each attempt, and never reuses an earlier verdict", async () => {
    const server = await serve(({ index }) => (index < 2 ? "hmm" : "minor"));
    expect(await ask(server, { log: "d.jsonl" })).toMatchObject({ label: "minor", tally: { minor: 4 }, malformed: 2 });
    expect(logLines("attempt", "d.jsonl")).toHaveLength(6);
    expect((await ask(server, { log: "d.jsonl" })).calls).toMatchObject({ new: 4, reused: 0 });
  });

  test("gives two callers at once their own votes", async () => {
    const server = await serve(() => "major");
    await Promise.all([ask(server, { log: "d.jsonl" }), ask(server, { log: "d.jsonl" })]);
    expect(new Set(logLines("attempt", "d.jsonl").map(({ take, rep }) => take + rep)).size).toBe(8);
  });

  test("is undecided once the bound is spent, or on a tie", async () => {
    const server = await serve(({ index }) => (index === 0 ? "major" : "hmm"));
    expect(await ask(server, { reasks: 2 })).toMatchObject({ label: "undecided", decided: false, malformed: 3 });
    expect(server.calls).toHaveLength(4);
    expect((await ask(await serve(inTurn("major", "minor")), { runs: 2 })).label).toBe("undecided");
  });
});

test("a call that failed is no wrong vote", async () => {
  const answers = [
    ...times(3, { item: "a", text: "major", gold: "major", status: "ok" }),
    { item: "a", text: "", status: "error" },
    ...times(3, { item: "b", text: "", gold: "major", status: "error" }),
  ];
  const { tables } = await labelVotes({ answers, labels });
  expect(tables.cells.map(({ correct }) => correct)).toEqual([true, null]);
  expect([tables.accuracy[0].accuracy, tables.convergence[0].p_majority]).toEqual([1, 1]);
});

test("votes that stopped early are not tested for what moved them", async () => {
  const { model } = await serve(inTurn("major", "major", "minor"));
  const options = { model, prompt: "critical, major or minor?", labels, stop: "early" };
  const { tables } = await labelVotes({ ...options, conditions: { one: { concurrency: 1 }, two: { concurrency: 2 } } });
  expect(tables.movement).toMatchObject([{ disagreement_rate: null, p: null }]);
  await expect(labelVotes({ ...options, perturb: ["whitespace"] })).rejects.toThrow(/stop: inflates agreement/);
});

test("a gate takes a yes or no as 1 or 0, and refuses a label", async () => {
  const answers = times(2, { text: "major", gold: "minor" });
  expect((await labelVotes({ answers, expect: { correct: { min: 1 } } })).failures).toHaveLength(1);
  await expect(labelVotes({ answers, expect: { majority: { min: 1 } } })).rejects.toThrow(/no numeric column/);
});

test("decide never takes its prompt for a file", async () => {
  write("notes.txt", "private");
  const server = await serve(() => "major");
  await decide({ model: server.model, prompt: "notes.txt", labels });
  expect(server.calls[0].prompt).toBe("notes.txt");
});
