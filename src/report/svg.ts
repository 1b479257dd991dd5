import type { TopLevelSpec } from "vega-lite";
import { isRecord } from "../base/collections.js";
import { InputError, messageOf } from "../base/errors.js";
import { printable } from "../base/text.js";
import { THEME } from "./theme.js";
import type { Spec } from "./types.js";

/** Charts kept for the next time that a cell shows the same thing. */
const KEPT = 64;

const drawn = new Map<string, string>();
let engine: ReturnType<typeof loadVega> | undefined;

/** Vega has a top-level await, so a notebook cell can reach it only through a dynamic import. */
async function loadVega() {
  const [vega, { compile }, { expressionInterpreter }] = await Promise.all([
    import("vega"),
    import("vega-lite"),
    import("vega-interpreter"),
  ]);
  const internals = vega as unknown as { textMetrics: { width: typeof textWidth }; resetSVGDefIds(): void };
  internals.textMetrics.width = textWidth;
  return { vega, compile, expressionInterpreter, resetIds: internals.resetSVGDefIds };
}

/** In ems, for a broad sans-serif. */
const WIDTHS: [RegExp, number][] = [
  [/[^ -\u10ff\u2000-\u2025]|[MWm@%]/u, 1.02],
  [/[A-Zw<>=+#&~^]/, 0.8],
  [/[ .,:;'ijlt]/, 0.35],
];

/** An estimate that is the same on every machine, and errs wide. Vega's own takes no account of CJK. */
function textWidth({ fontSize = 11, limit }: { fontSize?: number; limit?: number }, text: unknown): number {
  let ems = 0;
  for (const character of String(text ?? ""))
    ems += WIDTHS.find(([characters]) => characters.test(character))?.[1] ?? 0.6;
  // Vega cuts a label at its limit, but would lay the chart out for the whole text.
  return Math.min(Math.ceil(ems * fontSize), limit || Infinity);
}

/** Vega keys plain objects by data values, where `constructor` or `__proto__` would be taken for its own. */
function defused(value: unknown): unknown {
  if (typeof value === "string") return value in {} ? `${value}\u200b` : printable(value);
  if (Array.isArray(value)) return value.map(defused);
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, child]) => [key, defused(child)]))
    : value;
}

/** Draws a Vega-Lite spec. It fetches nothing, and its expressions are interpreted rather than run as code. */
export async function drawSvg(spec: Spec): Promise<string> {
  const key = JSON.stringify(spec);
  const known = drawn.get(key);
  if (known) return known;

  engine ??= loadVega();
  const { vega, compile, expressionInterpreter, resetIds } = await engine;
  const problems: string[] = [];
  const refuse = async (): Promise<never> => {
    problems.push("it points to a URL. Give its data inline, or as a DataFrame");
    throw new Error("no URLs");
  };
  let svg = "";
  try {
    const logger = vega.logger(vega.Error, undefined, (_method, _level, [error]) => problems.push(messageOf(error)));
    const compiled = compile(defused(spec) as TopLevelSpec, { config: THEME, logger }).spec;
    const loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };
    const view = new vega.View(vega.parse(compiled, undefined, { ast: true }), {
      renderer: "none",
      expr: expressionInterpreter,
      loader,
      logger,
    });
    resetIds();
    svg = await view.toSVG();
    view.finalize();
  } catch (error) {
    problems.push(messageOf(error));
  }
  if (problems.length > 0) throw new InputError(`a chart cannot be drawn: ${problems[0]}.`);

  // Positions to a hundredth of a pixel: smaller, and the same on every Node version.
  svg = svg.replace(/ (?:d|transform)="[^"]*"/g, (path) =>
    path.replace(/-?\d+\.\d{3,}(?:e-\d+)?/g, (n) => String(Number(Number(n).toFixed(2)))),
  );
  drawn.set(key, svg);
  if (drawn.size > KEPT) drawn.delete(drawn.keys().next().value!);
  return svg;
}

/** The SVG with its ids made unique, for a page that holds several. */
export function withIdPrefix(svg: string, prefix: string): string {
  return svg.replace(/( id="|="url\(#)(?=clip|gradient_)/g, `$1${prefix}-`);
}
