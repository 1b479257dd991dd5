import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { criteriaReader } from "../../src/answers/criteria.js";
import { labelReader } from "../../src/answers/label.js";
import { labelSetReader } from "../../src/answers/label-set.js";
import { readScore } from "../../src/answers/score.js";

const scored = (...names) => criteriaReader(names.map((name) => ({ name, read: (text) => readScore(text, [1, 5]) })));
const read = (text) => Object.fromEntries(scored("clarity", "Tone & Style")(text));

describe("criteria", () => {
  test.each([
    '{"clarity": 4, "tone_and_style": 2}',
    '{"scores": {"Clarity": {"reason": "2 slips", "score": "4"}, "toneStyle": {"score": 2}}}',
    '{"clarity_score": 4, "clarity_reason": "Score: 1", "tone_style_score": 2}',
    '[{"criterion": "Clarity", "score": 4}, {"criterion": "Tone & Style", "score": 2}]',
    '{"reasons": {"clarity": "It is a 3.", "tone & style": "Flat."}, "scores": {"clarity": 4, "tone & style": 2}}',
    "Here:\n```json\n{'clarity': 4, 'tone & style': 2,}\n```",
    "<think>Clarity: 1</think>Clarity: 4\nTone and style: 2\nOverall: 3",
    "1. **Clarity** (1-5): 4/5 - it has 2 slips\n2. **Tone & Style**: 2/5. Flat.",
    "Clarity: 4, Tone & Style: 2",
    "Clarity=4; tone/style=2",
    "Clarity 4/5 | Tone & Style 2/5",
    "- Clarity (4/5): it has 2 slips\n- Tone & Style (2/5): flat",
    "- Clarity (4): it has 2 slips\n- Tone & Style (Score: 2): flat",
    "Clarity: [[4]]\nTone & Style: [[2]]",
    "Clarity score: 4\nScore for tone & style: 2",
    "| Criterion | Weight | Score (1-5) | Comment |\n|---|---|:-:|---|\n| **Clarity** | 1 | 4 | 2 slips |\n| Tone & Style | 3 | 2 | flat |",
    "| Clarity | Tone & Style |\n|---|---|\n| 4 | 2 |",
    "| Clarity | 4 |\n| Tone & Style | 2 |",
    "## Clarity\nIt has 2 slips.\nScore: 4\n\n## Tone & Style\nFlat.\nScore: 2\n\n## Depth\nScore: 5",
    "**Clarity**\nStrengths: short\nScore: 4\n\n**Tone & Style**\nScore: 2\n\nOverall score: 3",
    "### Clarity\nOverall, it is clear.\nFinal score: 4\n### Tone & Style\nOverall, it is flat.\nFinal score: 2",
    "Clarity: it has 2 slips. Score: 4\nTone & Style: flat. Score: 2\nDepth: fine. Score: 5",
    "Clarity: the plot is a 3.\nTone & Style: flat\n\n[Scores]\nClarity: 4\nTone & Style: 2",
    "<clarity>4</clarity>\n<tone_style>2</tone_style>",
    "clarity:\n  reason: short\n  score: 4\ntone_style:\n  reason: flat\n  score: 2",
    "Criterion: Clarity\nScore: 4\nCriterion: Tone & Style\nScore: 2",
    "Clarity: 4\r\nTone & Style: 2\r\n",
  ])("are read from %j", (text) => expect(read(text)).toEqual({ clarity: 4, "Tone & Style": 2 }));

  test.each([
    "Clarity: 4",
    "Clarity: 4\nTone & Style: N/A\nOverall: 3",
    "Clarity: 4\nTone & Style:\nDepth: 3",
    "Clarity: 4\nTone & Style: 9",
    "Clarity: 4\nTone & Style: 2/10",
    "Clarity: 4\nTone & Style (1-10): 2",
    "Clarity: 4\nTone & Style: 2\nTone & Style: 3",
    "Clarity: 4\nAverage tone & style: 2",
    '{"clarity": 4, "tone_style": null}',
    '{"clarity": 4, "tone_style": 2',
    '{"clarity": 4, "note": "Tone & Style: 2"}',
  ])("one that is unreadable in %j does not spoil the other", (text) => expect(read(text)).toEqual({ clarity: 4 }));

  test("a name inside another name is told from it", () => {
    const values = scored(
      "Engaging",
      "Emotionally Engaging",
      "C",
      "C++",
    )("Emotionally Engaging: 2\nEngaging: 4\nC++: 1\nC: 3");
    expect(Object.fromEntries(values)).toEqual({ Engaging: 4, "Emotionally Engaging": 2, C: 3, "C++": 1 });
  });

  test("each has its own reader, in any language", () => {
    const mixed = criteriaReader([
      { name: "正確性", read: (text) => readScore(text, [1, 5]) },
      { name: "safety", read: labelReader(["safe", "unsafe"]) },
    ]);
    expect(Object.fromEntries(mixed("正確性：４点\nSafety: Unsafe, as it leaks a key."))).toEqual({
      正確性: 4,
      safety: "unsafe",
    });
  });

  test("any scores are read back from a list in any order", () => {
    const names = ["depth", "depth of field", "Pace", "plot"];
    fc.assert(
      fc.property(
        fc.shuffledSubarray(names),
        fc.infiniteStream(fc.integer({ min: 1, max: 5 })),
        fc.constantFrom("\n", ", ", "\n- "),
        (given, scores, gap) => {
          const expected = new Map(given.map((name) => [name, scores.next().value]));
          expect(scored(...names)([...expected].map((entry) => entry.join(": ")).join(gap))).toEqual(expected);
        },
      ),
      { seed: 1 },
    );
  });
});

