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
    expect.stringMatching(/experiment "s", table cells: shows "a \| 2 \| 2 \| 45.*gives "a \| 2 \| 2 \| 44/),
  ]);
});

test.each([
  ["a finding", () => page.replace(/(class="experiment".*?SD of )3/s, "$12"), 'experiment "s", findings'],
  ["a chart", () => page.replace(/(role-mark.*?translate\()\d/s, "$19"), 'chart "Score spread"'],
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

test("a method that changed between versions is told from an edit", async () => {
  const older = resealed(page.replace("<h3>Methods", "<h3>Method"), "0.0.1");
  expect(await verdictOn(older)).toMatchObject({
    verdict: "verified",
    notes: expect.arrayContaining([expect.stringContaining("llm-retest 0.0.1")]),
  });
  expect((await verdictOn(resealed(editedFigure(), "0.0.1"))).verdict).toBe("method changed");
  expect((await verdictOn(older.replace(">44 <small>", ">45 <small>"))).verdict).toBe("edited");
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
