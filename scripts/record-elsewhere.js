// Records data/helpful-votes.csv with the SDK alone, as another tool would, for the notebook on such answers.
import { readFileSync, writeFileSync } from "node:fs";
import OpenAI from "openai";
import Papa from "papaparse";

const client = new OpenAI({ baseURL: "http://127.0.0.1:11434/v1", apiKey: "none", organization: null, project: null });
const comments = Papa.parse(readFileSync("data/code-review/comments.csv", "utf8").trim(), { header: true }).data;

const rows = [];
for (const model of ["smollm2:360m-instruct-q8_0", "smollm2:1.7b-instruct-q8_0"]) {
  for (const { id, comment, gold } of comments) {
    const content = `Code review comment: "${comment}"\n\nDoes the comment name a specific problem? Reply with yes or no only.`;
    for (let run = 0; run < 10; run++) {
      const { choices } = await client.chat.completions.create({
        model,
        messages: [{ role: "user", content }],
        temperature: 0.7,
      });
      rows.push({ comment: id, model, expected: gold >= 60 ? "yes" : "no", reply: choices[0].message.content });
    }
  }
}
writeFileSync("data/helpful-votes.csv", `${Papa.unparse(rows, { newline: "\n" })}\n`);