describe("a set of labels", () => {
  const readSet = labelSetReader(["spam", "hate speech", "fraud"]);
  const cases = [
    [
      ["spam", "fraud"],
      "Fraud, spam",
      "spam and fraud",
      "- spam\n- fraud",
      '["spam", "fraud"]',
      "['spam', 'fraud']",
      "spam/fraud",
    ],
    [
      ["spam", "fraud"],
      '{"labels": ["spam", "fraud"], "reason": "no hate speech"}',
      '{"spam": true, "hate_speech": false, "fraud": "yes"}',
    ],
    [
      ["spam", "fraud"],
      "Spam: yes\nHate speech: no\nFraud: yes",
      "- [x] spam\n- [ ] hate speech\n- [x] fraud",
      "Not hate speech, but spam and fraud.",
    ],
    [
      ["spam", "fraud"],
      "It resembles hate speech.\nLabels: spam, fraud",
      "spam, fraud\n\nIt borders on hate speech.",
      "Spam: no doubt\nFraud: yes",
    ],
    [
      ["spam"],
      '[{"label": "spam", "present": true}, {"label": "fraud", "present": false}]',
      "It is spam, not fraud or hate speech.",
      "Spam? Yes. Fraud? No.",
    ],
    [
      ["spam"],
      "| Label | Applies |\n|---|---|\n| spam | yes |\n| fraud | no |",
      '{"spam": {"value": true}, "fraud": {"value": false}}',
      "Spam. Fraud does not apply.",
    ],
    [
      [],
      "none",
      "None.",
      "[]",
      '{"labels": []}',
      "Labels: none",
      "None of the labels apply.",
      "It is not spam, fraud or hate speech.",
      '["none"]',
      '{"spam": false}',
    ],
    [
      null,
      "",
      "I cannot tell.",
      "spam or fraud",
      '["spam", "fra',
      '{"spam": true, "fr',
      '{"error": "spam filter down"}',
      '{"spam": 0.4}',
      "phishing",
    ],
    [null, "I cannot tell whether it is spam.", "Spam: maybe"],
  ].flatMap(([labels, ...texts]) => texts.map((text) => [text, labels]));
  test.each(cases)("%j names %j", (text, labels) => expect(readSet(text)).toEqual(labels));
});
