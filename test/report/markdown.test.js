import { report } from "llm-retest";
import { expect, test } from "vitest";
import { markdown } from "../../src/report/markdown.js";
import { readPayloads } from "../../src/report/payload.js";
import { folder, read } from "../support/folder.js";

const rendered = (text) => markdown(text, 2, "s1").html.markup;

test.each([
  ["The spread $\\sigma_i$ of $x_i$", /<math><msub><mi>σ<\/mi>.*<math>/],
  ["Before\n$$\na\n+ b\n$$\nafter", /<math display="block".*<mo>\+<\/mo>.*<p>after/s],
  ["\\begin{align*} a &= b \\\\ c &= d \\end{align*}", /<mtable/],
])("LaTeX is set as MathML: %j", (text, pattern) => {
  expect(rendered(text)).toMatch(pattern);
});

test.each(["It costs $5 or $10.", "From $5-$10.", "$\\nosuchcommand$", "$\\href{javascript:x}{y}$"])(
  "%j stays as it is",
  (text) => {
    expect(rendered(text)).toBe(`<p>${text}</p>\n`);
  },
);

test("dollars and comments in code stay as they are", () => {
  expect(rendered("`$x$ <!-- a -->`\n\n```\n$$y$$\n\n<!-- b -->\n```")).toMatch(
    /\$x\$ &lt;!-- a.*\$\$y\$\$.*&lt;!-- b/s,
  );
});

test("a comment that a notebook hides is neither on the page nor in its data", async () => {
  folder();
  const page = read(
    await report({ sections: ["Seen <!-- Unseen `x`\n\nUnseen --> too", "Seen\n<!-- Unseen to the end"] }),
  );
  expect(page).toContain("<p>Seen  too</p>");
  expect(page + JSON.stringify(readPayloads(page))).not.toContain("Unseen");
});
