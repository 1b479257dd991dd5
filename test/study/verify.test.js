import { labelVotes, report, scoreRuns, verify } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { digest } from "../../src/base/hash.js";
import { splitPage } from "../../src/report/page.js";
import { payloadHtml, readPayloads } from "../../src/report/payload.js";
import { cli, folder, ROOT, read, recorded, write } from "../support/folder.js";

let scores;
let page;
beforeEach(async () => {
  folder();
  scores = await scoreRuns({
    name: "s",
    answers: recorded({ a: ["Secret: 41", "Secret: 47"], b: [70, 74] }),
    scale: [0, 100],
  });
  page = read(await report({ title: "T", sections: ["Hello", scores, scores.conditions] }));
});

function verdictOn(markup) {
  write("edited.html", markup);
  return verify("edited.html");
}

/** The page with its seal made to fit, as a careful forger or another version would leave it. */
function resealed(markup, version) {
  const { parts, seal } = splitPage(markup);
  const fitted = {
    ...seal,
    made: { ...seal.made, ...(version && { version }) },
    parts: seal.parts.map(([place], i) => [place, digest(parts[i])]),
  };
  return markup.replace(JSON.stringify(seal), () => JSON.stringify(fitted));
}

function withSampleEdited(markup, from, to) {
  const element = [...markup.matchAll(/<script type="application\/gzip".*?<\/script>/g)][1][0];
  const payload = JSON.stringify(readPayloads(element)[0]).replace(from, to);
  return markup.replace(element, payloadHtml(JSON.parse(payload)).markup);
}

const editedFigure = () => page.replace(">44 <small>", ">45 <small>");

test("an untouched page verifies, and verify says what it cannot prove or recompute", async () => {
  const { status, stdout } = await cli(["verify", "report.html"]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^Verified.*Not recomputed: 1 table.*cannot prove that the samples came from the model/s),
  ]);
  expect((await verdictOn(page.replaceAll("\n", "\r\n"))).verdict).toBe("verified");
});

test("an edited figure is named, with exit 1", async () => {
  write("edited.html", editedFigure());
  const { status, stdout } = await cli(["verify", "edited.html"]);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/experiment "s", table cells: shows "a .*45.*gives "a .*44/),
  ]);
});

