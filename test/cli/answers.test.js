import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, folder } from "../support/folder.js";

async function report(...args) {
  const outcome = await cli(["report", ...args, "--json", "-"]);
  return { ...outcome, result: outcome.stdout && JSON.parse(outcome.stdout).experiments[0] };
}

test("report takes a file of answers with no study, and an error's --columns can be pasted", async () => {
  folder({ "wide.csv": "item,text,run1,run2\na,Is 3 good?,Score: 4,5\n" });
  const refused = await report("wide.csv", "--scale", "1,5");
  expect(refused.status).toBe(2);
  const [, columns] = /--columns '(.*)'/.exec(refused.stderr);
  const { status, result } = await report("wide.csv", "--scale", "1,5", "--columns", columns);
  expect(status).toBe(0);
  expect(result.tables.samples.map(({ value }) => value)).toEqual([4, 5]);
  expect(existsSync("wide.html")).toBe(true);
  expect((await cli(["report", "wide.html", "--scale", "1,5"])).stderr).toMatch(/would replace wide.html/);
});

test("with no scale or labels, short answers are labels and prose is compared whole", async () => {
  const prose = "The river rose overnight.\nThe village moved uphill, and nobody was hurt. ".repeat(4);
  folder({ "short.json": ["yes", "Yes.", "no"], "long.json": [prose, `${prose}So it goes.`] });
  const [short, long] = await Promise.all([report("short.json"), report("long.json")]);
  expect([short.result.kind, long.result.kind]).toEqual(["votes", "repeat"]);
  expect(short.stderr).toContain("add --scale 1,5 or --labels a,b");
});
