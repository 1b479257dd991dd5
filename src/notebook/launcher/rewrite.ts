import type { Node } from "@tslab/typescript-for-tslab";
import { tslabPart } from "./parts.js";

const ts = tslabPart("@tslab/typescript-for-tslab");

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
export function withKeysSpeltOut(source: string): string {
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
export function withStoppableAwaits(compiled: string): string {
  return rewritten(compiled, (node): Insertion[] =>
    ts.isAwaitExpression(node)
      ? [
          [node.expression.pos, " __tslab__.host.unlessStopped("],
          [node.end, ")"],
        ]
      : [],
  );
}
