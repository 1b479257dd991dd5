import { format } from "node:util";
import type { ConvertResult } from "tslab/dist/converter.js";
import type { ConverterSet, Executor } from "tslab/dist/executor.js";
import { requireModule } from "../../base/package.js";
import { runningTslab } from "../../base/tslab.js";
import { createCompiler } from "./compiler.js";
import { tslabPart } from "./parts.js";
import { type Execution, execute, host, stop } from "./stops.js";

/** Why a cell did not reach its end, in the form of Jupyter's `error` message. */
export interface Failure {
  ename: string;
  evalue: string;
  traceback: string[];
}

export interface Cells extends Omit<Executor, "execute"> {
  run(source: string, sentAt: number): Promise<Failure | undefined>;
}

/** Our errors name the cause and the fix, to which a stack trace adds nothing. */
const SELF_EXPLAINING = ["InputError", "IncompleteError", "ExpectationError"];

function failure(ename: string, evalue: string, text = `${ename}: ${evalue}`): Failure {
  return { ename, evalue, traceback: text.split("\n") };
}

/** Node calls a cell "evalmachine". Below its frames come the kernel's, and above the message an echo of compiled code. */
const withoutOurFrames = (trace: string) =>
  trace
    .replace(/^.*:\d+\n.*\n *\^+\n\n/, "")
    .replace(/(\n +at .*evalmachine.*)(?:\n +at (?!.*evalmachine).*?)+( \{)?$/m, "$1$2")
    .replaceAll("evalmachine.<anonymous>", "cell");

/** From what tslab would print: one thrown value, or the compiler's complaints. */
function failureFrom(printed: unknown[][]): Failure {
  const text = printed.map((parts) => format(...parts)).join("\n");
  const [thrown] = printed[0]!;
  if (!(thrown instanceof Error)) return failure("Error", text, text);
  return failure(
    thrown.name,
    thrown.message,
    SELF_EXPLAINING.includes(thrown.name) ? undefined : withoutOurFrames(text),
  );
}

function stopNotice({ kept }: Execution): Failure {
  const resume = "Run the cell again to resume: answers that are in the call log are not asked for twice.";
  return failure("Stopped", [...kept, "The cell makes no further call.", resume].join("\n"));
}

const wasCutShort = (thrown: unknown) => (thrown as NodeJS.ErrnoException)?.code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";

/** tslab's executor, with cells that can be stopped and that say how they failed. */
export function createCells(): Cells {
  const compiler = createCompiler();
  let declarations = "";
  let compiled: ConvertResult;
  let printed: unknown[][] = [];

  const converter = { ...compiler, convert: () => compiled };
  const converters: ConverterSet = { node: converter, browser: converter, close: compiler.close };
  const executor = tslabPart("./executor").createExecutor(process.cwd(), converters, {
    log: console.log,
    error: (...parts) => printed.push(parts),
  });
  const tslab = Object.assign(runningTslab()!, { host });

  /** The slow steps come before the cell starts, since tslab then loses any signal that is still to be handled. */
  async function prepare(source: string, execution: Execution): Promise<void> {
    compiled = compiler.convert(declarations, source);
    if (compiled.output?.includes('require("llm-retest")')) tslab.require("llm-retest");
    await host.catchUp();
    // Imported files are compiled only once, so tslab must get them even if the cell does not run.
    if (execution.stopped) compiled = { diagnostics: [], sideOutputs: compiled.sideOutputs, declOutput: declarations };
  }

  async function run(source: string, sentAt: number): Promise<Failure | undefined> {
    printed = [];
    // tslab keeps a cell marked `@module` or `@browser` for others to import, and does not run it.
    const { module, mode } = tslabPart("./metadata").getCodeMetadata(source);
    const isCode = !module && mode !== "browser";
    const work = async (execution: Execution) => {
      if (isCode) await prepare(source, execution);
      if ((await executor.execute(source)) && isCode) declarations = compiled.declOutput ?? "";
      if (wasCutShort(printed[0]?.[0])) {
        stop();
        forgetHalfLoadedModules();
      }
      await Promise.all(execution.drawing);
    };
    const execution = await execute(sentAt, executor.interrupt, (execution) =>
      work(execution).catch((error) => void printed.push([error])),
    );
    if (execution.stopped) return stopNotice(execution);
    return printed.length > 0 ? failureFrom(printed) : undefined;
  }

  return { ...executor, run };
}

/** A stop in the middle of a `require` would leave the module in the cache, without its exports. */
function forgetHalfLoadedModules(): void {
  for (const [file, module] of Object.entries(requireModule.cache))
    if (!module?.loaded) delete requireModule.cache[file];
}
