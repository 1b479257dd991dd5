import { readdirSync, readFileSync } from "node:fs";
import { posix, win32 } from "node:path";
import * as XLSX from "@e965/xlsx";
import { beforeEach, expect, test } from "vitest";
import { commonFolder, exportFolder } from "../../src/study/export.js";
import { copyUsedColumns } from "../../src/study/table-excerpt.js";
import { CLI, cli, exec, folder, read, write } from "../support/folder.js";
import { completion, serve } from "../support/server.js";

beforeEach(() => void folder());

const score = { kind: "score", scale: [1, 5] };

function workbook(sheets) {
  const book = XLSX.utils.book_new();
  for (const [name, grid] of Object.entries(sheets))
    XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet(grid), name);
  return XLSX.write(book, { type: "buffer", bookType: "xlsx" });
}

test("an export holds no unused column and no unused text from the log, and rebuilds the same page", async () => {
  const message = { reasoning: "PRIVATE reasoning" };
  const { model } = await serve(() => completion("<think>PRIVATE thought</think>4", { message, note: "PRIVATE" }));
  const asked = { ...score, model, prompt: "{{text}}", runs: 2 };
  write(
    "a.csv",
    'PRIVATE title\n\nID;Text;Email;Topic\n1;"one, ""two""\nthree";PRIVATE@example.org;x\n2; b;PRIVATE;y\n',
  );
  write("b.jsonl", '{"user":{"name":"Ann","email":"PRIVATE"},"gold":3,"notes":"PRIVATE"}\n');
  write("c.yaml", "- { text: 007, email: PRIVATE }\n- { text: 1.50, email: PRIVATE }\n");
  write(
    "d.xlsx",
    workbook({
      items: [
        ["text", "email"],
        ["q", "PRIVATE"],
      ],
      other: [["PRIVATE"]],
    }),
  );
  write("e.csv", "item,text,email\na,3,PRIVATE\na,4,PRIVATE\n");
  write("study.yaml", {
    experiments: [
      { ...asked, items: "a.csv" },
      { ...asked, items: "a.csv", by: "topic" },
      { ...asked, items: "b.jsonl", prompt: "{{user.name}}" },
      { ...asked, items: "c.yaml" },
      { ...asked, items: "d.xlsx" },
      { ...score, answers: "e.csv" },
    ],
  });
  expect((await cli(["run", "study.yaml"])).status).toBe(0);
  expect(await cli(["export", "study.yaml", "--out", "out"])).toMatchObject({ status: 0, stderr: "" });

  const texts = ["a.csv", "b.jsonl", "c.yaml", "e.csv", "calls.jsonl"].map((name) => read(`out/${name}`));
  const sheets = JSON.stringify(XLSX.read(readFileSync("out/d.xlsx")).Sheets);
  expect([...texts, sheets].filter((text) => text.includes("PRIVATE"))).toEqual([]);
  await cli(["report", "study.yaml"], { cwd: "out" });
  expect(read("out/study.html") === read("study.html")).toBe(true);
});

test("a column that a notebook's code names stays, since its functions are given whole items", () => {
  write("items.csv", "text,Unit Test,email\nq,t,e\n");
  copyUsedColumns("items.csv", "copy.csv", new Map([[undefined, ["text"]]]), "check: (answer, item) => item.unit_test");
  expect(read("copy.csv")).toBe("text,unit_test\nq,t\n");
});

test("a row that holds nothing but unused columns keeps its place", () => {
  write("items.csv", "text,email\nq,a\n,b\nr,c\n");
  copyUsedColumns("items.csv", "copy.csv", new Map([[undefined, ["text"]]]), "");
  expect(read("copy.csv")).toBe("text,row_in_original\nq,1\n,2\nr,3\n");
});

test("an export that runs out of room leaves nothing behind", async () => {
  write("study.yaml", { experiments: [{ ...score, answers: [{ text: "3" }] }] });
  const command = [process.execPath, CLI, "export", "study.yaml", "--out", "out"];
  const { status, stderr } = await exec("bash", ["-c", 'ulimit -f 8; exec "$@"', "-", ...command]);
  expect([status, stderr, readdirSync(".")]).toEqual([2, expect.stringMatching(/cannot write/), ["study.yaml"]]);
});

test("a name that a shell would expand is refused", async () => {
  write("$HOME.yaml", "");
  await expect(exportFolder("$HOME.yaml", "out", async () => {})).rejects.toThrow(/a shell would misread/);
});

test("the folder that is exported holds every file, and Windows paths on two drives are refused", () => {
  expect(commonFolder(["/a/b/study.yaml", "/a/bc/items.csv", "/a/..x/y"], posix)).toBe("/a");
  expect(commonFolder(["/a/study.yaml", "/b/items.csv"], posix)).toBe("/");
  expect(commonFolder(["C:\\Work\\s\\study.yaml", "c:\\work\\items.csv"], win32)).toBe("C:\\Work");
  for (const other of ["D:\\items.csv", "\\\\server\\share\\items.csv"])
    expect(() => commonFolder(["C:\\Work\\study.yaml", other], win32)).toThrow(/different drives/);
});

test("thinking does not leave with its token probabilities", async () => {
  const tokens = ["<think>", "PRIVATE", "</think>", "4"];
  const logprobs = {
    content: tokens.map((token) => ({ token, logprob: -0.1, top_logprobs: [{ token, logprob: -0.1 }] })),
  };
  const { model } = await serve(() => {
    const reply = completion(tokens.join(""));
    return { ...reply, choices: [{ ...reply.choices[0], logprobs }] };
  });
  write("study.yaml", { experiments: [{ ...score, model, prompt: "p", runs: 4, probabilities: true }] });
  await cli(["run", "study.yaml"]);
  await cli(["export", "study.yaml", "--out", "out"]);

  expect(read("calls.jsonl")).toContain('"token":"PRIVATE"');
  expect(read("out/calls.jsonl")).not.toContain("PRIVATE");
  await cli(["report", "study.yaml"], { cwd: "out" });
  expect(read("out/study.html") === read("study.html")).toBe(true);
});
