import type { ErrorCode, Node } from "yaml";
import { InputError, messageOf, type OptionPath } from "../base/errors.js";
import { readText } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import { requireModule } from "../base/package.js";
import { checkNesting } from "./validate.js";

export interface YamlFile {
  data: unknown;
  /** The keys of the map at `path`, in the order written. */
  keysAt(path: OptionPath): string[] | undefined;
  /** `error`, reworded to name this file and the line of the option at fault, looked up under each of `bases`. */
  locate(error: unknown, ...bases: OptionPath[]): unknown;
}

/** Under these keys a scalar is a name or content, so `007` and `1.10` keep their spelling. */
const TEXT_KEYS = new Set(["items", "answers", "labels", "id", "name", "take", "version", "label", "command"]);

/** Under these it is sent or checked as it is, whatever the keys further in are called. */
const DATA_KEYS = new Set(["params", "schema"]);

/** Whether a scalar under these keys is text. The keys of `conditions` are the user's own names, and say nothing. */
function isText(keys: string[]): boolean {
  const known = keys.find((key, i) => keys[i - 1] !== "conditions" && (TEXT_KEYS.has(key) || DATA_KEYS.has(key)));
  return known !== undefined && TEXT_KEYS.has(known);
}

const FIXES: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Text that holds ": " needs quotes around it.',
  BAD_DQ_ESCAPE: "Double the backslash, or use single quotes.",
};

/** An escape that is far likelier to be a pattern's `\b`, or the start of LaTeX's `\frac`, than a control character. */
const slipIn = (source: string) => /\\(?:b|[aefv](?=[a-z]))/.exec(source.replaceAll("\\\\", " "))?.[0];

/** Reads YAML, or JSON, which is YAML too. `under` is the option whose value the file holds. */
export function readYaml(file: string, under?: "items" | "schema"): YamlFile {
  const yaml = requireModule("yaml") as typeof import("yaml");
  const lineCounter = new yaml.LineCounter();
  const text = readText(file, LIMITS.yamlBytes);
  const document = yaml.parseDocument(text, {
    lineCounter,
    merge: true,
    prettyErrors: false,
  });
  const place = (offset = 0) => `${file}:${lineCounter.linePos(offset).line}`;

  const [flaw] = document.errors;
  if (flaw) {
    throw new InputError(`${place(flaw.pos[0])}: not valid YAML: ${flaw.message}. ${FIXES[flaw.code] ?? ""}`.trim());
  }

  yaml.visit(document, {
    Scalar(role, node, ancestors) {
      const slip = node.type === "QUOTE_DOUBLE" && slipIn(text.slice(node.range![0], node.range![1]));
      if (slip) {
        throw new InputError(
          `${place(node.range![0])}: between double quotes, ${slip} is a control character. ${FIXES.BAD_DQ_ESCAPE}`,
        );
      }
      if (typeof node.value === "string" || node.value === null || String(node.value) === node.source) return;
      const keys = ancestors.flatMap((ancestor) => (yaml.isPair(ancestor) ? String(ancestor.key) : []));
      if ((role === "key" && node.source !== "<<") || isText(under ? [under] : keys)) node.value = node.source;
    },
    Map(_, node) {
      if (node.flow && node.items.some(({ key }) => yaml.isMap(key))) {
        throw new InputError(`${place(node.range?.[0])}: text that starts with {{ needs quotes around it.`);
      }
    },
  });

  /** The node that `path` leads to, or its nearest ancestor that exists, and how many steps were found. */
  function follow(path: OptionPath): { offset?: number; steps: number } {
    for (let steps = path.length; steps > 0; steps--) {
      const parent = document.getIn(path.slice(0, steps - 1), true);
      const step = path[steps - 1];
      const node = yaml.isMap(parent)
        ? parent.items.find(({ key }) => String(key) === String(step))?.key
        : yaml.isSeq(parent) && parent.items[Number(step)];
      if (node) return { offset: (node as Node).range?.[0], steps };
    }
    return { steps: 0 };
  }

  function locate(error: unknown, ...bases: OptionPath[]): unknown {
    if (!(error instanceof InputError)) return error;
    const found = (bases.length > 0 ? bases : [[]]).map((base) => {
      const { offset, steps } = follow([...base, ...error.path]);
      return { offset, depth: steps - base.length };
    });
    const deepest = found.reduce((best, next) => (next.depth > best.depth ? next : best));
    return new InputError(`${place(deepest.offset)}: ${error.message}`);
  }

  const limits = { maxAliasCount: 10_000 };
  let ordered: unknown;
  function keysAt(path: OptionPath): string[] | undefined {
    ordered ??= document.toJS({ ...limits, mapAsMap: true });
    const found = path.reduce(
      (at, step) => (at instanceof Map ? at.get(step) : (at as unknown[])?.[step as number]),
      ordered,
    );
    return found instanceof Map ? [...found.keys()].map(String) : undefined;
  }

  try {
    const data: unknown = document.toJS(limits);
    checkNesting(data, "it");
    return { data, keysAt, locate };
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}`);
  }
}

/** `interpret` applied to a YAML file's data, with its complaints given a line number. */
export function fromYaml<T>(file: string, interpret: (data: unknown) => T): T {
  const { data, locate } = readYaml(file);
  try {
    return interpret(data);
  } catch (error) {
    throw locate(error);
  }
}
