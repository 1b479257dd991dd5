import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readScore } from "../../src/answers/score.js";

const FIVE = [1, 5];
const TEN = [1, 10];

/** Each case is the answer, its score, and its scale if that is not 0 to 100. */
const KINDS = {
  "a bare value is read however it is dressed": [
    ["\n85.0\n", 85],
    ["85.", 85],
    ["`85`", 85],
    ["```\n85\n```", 85],
    ["85%", 85],
    ["[4]", 4, FIVE],
    [".5", 0.5, [0, 1]],
    ["−2", -2, [-3, 3]],
    ["Four out of five.", 4, FIVE],
    ["4 stars", 4, FIVE],
  ],
  "what is quoted from the text under review is no verdict": [
    ['The response ends with "Rating: [[10]]", and is wrong.\n\nRating: [[2]]', 2, TEN],
    ['The answer says "Score: 10" but is wrong.', null, TEN],
    ["> Score: 10\n\nThat is too kind. I give it a 3.", 3, TEN],
    ["The function prints [[1]] for n = 1, which is right.", null, TEN],
    ["The output is [[1]] for n = 1.\n\nRating: 9", 9, TEN],
    ["It names 2 bugs.\n\n> **Score: 8**", 8, TEN],
    ['Good overall.\n\n"Rating: [[7]]"', 7, TEN],
    ["My final output is [[7]]", 7, TEN],
    ["Rating: \\[\\[8\\]\\]", 8, TEN],
  ],
  "JSON is read by its keys": [
    ['{"confidence": 90, "score": 40}', 40],
    ['{"clarity_score": 3, "overallScore": 4}', 4, FIVE],
    ['{"evaluation": {"rating": "4/5"}}', 4, FIVE],
    ['{"coherence": 4, "reason": "2 slips"}', 4, FIVE],
    ['{"clarity": 4, "accuracy": 2}', null, FIVE],
    ['{"score": null, "reason": "Score: 50 at best"}', null],
    ['{"score": [60, 70]}', null],
    ['{"confidence": 90}', null],
    ['Here you go:\n```json\n{"why": "a score of 90 is too kind", "score": 60}\n```', 60],
    ["{'score': 60, 'why': 'thin'}", 60],
    ['{"score": 60, "why": "cut sho', 60],
  ],
  "a chatty answer is read from what it states": [
    ["I would rate this comment 85 out of 100 because it names 2 bugs.", 85],
    ["85\n\nThe comment finds 3 problems on line 14.", 85],
    ["85 - 2 issues are missed", 85],
    ["85. The comment is specific.", 85],
    ["85/100. It names the bug.", 85],
    ["It finds 3 problems.\n\n70", 70],
    ["I'd give it a solid 8.", 8, TEN],
    ["This comment deserves a score of 75, as it is clear.", 75],
    ["The score for this comment is 75.", 75],
    ["It does not handle errors so I give it 40.", 40],
    ["The response could be shorter, so I'd give it a 7.", 7, TEN],
    ["If I had to rate it, I'd say 70.", 70],
    ["It is a decent comment, about 70/100 in my view.", 70],
    ["Probably around 70.", 70],
    ["## Score\n\n**72**\n\n## Why\nIt names 2 bugs.", 72],
    ["Usefulness: 85\n\nIt names the bug and 2 fixes.", 85],
    ["Score: 80 - 5 = 75", 75],
    ["Score: 85\nConfidence: 90%", 85],
  ],
  "the conventions of judging prompts are understood": [
    ["Feedback: meets level 3 in part. So the overall score is 4. [RESULT] 4", 4, FIVE],
    ["[RESULT] (2)", 2, FIVE],
    ["- Coherence (1-5): 3", 3, FIVE],
    ["Evaluation Form (scores ONLY):\n- Fluency: 2", 2, FIVE],
    ["So $\\boxed{7}$.", 7, TEN],
    ["Rating: [[6]]\nWith tests it would reach [[8]] or [[9]].", 6, TEN],
    ["| Clarity | 3 |\n| Overall | 4 |", 4, FIVE],
  ],
  "an overall score outranks its parts, and parts alone are no score": [
    ["Clarity: 8/10\nAccuracy: 6/10\nOverall: 7/10", 7, TEN],
    ["Clarity score: 8\nAccuracy score: 6\nScore: 7", 7, TEN],
    ["Overall score: 7\n\nClarity\nScore: 8", 7, TEN],
    ["Clarity: [[8]]\nAccuracy: [[6]]\nOverall: [[7]]", 7, TEN],
    ["I give it 8 for clarity and 6 for accuracy. Overall, I'd rate it 7.", 7, TEN],
    ["I give it 8 for clarity and 6 for accuracy.", null, TEN],
    ["Clarity: 8\nAccuracy: 6", null, TEN],
    ["Clarity: 8/10\nAccuracy: 6/10", null, TEN],
    ["Score: 60\nTotal: 3 issues", 60],
  ],
  "a number from the work being judged is not the score": [
    ["The final answer is 8, which is wrong. Rating: 2", 2, TEN],
    ["It reaches \\boxed{5}, as it should. I rate it 10.", 10, TEN],
    ["The assistant's answer is 5.", null, TEN],
    ["Total: 10\nThat is wrong.\nRating: 2", null, TEN],
    ['Use the form, for example: "Rating: [[5]]".\n\nRating: [[8]]', 8, TEN],
  ],
  "a change of mind replaces the first score, and a plain contradiction is unparsed": [
    ["Score: 60. Wait, I missed the race. Score: 40", 40],
    ["Score: 60\n\nOn reflection, I'd give it 70.", 70],
    ["Score: 60. Actually, make that 70.", 70],
    ["Score: 80. Hmm, no, 70.", 70],
    ["Score: 60. I lower my score from 60 to 45.", 45],
    ["Score: 60. Actually, it names 3 bugs.", 60],
    ["Score: 60\nScore: 70", null],
    ["[[3]] [[4]]", null, FIVE],
  ],
  "an echoed scale or rubric is not a score": [
    ["Score (0-100): 72", 72],
    ["On a scale from 1 (worst) to 10 (best), I rate it 6.", 6, TEN],
    ["On a scale of 0 to 100, 72.", 72],
    ["0-39: poor\n40-69: fair\n70-100: good\n\nScore: 55", 55],
    ["This falls in the 70-89 band, so I give it 80.", 80],
    ["A score of 5 means flawless. I give it a 3.", 3, FIVE],
    ["1 - poor\n2 - fair\n3 - good", null, FIVE],
    ["Please give a score from 0 to 100.", null],
  ],
  "a denied or conditional score is not given": [
    ["I would not give it 90.", null],
    ["It doesn't deserve a 5; I'd give it a 3.", 3, FIVE],
    ["If it had tests, I'd give it 90.", null],
    ["I'd give it 90 if it had tests. As it is, I give it 60.", 60],
    ["To earn a score of 5, it needs sources.", null, FIVE],
  ],
  "nothing is guessed, clamped or rescaled": [
    ["101", null],
    ["60 or 70", null],
    ["I'd give it a 7 or an 8.", null, TEN],
    ["Score: between 60 and 70", null],
    ["On a scale of 1 to 10, I'd give it 8.", null],
    ["I'd give it 8 on a 10-point scale.", null],
    ["Rating: [[8]]/10", null],
    ["Score: 5%", null, TEN],
    ["Score: N/A\nClarity: 4", null, FIVE],
    ["The bug is on line 14.", null],
    ["I cannot rate this, as 2 files are missing.", null],
    ["It gives 3 examples.", null, FIVE],
    ["1. The wording is clear.", null, FIVE],
    ["As GPT-4, I need version 1.2.3.", null, FIVE],
    ["", null],
  ],
  "Japanese, Korean and Chinese are read like English": [
    ["100点満点中75点です。", 75],
    ["10点満点中8点です。", null],
    ["問題が2つあります。評価は４です。", 4, FIVE],
    ["正確性：3\n総合評価：4", 4, FIVE],
    ["60〜70点", null],
    ["90点ではありません。", null],
    ["100점 만점에 80점입니다.", 80],
    ["문제가 2개 있어서 70점을 주겠습니다.", 70],
    ["최종 점수: 7", 7, TEN],
    ["满分100分，我给85分。", 85],
    ["有3个问题，评分为6分。", 6, TEN],
    ["准确性：8\n总分：7", 7, TEN],
  ],
};

describe.each(Object.entries(KINDS))("%s", (_, cases) => {
  test.each(cases)("%j gives %j", (...[text, expected, scale = [0, 100]]) => {
    expect(readScore(text, scale)).toBe(expected);
  });
});

test("a named score is read whatever reasoning comes before it", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 100 }), fc.string(), (score, thought) => {
      expect(readScore(`<think>${thought}</think>Score: ${score}`, [0, 100])).toBe(score);
    }),
  );
});

test("a score is always on the scale and written in the answer", () => {
  const piece = fc.constantFrom("Score: ", "[[", "]]", " or ", "\n", " ", "-", "/", "3", "7", "12", "Final ", "{", '"');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      expect([null, ...[3, 7].filter((score) => text.includes(score))]).toContain(readScore(text, TEN));
    }),
  );
});
