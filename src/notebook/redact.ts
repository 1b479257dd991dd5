import { existsSync } from "node:fs";
import { withoutKeyShapes } from "../models/secrets.js";

// A notebook's code is published too, and people paste keys and paths into it.

/** Strings and comments. The rest is left alone, since a regular expression looks like a path. */
const PROSE = /(["'])(?:(?!\1)[^\\\n]|\\.)*\1|`(?:[^\\`]|\\[\s\S])*`|\/\/.*|\/\*[\s\S]*?\*\//g;

/** From a root or a drive to the end of the word. Folders that hold a space are taken whole. */
const PATH =
  /(?<![\w:/.~-])(?:(?:file:\/\/)?\/(?:[^\s/'"`():]+(?: [\w-]+)?\/)+|[A-Za-z]:[\\/]+(?:[^\n\\/'"`():]+[\\/]+)+)[^\s'"`():]*/g;

/** Where people's own files are, on the usual systems and clusters. */
const PRIVATE_ROOT =
  /^(?:file:|[A-Za-z]:|\/(?:home|Users|root|tmp|private|var|mnt|media|Volumes|scratch|srv|opt|data|gpfs|lustre|nfs)\/)/;
const SYSTEM_ROOT = /^\/(?:bin|dev|etc|lib|proc|sbin|sys|usr)\//;
const DATA_FILE = /\.(?:csv|tsv|jsonl|ya?ml|xlsx|eval|ipynb|gguf)$/;

/** A path on the author's machine, as against a route such as /api/users, or a file that every machine has. */
function isPrivate(path: string): boolean {
  if (SYSTEM_ROOT.test(path)) return false;
  return PRIVATE_ROOT.test(path) || DATA_FILE.test(path) || existsSync(path.split("/", 3).join("/"));
}

const fileOf = (path: string) => (isPrivate(path) ? `…/${path.split(/[\\/]/).at(-1)}` : path);

const ASSIGNMENT =
  /(?<![\w-])([\w-]*(?:key|token|secret|password|passwd))(["'\]]*\s*(?::\s*string\s*=|[:=]|\?\?=?|\|\|=?)\s*["'`])([^"'`\s]{8,})/gi;

const CREDENTIAL_KEY = /(?:api|access|secret|private|auth|subscription|licen[cs]e|openai|anthropic|azure)[_-]?key$/i;
const TOKENISER_TOKEN = /^(?:stop|start|end|bos|eos|pad|sep|mask|unk|special)[_-]?token$/i;

/** Words, as in `score_mean`, `scoreMean` or `run-2024`. A generated key has none. */
const WORDS = /^(?:[a-z]{1,15}(?:[A-Z][a-z]{1,15})*\d{0,2}|\d{1,4})(?:[_.:/-](?:[a-z]{1,15}\d{0,2}|\d{1,4}))*$/;

function isSecret(name: string, value: string): boolean {
  if (TOKENISER_TOKEN.test(name) || /^(?:<.*>|\$\{.*\})$/.test(value)) return false;
  // "Key" mostly means a column or a field.
  return !/key$/i.test(name) || CREDENTIAL_KEY.test(name) || !WORDS.test(value);
}

export const withoutSecrets = (code: string): string =>
  withoutKeyShapes(code)
    .replace(PROSE, (prose) => prose.replace(PATH, fileOf))
    .replace(ASSIGNMENT, (all, name, between, value) => (isSecret(name, value) ? `${name}${between}[secret]` : all));
