import { parseJson } from "./json.js";

const tag = (name: string): [RegExp, RegExp] => [
  new RegExp(String.raw`<\|?(?:\w{2,8}:)?${name}(?: [^<>\n]{0,80})?\|?>`),
  new RegExp(String.raw`<\|?/(?:\w{2,8}:)?${name} ?\|?>`),
];

/** How models and servers open and close a block of reasoning. A `paired` closing is ordinary text when it is alone. */
const MARKERS: [opening: RegExp, closing: RegExp, only?: "paired"][] = [
  ...[
    "think(?:ing)?",
    "thoughts?",
    "(?:thought|thinking)_process",
    "reasoning",
    "reflection",
    "scratch_?pad",
    "inner_monologue",
  ].map(tag),
  [/\[think(?:ing)?\]/, /\[\/think(?:ing)?\]/], // Mistral
  [/◁think▷/, /◁\/think▷/], // Kimi
  [/<\|begin_of_thought\|>/, /<\|end_of_thought\|>/], // OpenThinker
  [/<\|start_thinking\|>/, /<\|end_thinking\|>/], // Cohere
  [/<\|inner_prefix\|>/, /<\|inner_suffix\|>/], // Apertus
  [/<\|channel>thought/, /<channel\|>/], // Gemma
  [/<unused94>(?:thought)?/, /<unused95>/], // MedGemma
  // gpt-oss, with its special tokens and without them
  [
    /(?:<\|start\|>assistant)?<\|channel\|>analysis(?:<\|message\|>)?/,
    /(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final(?: ?<\|constrain\|>\w{1,20})?<\|message\|>/,
  ],
  [/^\s{0,4}(?:assistant)?analysis(?=[a-z]{2}|I |[\s\S]*assistantfinal)/, /assistantfinal/],
  [/^\s{0,4}Thinking\.\.\.(?=\r?\n)/, /\.\.\.done thinking\./], // the Ollama command line
  [/^\s{0,4}Here(?: is|'s) my thought process:(?=[\s\S]*my response:)/, /Here(?: is|'s) my response:/, "paired"], // Granite
  [/<details type="reasoning"[^<>]{0,80}>/, /<\/details>/, "paired"], // Open WebUI
  [/^\s{0,4}## Thinking\n(?=[\s\S]*\n## Final Response)/, /## Final Response/, "paired"], // HuatuoGPT
  [/^\s{0,4}Here are my reasoning steps:(?=[\s\S]*\[begin final)/, /\[begin final response\]/], // Apriel
];

const MARKER = new RegExp(
  MARKERS.flatMap(([opening, closing]) => [opening, closing].map(({ source }) => `(${source})`)).join("|"),
  "gi",
);

/** Every marker has one of these. Nearly no answer does, and this is far quicker to search for. */
const HINT = /[<[◁]|assistantfinal|done thinking|^\s{0,4}(?:assistant|analysis|thinking|here|##)/i;

/**
 * The answer without its reasoning blocks and the white space after them. A lone closing marker ends a block that the
 * chat template opened. A block that never closes leaves "", since the model stopped before it answered.
 */
export function stripThinking(text: string): string {
  // Markers inside the strings of a JSON answer are its content.
  if (!HINT.test(text) || text.search(MARKER) < 0 || parseJson(text) !== undefined) return text;
  let answer = "";
  let from = 0;
  let open: { pair: number; index: number } | undefined;
  for (const match of text.matchAll(MARKER)) {
    const { 0: marker, index } = match;
    const group = match.indexOf(marker, 1) - 1;
    const pair = group >> 1;
    // A marker in back quotes is being talked about.
    if (text[index - 1] === "`" && text[index + marker.length] === "`") continue;
    if (group % 2 === 0) open ??= { pair, index };
    else if (open ? open.pair === pair : !MARKERS[pair]![2]) {
      answer = open ? answer + after(text, from, open.index) : "";
      from = index + marker.length;
      open = undefined;
    }
  }
  const unclosed = open && /(?:^|\n)$/.test(text.slice(from, open.index).replace(/[ \t]+/g, ""));
  return unclosed ? "" : answer + after(text, from, text.length);
}

/** The text with its reasoning kept, and only the markers around it removed. */
export const withoutThinkingMarkers = (text: string): string => text.replace(MARKER, "");

function after(text: string, from: number, to: number): string {
  return from > 0 ? text.slice(from, to).trimStart() : text.slice(0, to);
}
