import type { Node } from "yaml";
import { InputError, messageOf, type OptionPath } from "../base/errors.js";
import { readText } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import { requireModule } from "../base/package.js";
import { checkNesting } from "./validate.js";

export interface YamlFile {
  data: unknown;
  /** `error`, reworded to name this file and the line of the option at fault, looked up under each of `bases`. */
  locate(error: unknown, ...bases: OptionPath[]): unknown;
}

/** Under these keys a scalar is a name or content, so `007` and `1.10` keep their spelling. */
const TEXT_KEYS = new Set(["items", "answers", "labels", "id", "name", "take", "version", "label", "command"]);

/** Reads YAML, or JSON, which is YAML too. `allText` treats the whole file as content. */
export function readYaml(file: string, allText = false): YamlFile {
  const yaml = requireModule("yaml") as typeof import("yaml");
  const lineCounter = new yaml.LineCounter();
  const document = yaml.parseDocument(readText(file, LIMITS.yamlBytes), {
    lineCounter,
    merge: true,
    prettyErrors: false,
  });
  const place = (offset = 0) => `${file}:${lineCounter.linePos(offset).line}`;

  const [flaw] = document.errors;
  if (flaw) throw new InputError(`${place(flaw.pos[0])}: not valid YAML: ${flaw.message}.`);

  yaml.visit(document, {
    Scalar(_, node, ancestors) {
      if (typeof node.value === "string" || node.value === null || String(node.value) === node.source) return;
      const named = (ancestor: unknown) => yaml.isPair(ancestor) && TEXT_KEYS.has(String(ancestor.key));
      if (allText || ancestors.some(named)) node.value = node.source;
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

  try {
    const data: unknown = document.toJS({ maxAliasCount: 10_000 });
    checkNesting(data, "it");
    return { data, locate };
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
