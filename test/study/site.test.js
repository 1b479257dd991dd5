import { copyFileSync } from "node:fs";
import { report, scoreRuns, verify } from "llm-retest";
import { expect, test } from "vitest";
import { cli, folder, ROOT, read, recorded, write } from "../support/folder.js";

test("the index has each report's headline, and each report a way back, with its verdict unchanged", async () => {
  folder();
  const scores = await scoreRuns({ answers: recorded({ a: [41, 47], b: [70, 74] }), scale: [0, 100] });
  const page = read(await report({ title: "First [one]", sections: ["Hello", scores], out: "site/a b.html" }));
  write("site/edited.html", page.replace("<p>Hello", "<p>Bye"));
  copyFileSync(`${ROOT}/test/fixtures/v1/report.html`, "site/old.html");
  await cli(["index", "site", "--title", "All <reports>"]);

  const [, headline] = /class="headline">(.*)<\/p>/.exec(page);
  expect(read("site/index.html")).toContain(`<a href="./a%20b.html">First [one]</a></h2>\n<p>${headline}</p>`);
  expect(read("site/index.html")).toContain('href="./old.html"');
  expect(read("site/a b.html")).toContain('href="index.html">← All &lt;reports&gt;</a>');
  const verdicts = [];
  for (const name of ["index", "a b", "edited"]) verdicts.push((await verify(`site/${name}.html`)).verdict);
  expect(verdicts).toEqual(["verified", "verified", "edited"]);
});
