import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import path, { basename, dirname, join, relative, resolve, sep } from "node:path";
import { obtain } from "../base/collections.js";
import { InputError, messageOf } from "../base/errors.js";
import { writeText } from "../base/files.js";
import { PACKAGE_ROOT, VERSION } from "../base/package.js";
import { dependenciesOf } from "../base/trace.js";
import { holdsKey } from "../models/secrets.js";
import { copyUsedLines, type LogUse } from "./log-excerpt.js";
import { writeProject } from "./project.js";
import { copyUsedColumns, type TableUse } from "./table-excerpt.js";

/** Writes a folder that rebuilds `entry`, a study or notebook. What goes in is learnt by tracing `replay`. */
export async function exportFolder(entry: string, out: string, replay: () => Promise<void>): Promise<void> {
  if (existsSync(out) && readdirSync(out).length > 0) throw new InputError(`${out} is not empty. Name a new folder.`);
  const { files, logs } = await usedBy(replay);
  files.set(resolve(entry), undefined);
  const paths = [...files.keys(), ...logs.keys()];
  const text = readFileSync(entry, "utf8");
  checkShareable(entry, text, paths);
  const root = commonFolder(paths);
  const name = relative(root, resolve(entry)).replaceAll(sep, "/");
  // It goes into a script, where no quoting holds for both sh and cmd.exe.
  if (/["$`%\\\p{Cc}]|^-/u.test(name))
    throw new InputError(`a shell would misread the name ${JSON.stringify(name)}. Rename the file.`);
  const notebook = name.endsWith(".ipynb");

  writeWhole(resolve(out), (dir) => {
    const copyOf = (file: string) => join(dir, relative(root, file));
    for (const file of paths) mkdirSync(dirname(copyOf(file)), { recursive: true });
    for (const [file, use] of files)
      if (use) copyUsedColumns(file, copyOf(file), use, notebook ? codeIn(text) : "");
      else cpSync(file, copyOf(file), { dereference: true });
    for (const [log, use] of logs) copyUsedLines(log, copyOf(log), use);
    const start = `llm-retest report ${JSON.stringify(name)} --out report.html`;
    writeProject(dir, notebook ? { start: `${start} --execute`, lab: "llm-retest lab" } : { start });
    writeText(
      join(dir, "README.md"),
      `# ${name}\n\nThis folder has the inputs, the recorded calls that they used, and llm-retest ${VERSION}. ` +
        `To rebuild report.html with no key and no call${notebook ? " (Python is needed, for Jupyter)" : ""}:\n\n    npm install\n    npm start\n`,
    );
  });
}

async function usedBy(replay: () => Promise<void>) {
  const files = new Map<string, TableUse | undefined>();
  const logs = new Map<string, LogUse>();
  for await (const dependency of dependenciesOf(replay)) {
    if ("log" in dependency) {
      const use = obtain(logs, dependency.log, () => ({ ids: new Set<string>(), lines: new Set<string>() }));
      for (const id of dependency.ids ?? []) use.ids.add(id);
      if (dependency.line) use.lines.add(dependency.line);
      continue;
    }
    const { columns, sheet } = dependency;
    const file = resolve(dependency.file);
    if (file.startsWith(join(PACKAGE_ROOT, "tasks") + sep)) continue;
    const use: TableUse | undefined = files.get(file) ?? (columns && new Map());
    if (columns) use!.set(sheet, [...new Set([...(use!.get(sheet) ?? []), ...columns])]);
    files.set(file, use);
  }
  return { files, logs };
}

/** The innermost folder that holds all these files. `paths` is Node's module for the platform's paths. */
export function commonFolder(files: readonly string[], paths = path): string {
  const isOutside = (folder: string, file: string) => {
    const route = paths.relative(folder, file);
    return route.split(paths.sep)[0] === ".." || paths.isAbsolute(route);
  };
  let folder = paths.dirname(files[0]!);
  for (const file of files) {
    while (isOutside(folder, file)) {
      if (folder === paths.dirname(folder))
        throw new InputError(
          `${files[0]} and ${file} are on different drives. Move them to one, and use relative paths.`,
        );
      folder = paths.dirname(folder);
    }
  }
  return folder;
}

/** Fills a folder beside `out` and then moves it there, so that a failure leaves no half of one. */
function writeWhole(out: string, fill: (dir: string) => void): void {
  let staging: string | undefined;
  try {
    // An empty folder that is there already may be someone's working folder, or the only one that can be written.
    const isThere = existsSync(out);
    mkdirSync(dirname(out), { recursive: true });
    staging = mkdtempSync(join(isThere ? out : dirname(out), `.${basename(out)}-`));
    const dir = join(staging, "export");
    fill(dir);
    if (isThere) for (const name of readdirSync(dir)) renameSync(join(dir, name), join(out, name));
    else renameSync(dir, out);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`cannot write ${out}: ${messageOf(error)}`);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
  }
}

/** The entry is copied as it is, so it must hold nothing that works only here, or should stay here. */
function checkShareable(entry: string, text: string, paths: string[]): void {
  // On Windows a path may be written with either slash, and JSON and code each double a backslash.
  const plain = (written: string) => written.replace(/\\+/g, "/");
  const written = plain(text);
  const absolute = paths.find((file) => written.includes(plain(file)));
  if (absolute)
    throw new InputError(
      `${entry} names ${absolute} by its full path, which a colleague will not have. Make it relative.`,
    );
  if (holdsKey(text))
    throw new InputError(`${entry} holds a key or a URL with credentials. Move it to an environment variable.`);
}

function codeIn(notebook: string): string {
  const { cells } = JSON.parse(notebook) as { cells: { cell_type: string; source: string | string[] }[] };
  return cells.flatMap(({ cell_type, source }) => (cell_type === "code" ? [source].flat().join("") : [])).join("\n");
}
