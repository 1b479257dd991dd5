import { compare, history, issueCoverage, labelVotes, report, scoreRuns, verify } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { seededRandom } from "../../src/stats/random.js";
import { exec, folder, ROOT, read, recorded } from "../support/folder.js";
import { serve } from "../support/server.js";

let server;
beforeEach(async () => {
  folder();
  const random = seededRandom(1);
  // The rubric's text says how noisy the judge is. Under a tight one, item 20 also jumps by 30.
  server = await serve(({ prompt }) => {
    const [noise, centre] = /noise (\d+).*item (\d+)/s.exec(prompt).slice(1).map(Number);
    return String(Math.round(centre + (centre === 20 && noise < 10 ? 30 : 0) + (random() - 0.5) * noise));
  });
});

const items = [20, 30, 40, 50, 60, 65, 70, 80].map((id) => ({ id }));
const rubric = (noise) => ({
  instructions: `noise ${noise}`,
  bands: [
    { min: 0, max: 49, label: "low" },
    { min: 50, max: 100, label: "high" },
  ],
});
const version = (noise, options) =>
  scoreRuns({
    name: "r",
    model: server.model,
    items,
    prompt: "{{rubric}}\nitem {{id}}",
    scale: [0, 100],
    rubric: rubric(noise),
    ...options,
  });

test("history gives each version once, with no call, also in another process", async () => {
  const first = await version(30);
  await version(6);
  await version(30);
  const versions = await history("r");
  expect(versions.map(({ name }) => name)).toEqual(["r v1", "r v2"]);
  expect(versions[0].tables).toEqual(first.tables);
  const script = `import { history } from "${ROOT}/dist/index.js"; console.log((await history("r")).length)`;
  expect((await exec(process.execPath, ["--input-type=module", "-e", script])).stdout).toBe("2\n");
  expect(server.calls).toHaveLength(160);
  await expect(history("rr")).rejects.toThrow(/Did you mean "r"/);
});

test("history asks for a function that the log cannot hold", async () => {
  await version(30, { read: Number });
  await expect(history("r")).rejects.toThrow(/Pass it again/);
  expect(await history("r", { read: Number })).toHaveLength(1);
});

test("compare shows the edit, the change, the items that moved and the least stable ones", async () => {
  const comparison = compare(await version(30), await version(6));
  expect(comparison.winner).toBe("v2");
  expect(comparison.findings.slice(0, 2).join(" ")).toMatch(
    /Of 2 versions tried, “v2” is the steadiest, and clearly.*confirm\(\).*narrowed the spread/,
  );
  expect(comparison.tables.changes.filter(({ shift_q }) => shift_q <= 0.01).map(({ item }) => item)).toEqual(["20"]);
  expect(comparison.tables.unstable.find(({ item }) => item === "50").straddles).toBe("low | high at 50");
  await report({ sections: [comparison] });
  expect(read("report.html")).toMatch(/<del>- noise 30\n<\/del><ins>\+ noise 6\n<\/ins>.*two most distant answers/s);
  expect((await verify("report.html")).verdict).toBe("verified");
});

test("compare counts every version in the log, not only those it is given", async () => {
  const pair = [await version(30), await version(6)];
  const alone = compare(pair).tables.comparisons[0].spread_p;
  for (const noise of [31, 32, 33]) await version(noise, { runs: 1 });
  const { findings, tables } = compare(pair);
  expect(findings[0]).toContain("Of 5 versions tried");
  expect(tables.comparisons[0].spread_p).toBeCloseTo(4 * alone);
});

test("compare tests nothing on shared samples", async () => {
  const comparison = compare(await version(30), await version(30, { runs: 20 }));
  expect(comparison.tables.comparisons[0]).toMatchObject({ spread_p: null, shift_p: null });
  expect(comparison.warnings.join()).toMatch(/8 cells reused the baseline's very samples/);
});

test("confirm draws the baseline and the winner afresh, once", async () => {
  for (const noise of [30, 28, 6]) await version(noise);
  const comparison = compare(await history("r"));
  const confirmed = await comparison.confirm();
  expect(confirmed.findings[0]).toBe("Confirmed on a fresh take: “r v3” is steadier than “r v1”.");
  expect([confirmed.calls.new, (await comparison.confirm()).calls.new]).toEqual([160, 0]);
  expect(await history("r")).toHaveLength(3);
});

test("compare takes any kind that repeats a question, but only one", async () => {
  const answers = [recorded({ a: ["x", "y", "x"] }), recorded({ a: ["x", "x", "x"] })];
  const votes = await Promise.all(answers.map((answers) => labelVotes({ answers })));
  const coverage = await Promise.all(
    answers.map((answers) => issueCoverage({ answers, issues: [{ id: "x", patterns: "x" }] })),
  );
  expect(compare(votes).tables.comparisons[0].agreement_shift).toBeCloseTo(2 / 3);
  expect(compare(coverage).tables.issues.map(({ hits }) => hits)).toEqual([2, 3]);
  expect(() => compare(votes[0], coverage[0])).toThrow(/different kinds/);
});

test("compare does not pair items whose text differs", async () => {
  const rows = (ids) => ({ items: ids.map((centre) => ({ centre })), prompt: "{{rubric}} item {{centre}}" });
  const comparison = compare(await version(2, rows([30, 60, 90])), await version(3, rows([30, 45, 60])));
  expect(comparison.tables.changes.map(({ item }) => item)).toEqual(["1"]);
  expect(comparison.warnings.join()).toContain("The text of 2 items differs");
});

test("confirm sends new seeds, and keeps each version's model", async () => {
  const other = { ...server.model, name: "other" };
  const comparison = compare(await version(30, { seedPerRep: 0 }), await version(6, { seedPerRep: 0, model: other }));
  await expect(comparison.confirm({ model: other })).rejects.toThrow(/both versions the same model/);
  await comparison.confirm();
  const fresh = server.calls.slice(160).map(({ body }) => body);
  expect([fresh.filter(({ seed }) => seed < 10), new Set(fresh.map(({ model }) => model)).size]).toEqual([[], 2]);
});

test("a coverage version whose answers overlap more can be confirmed", async () => {
  const random = seededRandom(2);
  const { model } = await serve(({ prompt }) => (prompt === "Strict" ? "x y" : random() < 0.5 ? "x" : "y z"));
  const issues = ["x", "y", "z"].map((id) => ({ id, patterns: [id] }));
  const conditions = { 0.7: { prompt: "Loose" }, strict: { prompt: "Strict" } };
  const versions = compare(await issueCoverage({ model, issues, conditions, runs: 60 }));
  expect((await versions.confirm()).findings[0]).toMatch(/^Confirmed on a fresh take: “strict”/);
});
