import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, extname, join, relative, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { clip, printable } from "../base/text.js";
import { readNotebook } from "../notebook/ipynb.js";
import { executeNotebook, runJupyter, setUpJupyter } from "../notebook/jupyter.js";
import { fromFile } from "../plan/prompt.js";
import { literal } from "../plan/template.js";
import type { Row } from "../report/types.js";
import { kindNamed } from "../run/kinds.js";
import { backingOf } from "../run/result.js";
import { prepare } from "../run/run.js";
import { forgetLogs } from "../sampling/log.js";
import { exportFolder } from "../study/export.js";
import { initProject } from "../study/project.js";
import { checkOut, publish } from "../study/publish.js";
import { writeIndex } from "../study/site.js";
import { runStudy, type StudyOverrides } from "../study/study.js";
import { checkSweeps, holdsResults, sweepComparison } from "../study/sweeps.js";
import { verify as verifyPage } from "../study/verify.js";
import { type AnswersFlags, holdsAnswers, reportAnswers } from "./answers.js";
import { cliProgress, deliver, EXIT, type Outputs, printResult, speaker } from "./outcome.js";

// Each command returns its exit status.

const say = (text: string) => console.log(printable(text));
const pageFor = (file: string) => `${file.slice(0, file.length - extname(file).length)}.html`;
const isNotebook = (file: string) => extname(file) === ".ipynb";

