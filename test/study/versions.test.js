import { inspect } from "node:util";
import {
  compare,
  history,
  issueCoverage,
  labelVotes,
  pairwiseVotes,
  repeatProbe,
  report,
  scoreRuns,
  verify,
} from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { unpack } from "../../src/evidence/packing.js";
import { readPayloads } from "../../src/report/payload.js";
import { summaryOf } from "../../src/run/write-up.js";
import { seededRandom } from "../../src/stats/random.js";
import { exec, folder, logLines, ROOT, read, recorded, times } from "../support/folder.js";
import { completion, serve } from "../support/server.js";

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

test("history gives each version once, the last run last, with no call, also in another process", async () => {
  const first = await version(30);
  await version(6);
  await version(30);
  const versions = await history("r");
  expect(versions.map(({ name }) => name)).toEqual(["r v2", "r v1"]);
  expect(compare(versions).headline).toMatch(/^After the latest edit, scores vary .* under “r v1” as under “r v2”/);
  expect(versions[1].tables).toEqual(first.tables);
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
  expect(comparison.headline).toMatch(
    /^After the latest edit, scores are steadier under “v2” than under “v1”.* Of 2 versions tried, “v2” looks steadiest/,
  );
  expect(comparison.advice[0]).toContain("confirm()");
  expect(comparison.tables.changes.filter(({ shift_q }) => shift_q <= 0.01).map(({ item }) => item)).toEqual(["20"]);
  expect(comparison.tables.unstable.find(({ item }) => item === "50").straddles).toBe("low | high at 50");
  await report({ sections: [comparison] });
  expect(read("report.html")).toMatch(/<del>- noise 30\n<\/del><ins>\+ noise 6\n<\/ins>.*is unstable under “v2”/s);
  expect(read("report.html")).not.toContain("confirm()");
  expect((await verify("report.html")).verdict).toBe("verified");
});

test("compare counts every version in the log, not only those it is given", async () => {
  const pair = [await version(30), await version(6)];
  const alone = compare(pair).tables.comparisons[0].spread_p;
  for (const noise of [31, 32, 33]) await version(noise, { runs: 1 });
  const { findings, tables } = compare(pair);
  expect(findings[1]).toContain("Of 5 versions tried");
  expect(tables.comparisons[0].spread_p).toBeCloseTo(4 * alone);
});

test("compare tests nothing on shared samples", async () => {
  const comparison = compare(await version(30), await version(30, { runs: 20 }));
  expect(comparison.tables.comparisons[0]).toMatchObject({ spread_p: null, shift_p: null });
  expect(comparison.headline).toMatch(/cannot be compared: they share too few/);
});

