import type { TopLevelSpec } from "vega-lite";
import { isRecord } from "../../base/collections.js";
import { InputError, messageOf } from "../../base/errors.js";
import { hash } from "../../base/hash.js";
import { seededRandom } from "../../stats/index.js";
import { THEME } from "../theme.js";
import type { Spec } from "../types.js";
import { harmless } from "./labels.js";
import { linkMarks, type SceneNode } from "./links.js";
import { textWidth } from "./text-width.js";

/** Charts kept for the next time that a cell shows the same thing. */
const KEPT = 64;

const drawn = new Map<string, string>();
let engine: ReturnType<typeof loadVega> | undefined;
let lastDrawing: Promise<unknown> = Promise.resolve();

/** Vega has a top-level await, so a notebook cell can reach it only through a dynamic import. */
async function loadVega() {
  const [vega, { compile }, { expressionInterpreter }] = await Promise.all([
    import("vega"),
    import("vega-lite"),
    import("vega-interpreter"),
  ]);
  const internals = vega as unknown as {
    textMetrics: { width(item: { fontSize?: number; fontWeight?: unknown; limit?: number }, text: unknown): number };
    resetSVGDefIds(): void;
    setRandom(random: () => number): void;
  };
  // Vega cuts a label at its limit, but would lay the chart out for the whole text.
  internals.textMetrics.width = ({ fontSize = 11, fontWeight, limit }, text) =>
    Math.min(textWidth(String(text ?? ""), fontSize * (fontWeight === "bold" ? 1.12 : 1)), limit || Infinity);
  return { vega, compile, expressionInterpreter, internals };
}

/** Draws a Vega-Lite spec. It fetches nothing, and its expressions are interpreted rather than run as code. */
export async function drawSvg(spec: Spec): Promise<string> {
  const key = hash(spec);
  if (drawn.has(key)) return drawn.get(key)!;
  engine ??= loadVega();
  const loaded = await engine;
  // One at a time, since the time zone, Vega's ids and its random source are global.
  const drawing = lastDrawing.then(() => inUtc(() => draw(spec, loaded)));
  lastDrawing = drawing.catch(() => {});
  const svg = await drawing;
  drawn.set(key, svg);
  if (drawn.size > KEPT) drawn.delete(drawn.keys().next().value!);
  return svg;
}

/** Vega parses, bins and labels dates in the local zone, and has no setting for another. */
async function inUtc<T>(work: () => Promise<T>): Promise<T> {
  const given = process.env.TZ;
  const zone = given ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  process.env.TZ = "UTC";
  try {
    return await work();
  } finally {
    // On Windows only an assignment changes the zone back.
    process.env.TZ = zone;
    if (given === undefined) delete process.env.TZ;
  }
}

async function draw(spec: Spec, loaded: Awaited<ReturnType<typeof loadVega>>): Promise<string> {
  const { vega, compile, expressionInterpreter, internals } = loaded;
  const problems: string[] = [];
  const refuse = async (): Promise<never> => {
    problems.push("it points to a URL. Give its data inline, or as a DataFrame");
    throw new Error("no URLs");
  };
  const originals = new Map<unknown, string>();
  try {
    const logger = vega.logger(vega.Error, undefined, (_method, _level, [error]) => problems.push(messageOf(error)));
    const compiled = compile(defused(spec, originals) as TopLevelSpec, { config: THEME, logger }).spec;
    internals.setRandom(seededRandom(1));
    const view = new vega.View(vega.parse(compiled, undefined, { ast: true }), {
      renderer: "none",
      expr: expressionInterpreter,
      loader: { load: refuse, sanitize: refuse, http: refuse, file: refuse },
      logger,
    });
    await view.runAsync();
    const { root } = view.scenegraph() as unknown as { root: SceneNode };
    const linked = linkMarks(root, (value) => originals.get(value) ?? String(value));
    internals.resetSVGDefIds();
    const svg = await view.toSVG();
    view.finalize();
    if (problems.length === 0) return svg.replace(/<[^>]+>/g, (tag) => linked(withShortNumbers(tag)));
  } catch (error) {
    problems.push(messageOf(error));
  }
  throw new InputError(`a chart cannot be drawn: ${problems[0]}.`);
}

/** The value with every text in it made harmless. `originals` learns the way back. */
function defused(value: unknown, originals: Map<unknown, string>): unknown {
  if (Array.isArray(value)) return value.map((child) => defused(child, originals));
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, defused(child, originals)]));
  if (typeof value !== "string") return value;
  const safe = harmless(value);
  if (safe !== value) originals.set(safe, value);
  return safe;
}

/** Positions to a hundredth of a pixel: smaller, and the same on every Node version. */
function withShortNumbers(tag: string): string {
  return tag.replace(/ (?:d|transform|x2|y2)="[^"]*"/g, (path) =>
    path.replace(/-?\d+\.\d{3,}(?:e-\d+)?/g, (n) => String(Number(Number(n).toFixed(2)))),
  );
}

/** The SVG with its ids made unique, for a page that holds several. */
export function withIdPrefix(svg: string, prefix: string): string {
  return svg.replace(/<[^>]+>/g, (tag) => tag.replace(/( id="|="url\(#)(?=clip|gradient_)/g, `$1${prefix}-`));
}
