/** Verdicts stand near an end of an answer, so of a very long one only this many characters at each end are read. */
const END_LENGTH = 100_000;
const CONTROL_TOKEN = /<[|｜][\w▁]{1,30}[|｜]>|<\/s>|<end_of_turn>|<eos>|\[END FINAL RESPONSE\]/g;
const LATEX_STYLE =
  /\\(?:text(?:bf|it|rm|tt|sf)?|math(?:bf|rm|it|sf|tt)|bf|mbox|emph|underline|boldsymbol) ?\{([^{}]{0,200})\}/g;

/**
 * The text without what only changes its look: full-width forms, other scripts' digits, invisible characters, emphasis
 * and runs of white space. Patterns can then expect at most one space or two line breaks, which keeps them short and
 * their time linear.
 */
export function plain(text: string): string {
  return text
    .replace(CONTROL_TOKEN, "")
    .replace(/[\uff01-\uffee]{1,64}|[①-⑳](?=\s{0,2}$)/g, (wide) => wide.normalize("NFKC"))
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
    .replace(/\p{Cf}|\ufe0f|\u20e3|\*{2,}|`{3,}[a-z]*$|`+|(?<!\w)__|__(?!\w)|<\/?(?:b|strong|em)>/gmu, "")
    .replace(/(?<!\w)([*_])([^\s*_][^*_\n]{0,200})\1(?!\w)/g, "$2")
    .replace(/\\([[\]])\\\1/g, "$1$1")
    .replace(/[−’“”٫٬٪]/g, (mark) => `-'"".,%`["−’“”٫٬٪".indexOf(mark)]!)
    .replace(/\s{2,}|[^\S ]/g, (gap) => "\n".repeat(Math.min(2, gap.split("\n", 3).length - 1)) || " ")
    .trim();
}

/** Unicode keeps each script's digits in a run from 0 to 9, and runs that touch are ten long. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0)!;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** The text without the LaTeX that only sets type: fonts, spacing, escapes and the delimiters of a formula. */
export function withoutTypesetting(text: string): string {
  if (!/[\\{]/.test(text)) return text;
  return text
    .replace(LATEX_STYLE, "$1")
    .replace(LATEX_STYLE, "$1")
    .replace(/\\(?:displaystyle|left\b|right\b|[Ll]arge\b|[!()[\]]|,(?=\d{3}))/g, "")
    .replace(/\\(?:[,;:]|q?quad)/g, " ")
    .replace(/\\([$%&_ ])|\{(,)\}/g, "$1$2")
    .replace(/\\[dt]frac/g, "\\frac")
    .replace(/\\fbox/g, "\\boxed")
    .replace(/\\frac\{(\d{1,20}(?:\.\d{1,20})?)\}\{(\d{1,20})\}/g, "$1/$2");
}

/** An answer as the readers of scores and labels see it. */
export function prose(text: string): string {
  const bare = plain(text);
  return /[\\{]/.test(bare) ? plain(withoutTypesetting(bare)) : bare;
}

/** The text, or if it is very long its two ends, cut between words. */
export function ends(text: string): string {
  if (text.length <= 2 * END_LENGTH) return text;
  const head = text.slice(0, END_LENGTH);
  const tail = text.slice(-END_LENGTH);
  return `${head.slice(0, Math.max(head.lastIndexOf(" "), head.lastIndexOf("\n"), END_LENGTH / 2))} …\n\n… ${tail.slice(tail.search(/\s/) + 1)}`;
}
