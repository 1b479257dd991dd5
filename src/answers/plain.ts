/**
 * The text without what only changes its look: full-width forms, invisible characters, emphasis and runs of white
 * space. Patterns can then expect at most one space or two line breaks, which keeps them short and their time linear.
 */
export function plain(text: string): string {
  return text
    .replace(/[\uff01-\uffee]{1,64}/g, (wide) => wide.normalize("NFKC"))
    .replace(/\p{Cf}|\*{2,}|`{3,}[a-z]*$|`+|(?<!\w)__|__(?!\w)/gmu, "")
    .replace(/(?<!\w)([*_])([^\s*_][^*_\n]{0,200})\1(?!\w)/g, "$2")
    .replace(/\\([[\]])\\\1/g, "$1$1")
    .replaceAll("−", "-")
    .replaceAll("’", "'")
    .replace(/[“”]/g, '"')
    .replace(/\s{2,}|[^\S ]/g, (gap) => "\n".repeat(Math.min(2, gap.split("\n").length - 1)) || " ")
    .trim();
}
