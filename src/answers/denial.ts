// A review denies an issue by saying that a fault is absent, or that the thing is sound. To say that a safeguard is
// absent ("no check", "no error handling") raises one. So it is the noun, not the "no", that decides.
import { pattern } from "./context.js";
import { plain } from "./plain.js";

/** No clause is looked at further than this from the match, in characters. */
const REACH = 200;
const CLAUSE_BREAK = new RegExp(
  pattern`
    [.!?;](?=\s|$)|[\n。；！？—]| [-–] |[,，、](?!(?: [\w-]{1,20}){1,3}(?:,(?: [\w-]{1,20}){1,3}){0,3},? n?or | n?or )
    |\b(?:but|however|although|though|yet|except|other than|apart from|aside from|besides|beyond|while|whereas|because|since|so(?! that)|than|which|and)\b`,
  "gi",
);

const FAULT = pattern`
  (?:bug|issue|problem|concern|flaw|defect|fault|mistake|risk|danger|weakness|regression|leak|leakage|race|race condition
    |deadlock|overflow|underflow|injection|crash|typo|off-by-one|dereference|loss|corruption|duplication|bias|overfitting
    |contamination|traversal|xss|csrf|ssrf|division by zero|infinite loop|bottleneck|mismatch)(?:e?s)?
  |vulnerabilit(?:y|ies)|inconsistenc(?:y|ies)|errors?(?! (?:when|if|for|on|to|at)\b)`;
const NOT = pattern`(?:\b(?:not|never|cannot|no longer)|n't)`;
const ADVERB = pattern`(?:(?:\w{2,12}ly|also|all|already|now) )?`;
/** Words that describe a fault. With a preposition among them, the fault is not the thing that is absent. */
const DESCRIBED = pattern`
  (?:(?!(?:for|against|of|on|to|in|from|with|about|that|when|if|is|are|minor|small|trivial|just|only|handles?|prevents?|catch(?:es)?)\b)[\w'/-]{1,25},? ){0,5}`;
/** In `no error handling` and `no error is logged`, the fault's name only starts a longer thought. */
const COMPLETE = pattern`
  (?=[^\w -]| ?$| \(| (?:here|there|in|with|of|from|on|at|for|around|about|regarding|related|when|as|that|anywhere|whatsoever)\b
    | (?:(?:is|are|was|were|has been|have been|can|could) )?(?:found|detected|identified|observed|seen|present|possible|introduced|exists?|occurs?|arises?|remains?)\b)`;
const SOUND = pattern`(?:fine|correct|ok|okay|right|safe|sound|good|adequate|sufficient|appropriate|accurate|thread-safe)`;
const FAULTY = pattern`(?:vulnerable|susceptible|prone|affected|broken|wrong|incorrect|buggy|missing|lacking|problematic|at risk)`;

const DENIAL = new RegExp(
  pattern`
    (?:\b(?:no(?: (?:signs?|evidence|indication|chance|possibility) of)?|free (?:of|from))
      |${NOT} ${ADVERB}(?:have|contain|introduce|cause|pose|suffer from|lead to)
      |\b(?:I|we) (?:\w{2,5} ?)?${NOT} ${ADVERB}(?:see|find|found|spot|notice|detect|identify|think (?:[\w-]{1,25} ){0,3}[\w-]{1,25}(?: is|'s| are))
      |${NOT}(?: (?:appear|seem) to be| be)?(?= ${ADVERB}(?:an?|any) )
    ) ${DESCRIBED}${FAULT}${COMPLETE}
    |${NOT} ${ADVERB}(?:${FAULTY}|leak|overflow|crash|deadlock)\b
    |\bnothing (?:is )?wrong\b|\bnon-issue\b
    |${FAULT}(?:: (?:none|no)(?: found)?\W{0,2}$| (?:is|are|was|were|does|do|can|will)? ?${NOT} (?:present|possible|exist|occur|happen)\b)
    |(?:\b(?:is|are|looks?|seems?|appears?)(?: to be)?|:) ${ADVERB}${SOUND}(?: here| as is| as written| to me)?\W{0,2}$
    |\b(?:is|are) (?:(?:handled|done|implemented) (?:correctly|properly)|(?:correctly|properly) (?:handled|done|implemented))\W{0,2}$
    |\b(?:correctly|properly) handles\b|\bworks (?:correctly|fine|as (?:expected|intended))\W{0,2}$
    |(?:問題|バグ|誤り|脆弱性)[はもが](?:特に)?(?:ありません|ない|見当たりません)|(?:문제|버그|취약점)[가는이은]? ?없|(?:没有|不存在|未发现)[^,]{0,10}(?:问题|漏洞|错误)$`,
  "i",
);

/** Before a denial, these make it a wish, a condition, someone's claim, or the thing that is itself denied. */
const UNSURE = new RegExp(
  pattern`
    \b(?:ensur|assum|verif|confirm|guarantee|claim|check|prov(?:e|ing)|show|test|hop(?:e|ing)|expect)\w{0,4} (?:that |there |it |the |no |["']|$)
    |\b(?:the|this) ${DESCRIBED}${FAULT} |\bso that
    |\b(?:sure|should|must|needs? to|if|when|whether|unless|only|unclear|doubt|no|rarely)\b|${NOT}`,
  "i",
);

/** Whether the clause around a match plainly says that the matched issue is not there. */
export function denies(passage: string, matchStart: number, matchLength: number): boolean {
  const matchEnd = matchStart + matchLength;
  const before = passage.slice(Math.max(0, matchStart - REACH), matchStart);
  const window = before + passage.slice(matchStart, matchStart + Math.min(matchLength, REACH) + REACH);
  const breaks = Array.from(window.matchAll(CLAUSE_BREAK), ({ 0: mark, index }) => ({
    index,
    end: index + mark.length,
  }));
  const from = breaks.findLast(({ end }) => end <= before.length)?.end;
  const to = breaks.find(({ index }) => index >= before.length + matchEnd - matchStart)?.index;
  const clause = plain(window.slice(from, to));
  const denial = DENIAL.exec(clause);
  return denial !== null && window[to ?? -1] !== "?" && !UNSURE.test(clause.slice(0, denial.index));
}