/** Runs `use` on a notebook's executed copy, which leaves the original as it is. */
async function withExecuted<T>(file: string, use: (copy: string) => T): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "llm-retest-"));
  try {
    const copy = join(dir, basename(file));
    await executeNotebook(file, copy);
    return use(copy);
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/** Where the results for `file` go, which is never over it. */
function outputsFor(file: string, flags: Outputs): Outputs {
  const { json, out = pageFor(file) } = flags;
  checkOut(out);
  if (resolve(out) === resolve(file))
    throw new InputError(`the report would replace ${file}. Name another with --out.`);
  if (json && json !== "-" && (!/\.json$/i.test(json) || resolve(json) === resolve(file)))
    throw new InputError("--json must name a .json file of its own, or - for standard output.");
  return { ...flags, out };
}

export async function run(study: string, flags: StudyOverrides & Outputs): Promise<number> {
  const outputs = outputsFor(study, flags);
  const done = await runStudy(study, flags, {
    progress: cliProgress(),
    onResult: (result) => printResult(result, outputs),
  });
  forgetLogs();
  return deliver(done, outputs);
}

export async function report(
  files: [string, ...string[]],
  flags: StudyOverrides & Outputs & AnswersFlags & { execute?: boolean },
): Promise<number> {
  const [file] = files;
  if (holdsAnswers(file, flags)) {
    if (files.length > 1) throw new InputError("give one file of answers at a time.");
    return reportAnswers(file, flags, outputsFor(file, flags));
  }
  const sweeps = files.length > 1 || (extname(file) === ".json" && holdsResults(file));
  if (!sweeps && !isNotebook(file)) return run(file, { ...flags, offline: true });

  const { title, materials } = sweeps
    ? { title: "Load sweeps", materials: sweepComparison(files) }
    : flags.execute
      ? await withExecuted(file, readNotebook)
      : readNotebook(file);
  say(`Report: ${await publish(materials, { title, out: flags.out ?? pageFor(file), omitText: flags.omitText })}`);
  return EXIT.done;
}

export async function verify(page: string): Promise<number> {
  const { verdict, differences, notes } = await verifyPage(page);
  const headline = {
    verified: "Verified: the page shows what its samples give.",
    edited: "Edited: the page is not what its samples give.",
    "method changed": "Not verified: this version of llm-retest gets other figures from the same samples.",
  };
  say([headline[verdict], ...differences.map((difference) => `  - ${difference}`), ...notes].join("\n"));
  return verdict === "verified" ? EXIT.done : EXIT.failed;
}

interface ProbeFlags extends Outputs, Omit<StudyOverrides, "model"> {
  model?: string[];
  runs?: number;
  temperature: number | false;
  seed?: number;
  maxTokens?: number;
  concurrency?: number;
  schema?: string;
}

export async function probe(prompt: string, flags: ProbeFlags): Promise<number> {
  const {
    model: names = [],
    baseUrl: baseURL,
    apiKeyEnv,
    temperature,
    seed,
    maxTokens,
    runs,
    concurrency,
    schema,
    log,
    take,
    offline,
    dryRun,
  } = flags;
  if (flags.out) checkOut(flags.out);
  const models = names.flatMap((name) => name.split(",")).map((name) => ({ name: name.trim(), baseURL, apiKeyEnv }));
  const options = {
    prompt: [{ role: "user", content: literal(fromFile(prompt, process.cwd())) }],
    params: { temperature: temperature === false ? undefined : temperature, seed, max_tokens: maxTokens },
    model: models[0] ?? { baseURL, apiKeyEnv },
    conditions: models.length > 1 ? Object.fromEntries(models.map((model) => [model.name, { model }])) : undefined,
    ...{ runs, concurrency, schema, log, take, offline, dryRun },
  };
  const result = await prepare(kindNamed("repeat")!, options, {
    dir: process.cwd(),
    progress: cliProgress(),
    now: true,
  })();
  printResult(result, flags);
  const variants = (result.tables as Record<string, Row[]>).variants!.filter(({ diff }) => diff);
  for (const { condition, samples, diff } of variants.slice(0, 10)) {
    speaker(flags)(printable(`  ${samples}×${models.length > 1 ? ` ${condition}` : ""}  ${clip(String(diff), 200)}`));
  }
  return deliver({ title: "Repeat probe", results: [result] }, flags);
}

export function init(dir: string): number {
  const steps = [
    relative(".", dir) && `cd ${dir}`,
    ...(initProject(dir) ? ["npm install", "npm run lab"] : ["npx llm-retest lab"]),
  ];
  say(
    `Made a starter project. Next:\n\n${steps
      .filter(Boolean)
      .map((step) => `  ${step}\n`)
      .join("")}\nThen open notebook.ipynb. It runs from recorded calls, with no key.`,
  );
  return EXIT.done;
}

export function lab(args: string[], { register }: { register?: boolean }): Promise<number> {
  const jupyter = setUpJupyter();
  return runJupyter(
    jupyter,
    register
      ? ["kernelspec", "install", "--user", jupyter.kernel]
      : ["lab", ...(process.getuid?.() === 0 ? ["--allow-root"] : []), ...args],
  );
}

export async function exportCommand(file: string, { out }: { out: string }): Promise<number> {
  await exportFolder(file, out, async () => {
    if (isNotebook(file)) return withExecuted(file, () => {});
    for (const { stop, notices, evidence } of (await runStudy(file, { offline: true })).results.map(backingOf)) {
      if (stop) throw new InputError(`${file} cannot be rebuilt from its log. ${stop.message}`);
      for (const notice of notices) console.error(printable(`${evidence.name}: ${notice}`));
    }
  });
  say(`Exported to ${resolve(out)}. There, \`npm install && npm start\` rebuilds the report.`);
  return EXIT.done;
}

export function check(files: string[], { strict }: { strict?: boolean }): number {
  const problems = files.flatMap((file) => {
    const found = checkSweeps(file);
    say(
      found.length === 0
        ? `${file}: ok`
        : found.map((problem) => `${strict ? "error" : "warning"}: ${file}: ${problem}`).join("\n"),
    );
    return found;
  });
  return strict && problems.length > 0 ? EXIT.failed : EXIT.done;
}

export async function index(dir: string, { title }: { title: string }): Promise<number> {
  say(`Index: ${await writeIndex(dir, title)}`);
  return EXIT.done;
}
