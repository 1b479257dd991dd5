import type { Node } from "@tslab/typescript-for-tslab";
import type { Converter, ConvertResult } from "tslab/dist/converter.js";
import { tslabPart } from "./parts.js";

const ts = tslabPart("@tslab/typescript-for-tslab");

const MODULE_NOT_FOUND = 2307;

type Insertion = [position: number, text: string];

function rewritten(code: string, insertionsAt: (node: Node) => Insertion[]): string {
  const insertions: Insertion[] = [];
  const visit = (node: Node) => {
    insertions.push(...insertionsAt(node));
    node.forEachChild(visit);
  };
  // In a module, `await` is a keyword at the top level too.
  visit(ts.createSourceFile("cell.ts", `${code}\nexport {}`, ts.ScriptTarget.Latest, true));
  insertions.sort(([a], [b]) => b - a);
  return insertions.reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), code);
}

/**
 * tslab finds what belongs to earlier cells by the names in the source. It misses the variable in `{ prompt }`, and
 * takes the key in `const { name: title } = earlier` for one. Spelt out, both are plain to it.
 */
function withKeysSpeltOut(source: string): string {
  return rewritten(source, (node): Insertion[] => {
    if (ts.isShorthandPropertyAssignment(node)) return [[node.getStart(), `${node.name.text}: `]];
    const key = ts.isBindingElement(node) ? node.propertyName : undefined;
    return key && ts.isIdentifier(key)
      ? [
          [key.getStart(), '"'],
          [key.end, '"'],
        ]
      : [];
  });
}

/** Nothing can end asynchronous code from outside. So every `await` asks whether its cell may go on. */
function withStoppableAwaits(compiled: string): string {
  return rewritten(compiled, (node): Insertion[] =>
    ts.isAwaitExpression(node)
      ? [
          [node.expression.pos, " __tslab__.host.unlessStopped("],
          [node.end, ")"],
        ]
      : [],
  );
}

/** tslab's compiler fails for good once it sees a package being installed. So it watches source files only. */
function stopWatchingPackages(): void {
  const { watchFile } = ts.sys;
  const unwatched = { close() {} };
  ts.sys.watchDirectory = () => unwatched;
  ts.sys.watchFile = (path, ...rest) => (path.endsWith("package.json") ? unwatched : watchFile!(path, ...rest));
}

/** tslab's compiler, with the changes above. */
export function createCompiler(): Converter {
  stopWatchingPackages();
  const { createConverter } = tslabPart("./converter");
  const modules = new Map<string, Parameters<Converter["addModule"]>>();
  let compiler = createConverter();

  /** A compiler never looks again for a package that it did not find, and the user is about to install it. */
  function startAfresh(): void {
    compiler.close();
    compiler = createConverter();
    for (const module of modules.values()) compiler.addModule(...module);
  }

  function convert(declarations: string, source: string): ConvertResult {
    const result = compiler.convert(declarations, withKeysSpeltOut(source));
    if (result.diagnostics.length > 0) {
      // Complaints must point into the source as it was written.
      const { diagnostics } = compiler.convert(declarations, source);
      if (diagnostics.some(({ code }) => code === MODULE_NOT_FOUND)) startAfresh();
      return { diagnostics: diagnostics.length > 0 ? diagnostics : result.diagnostics };
    }
    // Up to its first `await`, tslab runs a cell under a watchdog that would cut it off even in the midst of a write to
    // the log. A cell that awaits is stopped at an `await` instead.
    const output = `${result.hasToplevelAwait ? "await 0; " : ""}${result.output ?? ""}`;
    return {
      ...result,
      output: withStoppableAwaits(output),
      sideOutputs: result.sideOutputs?.map(({ path, data }) => ({ path, data: withStoppableAwaits(data) })),
    };
  }

  return {
    convert,
    inspect: (...query) => compiler.inspect(...query),
    complete: (...query) => compiler.complete(...query),
    close: () => compiler.close(),
    addModule(...module) {
      modules.set(module[0], module);
      return compiler.addModule(...module);
    },
  };
}
