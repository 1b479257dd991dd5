import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, folder, read, write } from "../support/folder.js";

const code = (source, rest) => ({ cell_type: "code", source, execution_count: 1, outputs: [], ...rest });
const stderr = (text) => ({ outputs: [{ output_type: "stream", name: "stderr", text }] });
const STACK = stderr("Error: boom\n    at evalmachine.<anonymous>:1:9\n");

function publish(cells, metadata) {
  write("n.ipynb", { cells, metadata });
  return cli(["report", "n.ipynb"]);
}

test.each([
  ["was not run", { execution_count: null }, "has not been run"],
  ["threw", { outputs: [{ output_type: "error", ename: "Error", evalue: "boom" }] }, "failed with: Error: boom"],
  ["threw in a plain tslab", STACK, "failed with: Error: boom"],
  ["did not compile in a plain tslab", stderr("1:1 - Cannot find name 'second'.\n"), "failed with: 1:1 - Cannot"],
])("a notebook with a cell that %s is refused, and the cell is named", async (_, state, cause) => {
  folder();
  const { status, stderr } = await publish([code("first()"), code("second()\nthird()", state)]);
  expect([status, existsSync("n.html")]).toEqual([2, false]);
  expect(stderr).toContain(`n.ipynb, cell 2 (second()) ${cause}`);
});

test("an error that a cell caught and printed is no failure, and nor is a cell of comments that was not run", async () => {
  folder();
  const cells = [code("attempt()", STACK), code("// later()", { execution_count: null })];
  expect((await publish(cells, { language_info: { launcher: "llm-retest" } })).status).toBe(0);
});

test("a notebook that nbconvert ran in a plain tslab has no cell numbers, and is published", async () => {
  folder();
  const cells = [
    code("quiet()", { execution_count: null }),
    code("warn()", { execution_count: null, ...stderr("Careful.") }),
  ];
  expect((await publish(cells)).status).toBe(0);
});

test("pasted images are inside the page, and a lost one is named", async () => {
  folder();
  const source =
    '![one](attachment:a%20(1).png) ![two](<attachment:a (1).png>) <img src="attachment:a (1).png" width="9">';
  const attachments = { "a (1).png": { "image/png": ["iVBO\n", "Rw0K"] } };
  await publish([{ cell_type: "markdown", source, attachments }]);
  expect(read("n.html").match(/<img src="data:image\/png;base64,iVBORw0K"/g)).toHaveLength(3);
  expect((await publish([{ cell_type: "markdown", source }])).stderr).toMatch(/cell 1 .* has no attached image/);
});

test("published code loses its secrets and the author's folders, and nothing else", async () => {
  const dir = folder();
  const kept = [
    'sortKey: "score_mean"',
    'const GROUP_KEY = "servedModel", cacheKey = "pilot-2024"',
    'apiKeyEnv: "MY_JUDGE_KEY", stopToken: "endoftext"',
    'prompt: "Review the handler of /api/users and GET /v1/orders/7, which reads /etc/ssl/cert.pem"',
    "const pattern = /home/g;",
  ];
  const hidden = [
    'apiKey: "plainwords"',
    'const key: string = "9f8a7b6c5d4e3f2a1b0c"',
    'headers["api-key"] = "correct-horse", password = "battery_staple"',
    'process.env.HF_TOKEN ?? "fallback1"',
    `"${dir}/items.csv"`,
    "`Read\n/Users/Ann Lee/thesis/notes.txt`",
    String.raw`"C:\\Users\\bob\\items.csv" /* was /cluster/carol/items.csv */`,
  ];
  await publish([code([...kept, ...hidden].join("\n"))]);
  const page = read("n.html").replace(/&quot;|&#34;/g, '"');
  expect(kept.filter((line) => !page.includes(line))).toEqual([]);
  const secrets = ["plainwords", "9f8a7b6c", "correct-horse", "battery", "fallback1", dir, "Ann Lee", "\\bob", "carol"];
  expect(secrets.filter((secret) => page.includes(secret))).toEqual([]);
  expect(page).toContain("…/notes.txt");
});
