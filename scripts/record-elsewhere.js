// Records data/helpful-votes.csv with the SDK alone, as another tool would, for the notebook on such answers.
import { readFileSync, writeFileSync } from "node:fs";
import OpenAI from "openai";
import Papa from "papaparse";

const RUNS = 5;
const client = new OpenAI({ baseURL: "http://127.0.0.1:8080/v1", apiKey: "none", organization: null, project: null });
const model = "smollm3-3b-q8_0";
const comments = Papa.parse(readFileSync("data/code-review/comments.csv", "utf8").trim(), { header: true }).data;

const rows = [];
for (const { id, kind, comment } of comments) {
  const messages = [
    { role: "system", content: "You read code review comments. You answer with yes or no and nothing else." },
    { role: "user", content: `Does this code review comment describe a specific bug?\n\nComment: "${comment}"` },
  ];
  for (let run = 0; run < RUNS; run++) {
    const { choices } = await client.chat.completions.create({ model, messages, temperature: 0.7, max_tokens: 20 });
    rows.push({ comment: id, model, expected: kind === "bug" ? "yes" : "no", reply: choices[0].message.content });
  }
}
writeFileSync("data/helpful-votes.csv", `${Papa.unparse(rows, { newline: "\n" })}\n`);
