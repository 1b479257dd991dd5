import {
  closeSync,
  cpSync,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import { obtain } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { writeText } from "../base/files.js";
import { PACKAGE_ROOT, VERSION } from "../base/package.js";
import { type Dependency, TRACE_VARIABLE } from "../base/trace.js";
import { holdsKey } from "../models/secrets.js";
import { parseLine, scanLines } from "../sampling/scan.js";
import { writeProject } from "./project.js";

interface LogUse {
  ids: Set<string>;
  lines: Set<string>;
}

/** Writes a folder that rebuilds `entry`, a study or notebook. What goes in is learnt by tracing `replay`. */
export async function exportFolder(entry: string, out: string, replay: () => Promise<void>): Promise<void> {
  if (existsSync(out) && readdirSync(out).length > 0) throw new InputError(`${out} is not empty. Name a new folder.`);
  const files = new Set([resolve(entry)]);
  const logs = new Map<string, LogUse>();
  for (const dependency of await traced(replay)) {
    if ("file" in dependency) {
      if (!resolve(dependency.file).startsWith(join(PACKAGE_ROOT, "tasks") + sep)) files.add(resolve(dependency.file));
      continue;
    }
    const use = obtain(logs, dependency.log, () => ({ ids: new Set<string>(), lines: new Set<string>() }));
    for (const id of dependency.ids ?? []) use.ids.add(id);
    for (const line of dependency.lines ?? []) use.lines.add(line);
  }

  const paths = [...files, ...logs.keys()];
  checkShareable(entry, paths);
  let root = dirname(resolve(entry));
  while (!paths.every((path) => path.startsWith(root.endsWith(sep) ? root : root + sep))) root = dirname(root);
  const copyOf = (path: string) => join(out, relative(root, path));

  for (const file of files) cpSync(file, copyOf(file));
  for (const [log, use] of logs) writeText(copyOf(log), usedLines(log, use));
  const name = relative(root, resolve(entry)).replaceAll(sep, "/");
  const start = `llm-retest report ${JSON.stringify(name)} --out report.html`;
  const notebook = name.endsWith(".ipynb");
  writeProject(out, notebook ? { start: `${start} --execute`, lab: "llm-retest lab" } : { start });
  writeText(
    join(out, "README.md"),
    `# ${name}\n\nThis folder has the inputs, the recorded calls that they used, and llm-retest ${VERSION}. ` +
      `To rebuild report.html with no key and no call${notebook ? " (Python is needed, for Jupyter)" : ""}:\n\n    npm install\n    npm start\n`,
  );
}

async function traced(replay: () => Promise<void>): Promise<Dependency[]> {
  const dir = mkdtempSync(join(tmpdir(), "llm-retest-"));
  const file = join(dir, "trace.jsonl");
  writeFileSync(file, "");
  process.env[TRACE_VARIABLE] = file;
  try {
    await replay();
    return readFileSync(file, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  } finally {
    delete process.env[TRACE_VARIABLE];
    rmSync(dir, { recursive: true });
  }
}

/** The entry is copied as it is, so it must hold nothing that works only here, or should stay here. */
function checkShareable(entry: string, paths: string[]): void {
  const text = readFileSync(entry, "utf8");
  const absolute = paths.find((path) => text.includes(path));
  if (absolute)
    throw new InputError(
      `${entry} names ${absolute} by its full path, which a colleague will not have. Make it relative.`,
    );
  if (holdsKey(text)) {
    throw new InputError(`${entry} holds a key or a URL with credentials. Move it to an environment variable.`);
  }
}

function usedLines(log: string, { ids, lines }: LogUse): string {
  const kept = new Map<string, string>();
  const visit = (text: string) => {
    for (const line of parseLine(text, log)) {
      if (line && ids.has(line.id) && line.type !== "run" && line.type !== "items")
        kept.set(`${line.type} ${line.id}`, `${JSON.stringify(line)}\n`);
    }
  };
  if (existsSync(log)) {
    const fd = openSync(log, "r");
    visit(scanLines(fd, 0, visit).tail);
    closeSync(fd);
  }
  return [...lines, ...kept.values()].join("");
}
