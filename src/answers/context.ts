/** A place in an answer. */
export interface TextPlace {
  text: string;
  start: number;
  end: number;
}

/** Something that can be seen around a place. */
export type Sign = (place: TextPlace) => boolean;

/** A pattern written over several lines. Line breaks and the indentation after them are layout. */
export function pattern(parts: TemplateStringsArray, ...inserts: (string | number)[]): string {
  return `(?:${String.raw(parts, ...inserts).replace(/\n */g, "")})`;
}

/**
 * The pattern ends where the place starts. It is matched backwards from there, so with bounded repeats its cost does
 * not depend on the length of the answer.
 */
export function precededBy(source: string, flags = "i"): Sign {
  return matchesAt("start", new RegExp(`(?<=${source})`, `${flags}y`));
}

/** The pattern starts where the place ends. */
export function followedBy(source: string, flags = "i"): Sign {
  return matchesAt("end", new RegExp(source, `${flags}y`));
}

export function all(...signs: Sign[]): Sign {
  return (place) => signs.every((sign) => sign(place));
}

export function any(...signs: Sign[]): Sign {
  return (place) => signs.some((sign) => sign(place));
}

export function not(sign: Sign): Sign {
  return (place) => !sign(place);
}

function matchesAt(edge: "start" | "end", sticky: RegExp): Sign {
  return (place) => {
    sticky.lastIndex = place[edge];
    return sticky.test(place.text);
  };
}
