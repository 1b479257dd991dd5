import type MarkdownIt from "markdown-it";
import { requireModule } from "../base/package.js";

// LaTeX in Markdown, set as MathML, which browsers draw with no script, font or request.

/** Pandoc's rule, under which "$5 or $10" is money: no space inside the dollars, and no digit after them. */
const INLINE = /\$(?![\s$])((?:\\.|[^\\$`])+)(?<!\s)\$(?!\d)/sy;
const DISPLAY = /\$\$(.+?)\$\$|(\\begin\{(equation|align|gather)(\*?)\}.+?\\end\{\3\4\})/sy;

/** Undefined for LaTeX that cannot be set, which then stays as it was written. */
function mathMl(latex: string, displayMode: boolean): string | undefined {
  const temml: typeof import("temml").default = requireModule("temml");
  try {
    const math = temml.renderToString(latex, { displayMode, throwOnError: true });
    // A long formula scrolls, and so must take the keyboard's focus.
    return displayMode ? `<span class="formula" tabindex="0">${math}</span>` : math;
  } catch {
    return undefined;
  }
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function mathematics(parser: InstanceType<typeof MarkdownIt>): void {
  // A display that starts a line is taken whole, or its lines that start with + or - would become a list.
  parser.block.ruler.before(
    "fence",
    "display",
    (state, from, end, silent) => {
      const start = state.bMarks[from]! + state.tShift[from]!;
      const found = matchAt(DISPLAY, state.src, start)?.[0];
      const last = from + (found?.split("\n").length ?? 0) - 1;
      if (
        !found ||
        last >= end ||
        /\n\s*\n/.test(found) ||
        state.src.slice(start + found.length, state.eMarks[last]).trim()
      )
        return false;
      if (silent) return true;
      state.push("paragraph_open", "p", 1);
      Object.assign(state.push("inline", "", 0), {
        content: state.getLines(from, last + 1, state.blkIndent, false).trim(),
        children: [],
      });
      state.push("paragraph_close", "p", -1);
      state.line = last + 1;
      return true;
    },
    { alt: ["paragraph"] },
  );

  parser.inline.ruler.before("escape", "mathematics", (state, silent) => {
    const display = matchAt(DISPLAY, state.src, state.pos);
    const found = display ?? matchAt(INLINE, state.src, state.pos);
    const content = found && mathMl(found[1] ?? found[2]!, display !== null);
    if (!content) return false;
    if (!silent) Object.assign(state.push("mathematics", "", 0), { content: found[1] ?? "", markup: content });
    state.pos += found[0].length;
    return true;
  });
  parser.renderer.rules.mathematics = (tokens, index) => tokens[index]!.markup;
}
