import { createRequire } from "node:module";

const ts = createRequire(import.meta.resolve("tslab"))("@tslab/typescript-for-tslab");
const { factory } = ts;

/** Takes any text, as `string` does, but leaves the literals beside it to be offered as completions. */
const anyText = () =>
  factory.createIntersectionTypeNode([
    factory.createKeywordTypeNode(ts.SyntaxKind.StringKeyword),
    factory.createTypeLiteralNode([]),
  ]);

const isText = (node) => ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal);

/**
 * Option types that also take options held in a variable. There, `stop: "early"` has become a `string`, or with
 * `as const` every list has become readonly. The schemas still refuse a wrong value, before any call.
 */
export function welcoming(declarations) {
  const transformer = (context) =>
    function visit(node) {
      // What a user's function is handed stays as it is.
      if (ts.isFunctionTypeNode(node) || ts.isTypeOperatorNode(node)) return node;
      const visited = ts.visitEachChild(node, visit, context);
      if (ts.isUnionTypeNode(node) && node.types.some(isText))
        return factory.createUnionTypeNode([...visited.types, anyText()]);
      if (ts.isArrayTypeNode(node)) return factory.createTypeOperatorNode(ts.SyntaxKind.ReadonlyKeyword, visited);
      return visited;
    };
  const source = ts.createSourceFile("options.d.ts", declarations, ts.ScriptTarget.Latest);
  return ts.createPrinter().printFile(ts.transform(source, [transformer]).transformed[0]);
}
