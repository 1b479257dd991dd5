// What a researcher would write without a tool: the SDK, a pool, and JSON Lines.
import { createWriteStream, readFileSync } from "node:fs";
import OpenAI from "openai";

const [baseURL, itemsFile, runs, concurrency] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey: "none" });
const jobs = JSON.parse(readFileSync(itemsFile, "utf8"))
  .flatMap((item) => Array(Number(runs)).fill(item))
  .values();
const out = createWriteStream("bare.jsonl");

async function worker() {
  for (const { id, text } of jobs) {
    const { choices, usage } = await client.chat.completions.create({
      model: "bench",
      messages: [{ role: "user", content: text }],
    });
    out.write(`${JSON.stringify({ id, text: choices[0].message.content, usage })}\n`);
  }
}
await Promise.all(Array.from({ length: Number(concurrency) }, worker));
out.end();
