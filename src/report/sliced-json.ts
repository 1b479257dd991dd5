// JSON too long for one string. It is ordinary JSON, but each slice of a long list has a line to itself, which starts
// with a tab. So it can be written, and read again, a line at a time.

/** Characters in a slice, roughly. */
const SLICE = 1 << 18;

const weight = (value: unknown): number => (typeof value === "string" ? value.length : 0) + 64;

function isLong(list: unknown[]): boolean {
  let total = 0;
  return list.some((value) => {
    total += weight(value);
    return total > SLICE;
  });
}

/** Stands in for a list. It is random, so that no user's text can be taken for it. */
const newMarker = (): string => `list ${Math.random()}`;

export function* jsonPieces(value: unknown): Generator<string> {
  const lists: (unknown[] | Uint32Array)[] = [];
  const marker = newMarker();
  const setAside = (_: string, child: unknown) =>
    (child instanceof Uint32Array || (Array.isArray(child) && isLong(child))) && lists.push(child) ? marker : child;
  for (const [i, text] of JSON.stringify(value, setAside).split(`"${marker}"`).entries()) {
    yield text;
    if (lists[i]) yield* slices(lists[i]);
  }
}

function* slices(list: unknown[] | Uint32Array): Generator<string> {
  yield "[\n";
  for (let from = 0, to = 0; from < list.length; from = to) {
    for (let total = 0; total < SLICE && to < list.length; to++) total += weight(list[to]);
    yield `\t${JSON.stringify([...list.slice(from, to)]).slice(1, -1)}${to < list.length ? "," : ""}\n`;
  }
  yield "]";
}

/** Takes the bytes of what `jsonPieces` wrote, or of any JSON on one line, in chunks of any size. */
export function jsonReader(): { push(bytes: Uint8Array): void; value(): unknown } {
  const decoder = new TextDecoder();
  const marker = newMarker();
  const lists: unknown[][] = [];
  let [outline, line, inList] = ["", "", false];

  function endLine(): void {
    const isSlice = line.startsWith("\t");
    if (isSlice && !inList) outline += `"${marker}",${lists.push([]) - 1}`;
    if (isSlice) for (const value of JSON.parse(`[${line.replace(/,$/, "")}]`)) lists.at(-1)!.push(value);
    else outline += line;
    [line, inList] = ["", isSlice];
  }

  return {
    push(bytes) {
      for (const [i, text] of decoder.decode(bytes, { stream: true }).split("\n").entries()) {
        if (i > 0) endLine();
        line += text;
      }
    },
    value() {
      endLine();
      const putBack = (_: string, child: unknown) =>
        Array.isArray(child) && child[0] === marker ? lists[child[1]] : child;
      return JSON.parse(outline, lists.length > 0 ? putBack : undefined);
    },
  };
}
