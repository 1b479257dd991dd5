import { discoverIssues, issueCoverage } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { folder, logLines, recorded, write } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void folder());

const answers = recorded({
  f: [
    "- Rounding loses cents.\n- The rate is unclear.",
    "- It rounds down.\n- Nice name.",
    "Rounding is wrong.",
    "Rounds badly.",
  ],
});
const issues = [
  { id: "rounding", description: "Money is lost", patterns: ["round"] },
  { id: "rate", description: "Unclear unit", patterns: "rate" },
  { id: "null", description: "No null check", patterns: ["null"] },
];
const rates = ({ tables }) => tables.issues.map(({ issue, hits, n, frequency }) => [issue, hits, n, frequency]);
const EXPECTED = [
  ["rounding", 4, 4, "core"],
  ["rate", 1, 4, "occasional"],
  ["null", 0, 4, "never"],
];

test("patterns give rates, passages, what matched nothing, overlap and the discovery curve", async () => {
  const result = await issueCoverage({ answers, issues });
  const { matches, unmatched, cells, discovery } = result.tables;
  expect(rates(result)).toEqual(EXPECTED);
  expect(result.tables.issues[1].answers_to_see).toBe(11);
  expect(matches[1]).toMatchObject({ rep: 0, issue: "rate", passage: "The rate is unclear." });
  expect(unmatched).toMatchObject([{ rep: 1, passage: "Nice name." }]);
  expect(cells[0].overlap).toBe(0.75);
  expect(discovery.map(({ issues_found }) => issues_found)).toEqual([1.25, 1.5, 1.75, 2]);
});

test("a catalogue can be in a file and differ by item", async () => {
  write("issues.yaml", "a:\n  - { id: x, patterns: [x] }\nb:\n  - { id: y, patterns: [y] }\n");
  const result = await issueCoverage({ answers: recorded({ a: ["x y"], b: ["x"] }), issues: "issues.yaml" });
  expect(result.tables.issues.map(({ item, issue, hits }) => [item, issue, hits])).toEqual([
    ["a", "x", 1],
    ["b", "y", 0],
  ]);
  await expect(issueCoverage({ answers, issues: "issues.yaml" })).rejects.toThrow(
    /is for an item "a", and there is none/,
  );
  await expect(issueCoverage({ answers, issues: ["Rounding"] })).rejects.toThrow(/has no patterns/);
});

test("a function's matches keep their passages too", async () => {
  const result = await issueCoverage({
    answers,
    issues,
    match: (text, { id }) => text.toLowerCase().includes(id.slice(0, 4)),
  });
  expect(rates(result)).toEqual(EXPECTED);
  expect(result.tables.matches[0].passage).toBe("Rounding loses cents.");
});

test("a judge votes, stops once settled, and its calls are logged and reused", async () => {
  const server = await serve(({ prompt }) => {
    const word = prompt.includes("Money") ? "ound" : prompt.includes("unit") ? "rate" : "no such word";
    return new RegExp(`^(\\d)\\. .*${word}`, "m").exec(prompt)?.[1] ?? "0";
  });
  const judged = (options) => issueCoverage({ answers, issues, match: { model: server.model }, ...options });
  const result = await judged();
  expect(rates(result)).toEqual(EXPECTED);
  expect(result.tables.matches[1].passage).toBe("The rate is unclear.");
  expect([server.calls.length, logLines("attempt").length]).toEqual([24, 24]);
  expect((await judged({ offline: true })).tables).toEqual(result.tables);
});

test("a judge that cannot be read leaves the match undecided, not absent", async () => {
  const result = await issueCoverage({ answers, issues, match: { model: { call: () => "maybe" }, votes: 1 } });
  expect(result.tables.issues[0]).toMatchObject({ n: 0, rate: null });
  expect(result.warnings.join()).toMatch(/12 matches could not be decided/);
});

test("discoverIssues gives YAML that works as a catalogue", async () => {
  const proposal = { issues: [{ id: "Lost Cents", description: "Money is lost", keywords: ["round", "floor("] }] };
  const server = await serve(() => `Here it is:\n\`\`\`json\n${JSON.stringify(proposal)}\n\`\`\``);
  write("found.yaml", await discoverIssues(await issueCoverage({ answers }), { model: server.model }));
  expect(server.calls[0].prompt).toContain("- Nice name.");
  expect(rates(await issueCoverage({ answers, issues: "found.yaml" }))).toEqual([["lost-cents", 4, 4, "core"]]);
});

test("a judge that fails cannot help a gate pass, and leaves the run incomplete", async () => {
  const model = { call: () => Promise.reject(new Error("down")) };
  const result = await issueCoverage({
    answers: answers.slice(0, 1),
    issues: issues.slice(0, 1),
    match: { model, votes: 1 },
    expect: { issues_mean: { max: 0 } },
  });
  expect(result).toMatchObject({ complete: false, failures: [expect.stringContaining("issues_mean at most 0")] });
  expect(result.tables.cells[0]).toMatchObject({ n: 1, n_ok: 0, issues_mean: null });
});

test("a gate whose budget ends among the judge's calls goes on from there, within the dry run's bound", async () => {
  const server = await serve(({ prompt, index }) => (prompt === "Review" ? `Point ${index}.` : "1"));
  const options = {
    model: server.model,
    prompt: "Review",
    runs: 4,
    issues: issues.slice(0, 1),
    match: { model: server.model },
    expect: { issues_mean: { min: 1 } },
    budget: { calls: 8 },
  };
  const { preview } = await issueCoverage({ ...options, dryRun: true });
  expect(preview).toMatchObject({ calls: { new: 16 }, helperCalls: 12, usd: null });
  expect((await issueCoverage(options)).complete).toBe(false);
  expect(await issueCoverage(options)).toMatchObject({ complete: true, failures: [], calls: { new: 4, reused: 8 } });
});

test("a judge's pin holds for votes that are reused, too", async () => {
  const { model } = await serve(() => "1");
  const options = {
    answers: answers.slice(0, 1),
    issues: issues.slice(0, 1),
    match: { model: { ...model, pin: "j" }, votes: 1 },
  };
  for (const _ of ["drawn", "reused"]) await expect(issueCoverage(options)).rejects.toThrow(/than the pinned one/);
});

test("an empty answer raised nothing and counts, and a plain denial raises nothing either", async () => {
  const texts = ["Rounding loses cents.", "It rounds down.", "There is no rounding bug.", ...Array(7).fill("")];
  const issues = [{ id: "rounding", patterns: ["round"] }];
  const { tables } = await issueCoverage({ answers: texts.map((text) => ({ item: "a", text })), issues });
  expect(tables.issues).toMatchObject([{ hits: 2, n: 10, rate: 0.2, frequency: "occasional" }]);
  expect(tables.cells).toMatchObject([{ n_ok: 10, issues_mean: 0.2 }]);
});
