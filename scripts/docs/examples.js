import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { EXAMPLE, examplesOf, ROOT, textOf } from "./pages.js";
import { standIn } from "./stand-in.js";

/** A page that says this runs in a copy of that folder, with its recorded calls. */
const RECORDED = /examples run in\s\[?`([^`]+)`/;
/** Any other has these files, and no log. */
const LOOSE_FILES = "data/code-review";
/** The chart that `save` writes for the result in that variable. */
const CHART = /\]\(((?:docs\/)?images\/(\w+)\/([\w-]+\.svg))\)/g;
const END_OF_BLOCK = "\x1e";

/**
 * Runs a page's examples. Returns what the page and its charts should be, by path. A model that is named without an
 * address is a scripted one on this machine.
 */
export async function refreshed(page) {
  const text = textOf(page);
  const stage = await realpath(await mkdtemp(join(tmpdir(), "llm-retest-docs-")));
  const server = await standIn();
  try {
    const cwd = await furnish(stage, text.match(RECORDED)?.[1]);
    const node = async (...args) => {
      const env = { PATH: process.env.PATH, LLM_BASE_URL: server.url };
      const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd, env });
      if (stderr) throw new Error(`${page}: an example complained:\n${stderr}`);
      return stdout.replaceAll(`${cwd}/`, "");
    };
    const charts = Array.from(text.matchAll(CHART), ([, link, variable, name]) => ({ link, variable, name }));
    const examples = examplesOf(page);
    const outputs = await outputsOf(examples, charts, node, cwd);

    const rewritten = [];
    for (const example of examples) {
      const { language, file, code, output } = example;
      const quoted = file ? await readFile(join(cwd, file), "utf8") : code;
      const shown = output === undefined ? "" : `\n${fenced("text", outputs.get(example) ?? output)}`;
      rewritten.push(fenced(file ? `${language} ${file}` : language, quoted) + shown);
    }
    const files = new Map([[page, text.replace(EXAMPLE, () => rewritten.shift())]]);
    for (const { link, variable, name } of charts)
      files.set(join(dirname(page), link), await readFile(join(cwd, "saved", variable, name), "utf8"));
    return files;
  } finally {
    server.close();
    await rm(stage, { recursive: true });
  }
}

const fenced = (info, text) => `\`\`\`${info}\n${text.replace(/ +$/gm, "").trimEnd()}\n\`\`\`\n`;

/** Returns the folder to work in. */
async function furnish(stage, recorded) {
  for (const name of ["data", "starter", "notebooks"])
    await cp(join(ROOT, name), join(stage, name), { recursive: true });
  await mkdir(join(stage, "node_modules"));
  await symlink(ROOT, join(stage, "node_modules/llm-retest"));
  if (!recorded) await rm(join(stage, LOOSE_FILES, "calls.jsonl"));
  return join(stage, recorded ?? LOOSE_FILES);
}

/** The TypeScript runs as one program. Of the commands, those run whose output is shown. */
async function outputsOf(examples, charts, node, cwd) {
  const outputs = new Map();
  for (const example of examples.filter(({ language, output }) => language === "sh" && output !== undefined)) {
    const commands = Array.from(example.code.matchAll(/^npx llm-retest ([^#\n]*)/gm), ([, line]) => line.trim());
    for (const command of commands)
      outputs.set(
        example,
        (outputs.get(example) ?? "") + (await node(join(ROOT, "dist/cli.js"), ...command.split(" "))),
      );
  }

  const blocks = examples.filter(({ language }) => language === "ts");
  if (blocks.length === 0) return outputs;
  const program = [
    ...blocks.map(({ code }) => `${code}\nprocess.stdout.write(${JSON.stringify(END_OF_BLOCK)});`),
    ...new Set(
      charts.map(({ variable }) => `await (await import("llm-retest")).save(${variable}, "saved/${variable}");`),
    ),
  ];
  await writeFile(join(cwd, "examples.mjs"), program.join("\n"));
  const printed = (await node("examples.mjs")).split(END_OF_BLOCK);
  for (const [i, block] of blocks.entries()) outputs.set(block, printed[i]);
  return outputs;
}
