import { clip, printable } from "../base/text.js";
import { isTextColumn, shownCell, wrapped } from "./table.js";
import type { Table } from "./types.js";

/** Characters in a line of a header or a cell. */
const HEADER_LINE = 12;
const TEXT_LINE = 24;
/** With more columns than this, an interval goes under its figure. */
const ROOMY_COLUMNS = 4;

const ESCAPES: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  '"': "\\texttt{\\char34}",
  // After a row's end, these would be taken for its options.
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
  "≤": "$\\leq$",
  "≥": "$\\geq$",
  "−": "$-$",
  "→": "$\\rightarrow$",
};

/** Beyond ASCII, what pdfLaTeX sets with no package. */
const SETTABLE = /[À-ÏÑ-Ýß-ïñ-ýÿĆćČčĞğİıŁłŃńŒœŘřŚśŞşŠšŹ-ž–—‘’“”…·°±÷€£]/;

/** XeLaTeX and LuaLaTeX get the character. pdfLaTeX would stop at it, and shows its code point. */
const ANY_CHARACTER = "\\providecommand{\\anychar}[2]{\\ifdefined\\Umathchar#2\\else[U+#1]\\fi}";

/** A table wider than the text is scaled down where graphicx is loaded, and else reaches into both margins. */
const FITTED =
  "\\ifdim\\wd8>\\linewidth\\ifdefined\\resizebox\\sbox8{\\resizebox{\\linewidth}{!}{\\usebox8}}\\fi\\fi\n\\makebox[\\linewidth]{\\usebox8}";

function escaped(text: string): string {
  return text.replace(/[^\w !'()+,./:;=?@-]|_|-(?=-)|'(?=')/gu, (character) => {
    if ("&%$#_{}".includes(character)) return `\\${character}`;
    if ("-'".includes(character)) return `${character}{}`;
    const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
    return ESCAPES[character] ?? (SETTABLE.test(character) ? character : `\\anychar{${code}}{${character}}`);
  });
}

const linesOf = (text: string, length: number): string[] => wrapped(text, length).map(escaped);

function stacked(lines: string[], side: string, edge: "t" | "b"): string {
  return lines.length > 1
    ? `\\begin{tabular}[${edge}]{@{}${side}@{}}${lines.join("\\\\")}\\end{tabular}`
    : lines.join("");
}

/** A table to `\input`, with the figures as the page shows them. It needs the booktabs package and no other. */
export function tableLatex(table: Table, caption: string, label: string): string {
  const { columns, rows } = table;
  const sides = columns.map((column) => (isTextColumn(column, rows) ? "l" : "r"));
  const head = columns.map(({ label }, i) => stacked(linesOf(clip(printable(label), 80), HEADER_LINE), sides[i]!, "b"));
  const body = rows.map((row) =>
    columns.map((column, i) => {
      const [text, interval] = shownCell(column, row);
      if (sides[i] === "l") return stacked(linesOf(clip(text, 120), TEXT_LINE), "l", "t");
      const signed = (figure: string) => escaped(figure.replace(/-(?=\d)/g, "−"));
      const lines = [signed(text), ...(interval ? [`{\\scriptsize(${signed(interval)})}`] : [])];
      return columns.length > ROOMY_COLUMNS ? stacked(lines, "r", "t") : lines.join(" ");
    }),
  );
  const line = (cells: string[]) => `${cells.join(" & ")} \\\\`;
  const tabular = [
    `\\begin{tabular}{${sides.join("")}}`,
    "\\toprule",
    line(head),
    "\\midrule",
    ...body.map(line),
    "\\bottomrule",
  ];
  const lines = [
    "\\begin{table}",
    `\\centering\\small\\setlength{\\tabcolsep}{4pt}`,
    `\\caption{${escaped(clip(printable(caption), 600))}}`,
    `\\label{tab:${label.replace(/[^\w-]/g, "")}}`,
    "\\smallskip\\sbox8{%",
    ...tabular,
    "\\end{tabular}}",
    FITTED,
    "\\end{table}\n",
  ].join("\n");
  return `% Needs \\usepackage{booktabs}. With graphicx too, a wide table is scaled to fit.\n${lines.includes("\\anychar") ? `${ANY_CHARACTER}\n` : ""}${lines}`;
}