test("confirm draws the baseline and the winner afresh, once", async () => {
  for (const noise of [30, 28, 6]) await version(noise);
  const comparison = compare(await history("r"));
  const confirmed = await comparison.confirm();
  expect(confirmed.findings[0]).toMatch(/^Confirmed on a fresh take: “r v3” is steadier than “r v1”/);
  expect([comparison.confirmed, confirmed.confirmed]).toEqual([null, true]);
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

const stepsIn = ({ tables }) => tables.comparisons.map(({ baseline, condition }) => `${baseline} > ${condition}`);
const standings = (comparison) => inspect(comparison).match(/^ +r v\d+ .*/gm);

async function pageOf(result, options) {
  await report({ sections: [result], ...options });
  expect((await verify("report.html")).verdict).toBe("verified");
  return read("report.html");
}

test("each condition is followed through its own versions, or tested against a baseline", async () => {
  for (const noise of [20, 6]) {
    const conditions = { bare: {}, short: { rubric: rubric(noise) }, long: { rubric: rubric(25) } };
    await version(30, { conditions });
  }
  const results = await history("r");
  const comparison = compare(results);
  expect(stepsIn(comparison)).toEqual(["r v1 bare > r v1 short", "r v1 bare > r v1 long", "r v1 short > r v2 short"]);
  expect(await pageOf(comparison)).toMatch(
    /From “r v1 short” to “r v2 short”.{0,600}<del>- noise 20\n<\/del><ins>\+ noise 6/s,
  );
  expect((await comparison.confirm()).headline).toContain("“r v2 short” is steadier than “r v1 short”");
  expect(compare(results, { baseline: "v1 long" }).tables.comparisons).toMatchObject(
    times(3, { baseline: "r v1 long" }),
  );
  expect(() => compare(results, { baseline: "r v1 lng" })).toThrow(/Did you mean "r v1 long"/);
  expect(() => compare(results, { basline: "previous" })).toThrow(/Did you mean "baseline"/);
});

test("more runs of a version are no new version", async () => {
  for (const [noise, options] of [[30, { limit: 3 }], [30], [6, { runs: 3 }], [6]]) await version(noise, options);
  const results = [await version(30), await version(6, { runs: 3 }), await version(6)];
  expect(compare(results).tables.conditions).toMatchObject([{ n: 80 }, { condition: "v2", n: 80 }]);
  expect(stepsIn(compare(await history("r")))).toEqual(["r v1 > r v2"]);
});

test("of many versions, the newest leads and each has a row", async () => {
  for (let noise = 45; noise > 30; noise--) await version(noise, { runs: 2 });
  const comparison = compare(await history("r"));
  expect(comparison.headline).toMatch(/^After the latest edit, .* “r v14” and “r v15”/);
  expect(comparison.findings.length).toBeLessThanOrEqual(8);
  expect(standings(comparison)).toHaveLength(15);
});

test("versions of another model are shown, and take no part", async () => {
  await version(2, { model: { ...server.model, name: "shipped" } });
  await version(30);
  expect(compare(await history("r")).headline).toMatch(/^With another model or server/);
  await version(12);
  const comparison = compare(await history("r"));
  expect([stepsIn(comparison), comparison.winner]).toEqual([["r v2 > r v3"], "r v3"]);
  expect(comparison.headline).toContain("Of 2 versions tried");
  expect(comparison.warnings.join()).toMatch(/“r v1” asked another model.*shipped/);
  expect(standings(comparison)[2]).toMatch(/r v1 +another model +shipped/);
});

test("history leaves out what was measured on another scale or catalogue, and can give it", async () => {
  const wide = { scale: [0, 200], rubric: undefined };
  const plain = (noise) => version(noise, { ...wide, prompt: `noise ${noise} item {{id}}` });
  const [first] = [await version(30), await version(6)];
  const third = await plain(31);
  expect(() => compare(first, third)).toThrow(/different scales/);
  expect(compare(await history("r")).headline).toMatch(/^“r v3” is measured in another way/);
  await plain(7);
  const comparison = compare(await history("r"));
  expect(stepsIn(comparison)).toEqual(["r v3 > r v4"]);
  expect(comparison.warnings.join()).toMatch(/Left out.*“r v1” and “r v2”/);
  expect(compare(await history("r", { versions: [1, 2] })).winner).toBe("r v2");
  await expect(history("r", { versions: [9] })).rejects.toThrow(/from 1 to 4/);

  const catalogue = (id) => [{ id, patterns: id }];
  for (const [noise, id] of [
    [1, "2"],
    [2, "3"],
    [3, "3"],
  ])
    await issueCoverage({ name: "c", model: server.model, prompt: `noise ${noise} item 30`, issues: catalogue(id) });
  expect(stepsIn(compare(await history("c")))).toEqual(["c v2 > c v3"]);
  expect(stepsIn(compare(await history("c", { issues: catalogue("3") })))).toHaveLength(2);
});

describe("the winner", () => {
  const around = (shift, noise) =>
    recorded(Object.fromEntries(items.map(({ id }) => [id, [-1, 0, 1, -1, 0, 1].map((e) => id + shift + e * noise)])));
  const scored = (answers, options) => scoreRuns({ answers, scale: [0, 100], ...options });

  test.each([
    ["gold", { items: items.map(({ id }) => ({ id, gold: id })) }],
    ["the raters", { items: items.map(({ id }) => ({ id, a: id - 2, b: id + 2 })), raters: ["a", "b"] }],
  ])("is the version whose single call is closest to %s", async (truth, options) => {
    const [loose, right, generous] = await Promise.all(
      [around(0, 9), around(0, 2), around(20, 0)].map((answers) => scored(answers, options)),
    );
    const comparison = compare(loose, right, generous);
    expect(comparison.winner).toBe("v2");
    expect(comparison.headline).toMatch(
      `further from gold under “v3” than under “v2”. Of 3 versions tried, “v2” looks closest to ${truth}.`,
    );
    expect(comparison.tables.wrong).toMatchObject(times(8, { condition: "v3", miss: 20 }));
    expect(compare(right, generous).winner).toBeNull();
  });

  test("is without gold the steadiest, with its shift beside it", async () => {
    const { headline } = compare(await scored(around(0, 2)), await scored(around(20, 0)));
    expect(headline).toContain("“v2” looks steadiest, but scores these items 20 points higher than “v1”.");
  });

  test("is nobody on an exact tie with the first", async () => {
    const { winner, headline } = compare(await scored(around(0, 2)), await scored(around(5, 2)));
    expect([winner, headline]).toEqual([null, expect.stringContaining("“v1” and “v2” tie as steadiest.")]);
  });

  test("is named on the criterion that changed, not on one that gives the same figures", async () => {
    const both = (noise) => [
      ...around(0, 2).map((row) => ({ ...row, criterion: "tone" })),
      ...around(0, noise).map((row) => ({ ...row, criterion: "depth" })),
    ];
    const { winner, headline } = compare(await scored(both(3)), await scored(both(2.9)));
    expect([winner, headline.includes("tone")]).toEqual(["v2", false]);
  });

  test("tells items apart", async () => {
    const alike = (...scores) => recorded(Object.fromEntries(items.map(({ id }) => [id, scores])));
    const constant = compare(await scored(around(0, 9)), await scored(alike(70, 70, 70, 70, 70, 70)));
    expect([constant.winner, constant.headline]).toEqual([
      null,
      expect.stringMatching(/^Under “v2” the judge gives every item the score 70/),
    ]);
    const noise = compare(await scored(alike(10, 50, 90)), await scored(alike(40, 50, 60)));
    expect([noise.winner, noise.headline]).toEqual([null, expect.stringContaining("none tells items apart")]);
  });

  test("is finished, and an unfinished version does not spoil later comparisons", async () => {
    await version(30);
    await version(2, { budget: { calls: 40 } });
    const comparison = compare(await history("r"));
    expect([comparison.winner, comparison.headline]).toEqual([null, expect.stringMatching(/^“r v2” is unfinished/)]);
    await version(12);
    const later = compare(await history("r"));
    expect([later.winner, stepsIn(later).at(-1)]).toEqual(["r v3", "r v1 > r v3"]);
    expect(later.headline).not.toMatch(/incomplete|unfinished/);
  });

  test("is ranked on the items that the versions share", async () => {
    const steadyOn = (ids, noise) => around(0, noise).filter(({ item }) => ids.includes(Number(item)));
    const first = [...steadyOn([20, 30, 40, 50], 1), ...steadyOn([60, 65, 70, 80], 15)];
    expect(compare(await scored(first), await scored(steadyOn([20, 30, 40, 50], 3))).winner).toBeNull();
  });
});

test("an unstable item is shown with each camp's reasoning and band, unless text is left out", async () => {
  const bands = [
    { min: 0, max: 49, label: "low", description: "Names no bug." },
    { min: 50, max: 100, label: "high", description: "Names a bug." },
  ];
  const answers = ["It is only a hunch. Score: 20", "It finds the real fault. Score: 82", "25", "20"];
  server.answer = ({ index }) => answers[index % 4];
  const asked = { items: [{ id: "a", text: "Is floor right?" }], runs: 4, rubric: { bands }, concurrency: 1 };
  const comparison = compare(
    await version(0, { ...asked, prompt: "{{rubric}} {{text}}" }),
    await version(0, { ...asked, prompt: "Secretly, {{rubric}} {{text}}" }),
  );
  expect(comparison.tables.unstable).toMatchObject([
    { text: "Is floor right?", answers: "20 to 25 (75%) and 82 (25%)", one_answer: 20, another_answer: 82 },
  ]);
  expect(await pageOf(comparison)).toMatch(
    /Is floor right.*75% of.*Names no bug.*a hunch.*25% of.*Names a bug.*real fault/s,
  );
  const bare = await pageOf(comparison, { omitText: true });
  expect(bare).toContain("The wording was edited");
  expect(JSON.stringify(readPayloads(bare))).not.toMatch(/floor right|Names a bug|a hunch|Secretly/);
});

test("an edit of one criterion's rubric is a version, which can be confirmed", async () => {
  for (const noise of [30, 6]) {
    const criteria = { tone: { rubric: rubric(20) }, depth: { rubric: rubric(noise) } };
    await version(0, { rubric: undefined, criteria, prompt: "{{criterion}} {{rubric}}\nitem {{id}}" });
  }
  const comparison = compare(await history("r"));
  expect(comparison.headline).toMatch(/^On “depth”, after the latest edit scores are steadier under “r v2”(?!.*tie)/);
  expect(comparison.findings.find((finding) => finding.includes("versions tried"))).toMatch(/^On “depth”.*“r v2”/);
  expect((await pageOf(comparison)).match(/<del>.*?<\/ins>/gs)).toEqual([expect.stringMatching(/noise 30.*noise 6/s)]);
  expect(JSON.stringify(readPayloads(await pageOf(comparison, { omitText: true })))).not.toContain("noise 6");
  const confirmed = await comparison.confirm();
  expect([confirmed.confirmed, confirmed.calls.new]).toEqual([true, 240]);
  expect(confirmed.headline).toMatch(/^On “depth”, confirmed/);
});

test("each combination of a grid is followed through its versions", async () => {
  const model = { a: { ...server.model, name: "a" }, b: { ...server.model, name: "b" } };
  for (const noise of [30, 6]) await version(noise, { model: undefined, grid: { model } });
  const comparison = compare(await history("r"));
  expect(stepsIn(comparison)).toEqual(["r v1 a > r v1 b", "r v1 a > r v2 a", "r v1 b > r v2 b"]);
  await pageOf(comparison);
  expect((await comparison.confirm({ version: "v2 b" })).confirmed).toBe(true);
  expect(server.calls.slice(320).map(({ body }) => body.model)).toEqual(times(160, "b"));
});

test("repeated outputs are compared by their text", async () => {
  const probe = (...texts) => repeatProbe({ answers: recorded({ a: texts }) });
  const comparison = compare(await probe("one", "two", "three"), await probe("one", "one", "two"));
  expect(comparison.tables.unstable).toMatchObject([{ one_answer: "one", another_answer: "two" }]);
});

describe("holdout", () => {
  const many = Array.from({ length: 20 }, (_, i) => ({ id: 30 + 2 * i, group: i >> 1 }));
  const askedIn = (calls) => new Set(calls.map(({ prompt }) => Number(/item (\d+)/.exec(prompt)[1])));

  test("keeps items from every version until confirm, which asks about those alone", async () => {
    for (const noise of [30, 6]) await version(noise, { items: many, holdout: 0.3 });
    const seen = askedIn(server.calls.splice(0));
    const confirmed = await compare(await history("r")).confirm();
    const fresh = askedIn(server.calls);
    expect([seen.size, fresh.size, new Set([...seen, ...fresh]).size]).toEqual([14, 6, 20]);
    expect(confirmed.headline).toMatch(/^Confirmed on 6 held-out items: “r v2” is steadier/);
  });

  test("keeps a cluster together", async () => {
    const { tables } = await version(6, { items: many, holdout: 0.3, cluster: "group", runs: 1 });
    expect([tables.cells.length, new Set(tables.cells.map(({ group }) => group)).size]).toEqual([14, 7]);
  });

  test("does not pass off items that a version has seen as new", async () => {
    const comparison = compare(await version(30, { items: many }), await version(6, { items: many, holdout: 0.3 }));
    await expect(comparison.confirm()).rejects.toThrow(/was asked about every held-out item/);
  });

  test.each([
    [{ holdout: 0.01 }, /would hold out none of 8 items/],
    [{ holdout: 30 }, /holdout/],
    [{ only: ["21"] }, /no item has the id "21"/],
    [{ only: items.map(({ id }) => String(id)), holdout: 0.3 }, /is held out/],
  ])("refuses %j before any call", async (options, message) => {
    await expect(version(6, options)).rejects.toThrow(message);
    expect(server.calls).toEqual([]);
  });
});

test("items that were picked for being unstable are tested on fresh baseline runs only", async () => {
  const { tables } = await version(30);
  const only = tables.cells
    .toSorted((a, b) => b.score_sd - a.score_sd)
    .slice(0, 4)
    .map(({ item }) => item);
  await version(30, { only });
  await version(12, { only });
  const comparison = compare(await history("r"));
  expect(comparison.tables.comparisons).toMatchObject([{ spread_p: null, spread_p_these: null }]);
  expect(comparison.headline).toMatch(/ran on items picked from those of “r v1”/);
  expect(await comparison.confirm()).toMatchObject({ confirmed: true, calls: { new: 80 } });
});

test("the confirming take keeps its name, so that a logged confirmation is found again", async () => {
  const model = { name: "own", version: "1", call: () => "50" };
  await compare(await version(30, { model }), await version(6, { model })).confirm({ version: "v2" });
  expect(logLines("run").at(-1).take).toBe("confirm-80cc4b2e");
});

test("a clear difference has an interval of sizes, as its claim has", async () => {
  const votes = (right) => {
    const cell = (hits) => [...times(hits, "yes"), ...times(10 - hits, "no")];
    const answers = recorded(Object.fromEntries(items.map(({ id }, i) => [id, cell(right(i))])));
    return labelVotes({ answers, items: items.map(({ id }) => ({ id, gold: "yes" })) });
  };
  expect(compare(await votes(() => 9), await votes((i) => (i % 2 ? 4 : 6))).findings[0]).toMatch(
    /right less often than “v1”: 50% of the time against 90% \(95% CI of the gap \d+ to \d+ points, p/,
  );
});

test("a comparison as 0.1.0 published it tests each version against the first", async () => {
  const page = await pageOf(compare(await version(30), await version(28), await version(6)));
  const { versions, ...evidence } = unpack(readPayloads(page)[0].source);
  const { headline } = summaryOf({ ...evidence, versions: { tried: 3, sources: versions.sources, edited: [] } });
  expect(headline).toMatch(/steadier under “v3” than under “v1”/);
});

test("with token probabilities, an item's camps have their chances", async () => {
  const random = seededRandom(3);
  server.answer = ({ prompt }) => {
    const low = prompt.includes("noise 30") ? 0.5 : 0.9;
    const [token, p] = random() < low ? ["20", low] : ["80", 1 - low];
    const top_logprobs = [
      ["20", low],
      ["80", 1 - low],
    ].map(([token, p]) => ({ token, logprob: Math.log(p) }));
    const reply = completion(token);
    reply.choices[0].logprobs = { content: [{ token, logprob: Math.log(p), top_logprobs }] };
    return reply;
  };
  const asked = { items: [{ id: 1 }], probabilities: true };
  const comparison = compare(await version(30, asked), await version(6, asked));
  expect(comparison.tables.unstable).toMatchObject([
    { answers: "20 (90%) and 80 (10%)", score_sd: expect.closeTo(18) },
  ]);
  await pageOf(comparison);
  expect((await comparison.confirm()).confirmed).toBe(true);
});

describe("with several criteria in one answer", () => {
  const random = seededRandom(4);
  const rated = (prompt, criteria, noisy) => {
    const score = (name, id) => Math.round(id + (random() - 0.5) * (name === noisy ? 30 : 3));
    const call = ({ item }) => criteria.map((name) => `${name}: ${score(name, Number(item.id))}`).join("\n");
    return version(0, {
      model: { name: "own", call },
      log: false,
      rubric: undefined,
      prompt: `${prompt} {{id}}`,
      criteria,
    });
  };

  test("a version that is clearly worse on one does not win on another", async () => {
    const comparison = compare(await rated("a", ["tone", "wit"], "wit"), await rated("b", ["tone", "wit"], "tone"));
    expect(comparison.winner).toBeNull();
    expect(comparison.headline).toMatch(/“tone”.*“wit”|“wit”.*“tone”/);
    expect(comparison.findings.join()).toContain("but is clearly worse on “tone”, so it does not win");
    expect((await comparison.confirm({ version: "v2" })).confirmed).toBe(false);
  });

  test("those that the versions share are compared, in any spelling or order", async () => {
    const first = await rated("a", ["tone", "wit"], "wit");
    const comparison = compare(first, await rated("a", ["wit", "Tone", "pace"]));
    expect(comparison.tables.comparisons.map(({ criterion }) => criterion)).toEqual(["wit", "Tone"]);
    expect(inspect(comparison)).toMatch(/\+ criteria: wit, Tone, pace.*leaves out “pace”/s);
    expect((await comparison.confirm()).confirmed).toBe(true);
    await pageOf(comparison);
    const other = await rated("a", ["pace", "plot"]);
    expect(() => compare(first, other)).toThrow("share no criterion: one has tone and wit, and another pace and plot");
  });
});

test("where one side of every pair is the better, a judge that sees it beats one that always picks the first", async () => {
  const random = seededRandom(5);
  const judged = (prompt, call) =>
    pairwiseVotes({
      model: { name: "own", call },
      log: false,
      prompt,
      items: times(12, { a: "good", b: "bad" }),
      runs: 3,
    });
  const sees = await judged("{{first}} {{second}}", ({ messages }) =>
    messages[0].content.startsWith("good") === random() < 0.92 ? "A" : "B",
  );
  const first = await judged("{{first}} {{second}}?", () => "A");
  expect(compare(sees, first).headline).toMatch(/“v2” the judge always picks the first.*“v1” still looks steadiest/);
  expect(compare(first, sees).winner).toBe("v2");
});

test("that two takes do not differ is said once", async () => {
  server.answer = ({ index }) => (index % 7 < 3 ? "yes" : "no");
  const conditions = { before: { take: "before" }, now: { take: "now" } };
  const { findings } = await labelVotes({ model: server.model, prompt: "{{id}}", items, runs: 4, conditions });
  expect(findings.filter((finding) => /which votes are given|no clear change/.test(finding))).toHaveLength(1);
});