test.each([
  ["the headline", () => page.replace('class="headline">', "$&Not so: "), 'experiment "s", headline'],
  ["the headline kept for an index", () => page.replace(/"headlines":\[\["s","/, "$&Not so: "), "its headlines"],
  ["a chart", () => page.replace(/(role-mark.*?translate\()\d/s, "$19"), '"s", chart "'],
  ["prose", () => page.replace("<p>Hello", "<p>Bye"), "markdown 1"],
  ["the style", () => page.replace("<style>", "<style>td{display:none}"), "the page's head"],
  ["the end", () => `${page}<p>Really 99%</p>`, "the end of the page"],
  ["a sample's wording", () => withSampleEdited(page, "Secret: 41", "Public: 41"), 'experiment "s", samples'],
  ["a figure, with the seal made to fit", () => resealed(editedFigure()), "table cells"],
  [
    "a sample, with the seal made to fit",
    () => resealed(withSampleEdited(page, "Secret: 41", "Secret: 14")),
    'item "a" under "default", rep 0',
  ],
  ["the data, into rubbish", () => page.replace(/(data-llm-retest="1">)..../, "$1AAAA"), "markdown 1, data"],
])("an edit to %s is found", async (_, edit, place) => {
  const { verdict, differences } = await verdictOn(edit());
  expect([verdict, differences.join("\n")]).toEqual(["edited", expect.stringContaining(place)]);
});

test("another version's page is judged by its figures, not by its layout or headers", async () => {
  const older = resealed(page.replace("<h2>Methods", "<h2>Method").replace(/(<th [^>]*>)[^<]*/g, "$1other"), "0.0.1");
  expect(await verdictOn(older)).toMatchObject({
    verdict: "verified",
    notes: expect.arrayContaining([expect.stringContaining("llm-retest 0.0.1")]),
  });
  expect((await verdictOn(older.replace(">44 <small>", ">45 <small>"))).verdict).toBe("edited");
  expect(await verdictOn(resealed(editedFigure(), "0.0.1"))).toMatchObject({
    verdict: "edited",
    differences: [expect.stringMatching(/shows 45 in row \d, column score_mean, where its data has 44/)],
  });
});

test("a method that changed between versions is told from an edit", async () => {
  const older = withSampleEdited(editedFigure(), /("name":"cells".*?"name":"score_mean","values":\[[^\]]*?)44/, "$145");
  expect(await verdictOn(resealed(older, "0.0.1"))).toMatchObject({
    verdict: "method changed",
    differences: ['experiment "s", table cells: score_mean is 45 for a, where this version gets 44.'],
  });
});

test("a page loads back as answers", async () => {
  expect((await scoreRuns({ answers: "report.html", scale: [0, 100] })).tables).toEqual(scores.tables);
});

test("omitText leaves text out and figures in, and the page still verifies", async () => {
  const votes = await labelVotes({
    model: { call: () => "Secret answer: yes" },
    items: ["Secret item"],
    prompt: "Secret prompt {{text}}",
    labels: ["yes", "no"],
  });
  const markup = read(await report({ sections: [scores, votes], omitText: true }));
  expect(markup + JSON.stringify(readPayloads(markup))).not.toContain("Secret");
  expect(markup).toContain(">44 <small>");
  expect((await verify("report.html")).verdict).toBe("verified");
  await expect(scoreRuns({ answers: "report.html", scale: [0, 100] })).rejects.toThrow(/without its text/);
});

test("omitText reaches the frames and charts taken from a result, and leaves the author's own words", async () => {
  const renamed = scores.tables.samples.map(({ text }) => ({ said: text, remark: "Mine" }));
  const chart = { data: scores.samples, mark: "text", encoding: { text: { field: "text" } } };
  for (const sections of [
    [scores, renamed, chart],
    [scores.samples, [{ remark: "Mine" }]],
  ]) {
    const markup = read(await report({ sections, omitText: true }));
    expect(markup + JSON.stringify(readPayloads(markup))).not.toContain("Secret");
    expect([markup.includes(">Mine<"), (await verify("report.html")).verdict]).toEqual([true, "verified"]);
  }
});

test("a version 1 log and report still open, whole", async () => {
  const fixtures = `${ROOT}/test/fixtures/v1`;
  expect((await cli(["report", `${fixtures}/study.yaml`, "--out", "again.html", "--json", "again.json"])).status).toBe(
    0,
  );
  const [fromLog] = JSON.parse(read("again.json")).experiments;
  const fromPage = await scoreRuns({ answers: `${fixtures}/report.html`, scale: [0, 100] });
  expect(fromLog.calls).toEqual({ new: 0, reused: 8, failed: 0 });
  expect(fromPage.tables.samples.map(({ text }) => text)).toEqual(fromLog.tables.samples.map(({ text }) => text));
  expect((await verify(`${fixtures}/report.html`)).verdict).not.toBe("edited");
  const edited = read(`${fixtures}/report.html`).replace(/<td>(\d+)<\/td>/, "<td>1$1</td>");
  expect((await verdictOn(edited)).verdict).toBe("edited");
});

test("omitText hides the votes of an open answer set", async () => {
  const votes = await labelVotes({ answers: ["Secret", "secret.", "Other"].map((text) => ({ text, gold: "SECRET" })) });
  const markup = read(await report({ sections: [votes], omitText: true }));
  expect(markup + JSON.stringify(readPayloads(markup))).not.toMatch(/secret/i);
  expect(markup).toContain("2 “#1” and 1 “#2”");
  expect((await verify("report.html")).verdict).toBe("verified");
});

test("votes that stopped early load back as such", async () => {
  await report({ sections: [await labelVotes({ model: { call: () => "yes" }, prompt: "Well?", stop: "early" })] });
  expect((await labelVotes({ answers: "report.html" })).tables.cells[0]).toMatchObject({
    majority: "yes",
    agreement: null,
  });
});
