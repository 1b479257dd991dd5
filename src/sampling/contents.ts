import { stripThinking } from "../answers/thinking.js";
import { memoise, obtain } from "../base/collections.js";
import type { Attempt, Line, LineTypes, SampleKey } from "./format.js";
import { StoredAttempt } from "./stored.js";

/** By `rep`, its one attempt or its several, earliest first. A million lists of one would take 50 MB. */
type Series = (Attempt | Attempt[])[];

const listed = (entry: Series[number] | undefined): Attempt[] => (Array.isArray(entry) ? entry : entry ? [entry] : []);

/** Short ids such as Ollama's three digits repeat by chance, so only a long one shows a replayed answer. */
const LONG_ID = 20;

const seriesName = ({ take, concurrency, ordinal }: SampleKey) =>
  concurrency || ordinal ? `${concurrency ?? 0}/${ordinal ?? 0}/${take}` : `//${take}`;

export const byTime = (a: { at: string; id: string }, b: { at: string; id: string }) =>
  (a.at === b.at ? a.id < b.id : a.at < b.at) ? -1 : 1;

/** Thinking can be a thousand times the answer, and nothing reads it, so it stays in the file. */
export function withoutThinking<A extends Attempt>(attempt: A): A {
  const answer = stripThinking(attempt.text);
  if (answer.length === attempt.text.length) return attempt;
  // Beside token probabilities it matters whether there was more than the markers.
  const thought = attempt.logprobs ? attempt.text.replace(answer, "").replace(/<[^<>]*>/g, "") : "";
  // A copy, since a slice keeps the whole text alive.
  return { ...attempt, text: structuredClone(answer), reasoning: thought.trim() || attempt.reasoning };
}

const storedItems = (id: string, reread: () => Line) => ({
  type: "items",
  id,
  get rows() {
    return (reread() as Line & LineTypes["items"]).rows;
  },
});

/** What a log holds, indexed in memory. Adding a line twice, as a merge of logs does, changes nothing. */
export class LogContents {
  /** The number of attempts. */
  size = 0;
  private readonly samples = new Map<string, Map<string, Series>>();
  private readonly others = new Map<string, Map<string, Line>>();
  private readonly responseIds = new Map<string, Set<string>>();
  private readonly intern = memoise((text: string | undefined) => text);

  /** `reread` fetches the line from the file again. */
  add(line: Line, reread?: () => Line): void {
    if (line.type === "attempt") this.addAttempt(line as Line & LineTypes["attempt"], reread);
    else {
      const known = obtain(this.others, line.type, () => new Map<string, Line>());
      if (!known.has(line.id)) known.set(line.id, this.kept(line, reread));
    }
  }

  /** Prompts and items are long, and stay in the file. */
  private kept(line: Line, reread: (() => Line) | undefined): Line {
    const { type, id, endpoint } = line as Line & { endpoint?: string };
    if (type === "request") return { type, id, endpoint: this.intern(endpoint) } as Line;
    return type === "items" && reread ? storedItems(id, reread) : line;
  }

  private addAttempt(line: LineTypes["attempt"], reread: (() => Line) | undefined): void {
    const series = obtain(
      obtain(this.samples, line.request, () => new Map<string, Series>()),
      seriesName(line),
      () => [],
    );
    const attempts = listed(series[line.rep]);
    if (attempts.some(({ id }) => id === line.id)) return;
    this.size++;
    const attempt = new StoredAttempt(withoutThinking(line), this.intern, reread as (() => Line & Attempt) | undefined);
    series[line.rep] = attempts.length > 0 ? [...attempts, attempt].sort(byTime) : attempt;
    if (line.response_id && line.outcome !== "error") this.responseIds.get(line.request)?.add(line.response_id);
  }

  /** Every attempt at a sample, earliest first. */
  attempts(key: SampleKey): readonly Attempt[] {
    return listed(this.samples.get(key.request)?.get(seriesName(key))?.[key.rep]);
  }

  find<T extends keyof LineTypes>(type: T, id: string): LineTypes[T] | undefined {
    return this.others.get(type)?.get(id) as LineTypes[T] | undefined;
  }

  all<T extends keyof LineTypes>(type: T): LineTypes[T][] {
    return [...(this.others.get(type)?.values() ?? [])] as unknown as LineTypes[T][];
  }

  /** Whether this request has had this very response before, in any take. */
  isReplay(request: string, responseId: string | undefined): boolean {
    if (!responseId || responseId.length < LONG_ID) return false;
    const seen = obtain(this.responseIds, request, () => {
      const attempts = [...(this.samples.get(request)?.values() ?? [])].flat(2);
      return new Set(attempts.flatMap((attempt) => (attempt.outcome === "error" ? [] : (attempt.response_id ?? []))));
    });
    return seen.has(responseId);
  }
}
