/** Markup that is safe as it stands. Everything else that goes into a page is escaped. */
export class Html {
  /** Long markup comes in pieces, which a page writes without joining them. */
  constructor(private readonly content: string | readonly string[]) {}

  get pieces(): readonly string[] {
    return typeof this.content === "string" ? [this.content] : this.content;
  }

  get markup(): string {
    return typeof this.content === "string" ? this.content : this.content.join("");
  }
}

type Insert = Html | string | number | false | null | undefined | readonly Insert[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;" };

function toMarkup(insert: Insert): string {
  if (insert instanceof Html) return insert.markup;
  if (Array.isArray(insert)) return insert.map(toMarkup).join("");
  return insert || insert === 0 ? String(insert).replace(/[&<>"\r]/g, (character) => ENTITIES[character]!) : "";
}

export function html(strings: TemplateStringsArray, ...inserts: Insert[]): Html {
  return new Html(strings.reduce((markup, string, i) => markup + toMarkup(inserts[i - 1]) + string));
}
