import { parseJson } from "./json.js";

const NAME = "(?:seed:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad)";
const OPENING = String.raw`<${NAME}>|\[think\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis`;
const CLOSING = String.raw`</${NAME}>|\[/think\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>`;
// A tag in back quotes is being talked about.
const TAG = new RegExp(`(?!(?<=\`)[^\`\\s]{1,30}\`)(?:(${OPENING})|${CLOSING})`, "gi");

/**
 * The answer without its reasoning blocks and the white space after them. A lone closing tag ends a block that the
 * chat template opened. A block that never closes leaves "", since the model stopped before it answered.
 */
export function stripThinking(text: string): string {
  // Tags inside the strings of a JSON answer are its content.
  if (text.search(TAG) < 0 || parseJson(text) !== undefined) return text;
  let answer = "";
  let from = 0;
  let open: { name: string; index: number } | undefined;
  for (const { 0: tag, 1: opening, index } of text.matchAll(TAG)) {
    if (opening) open ??= { name: nameOf(tag), index };
    else if (!open || open.name === nameOf(tag)) {
      answer = open ? answer + after(text, from, open.index) : "";
      from = index + tag.length;
      open = undefined;
    }
  }
  const unclosed = open && /(?:^|\n)$/.test(text.slice(from, open.index).replace(/[ \t]+/g, ""));
  return unclosed ? "" : answer + after(text, from, text.length);
}

/** What an opening tag and its closing tag have in common. */
function nameOf(tag: string): string {
  return tag.toLowerCase().replace(/\/|begin|end|analysis|final.*/g, "");
}

function after(text: string, from: number, to: number): string {
  return from > 0 ? text.slice(from, to).trimStart() : text.slice(0, to);
}
