import { least } from "d3-array";
import { list } from "../base/text.js";
import type { Evidence } from "../evidence/types.js";
import { points } from "../report/figures.js";
import type { TestedChange, TestResult } from "../stats/index.js";
import type { Contrast, Measure } from "./contrasts.js";
import { bracket, called, capital, isClear } from "./sentences.js";
import type { Finding } from "./types.js";

// What the tests between conditions allow us to say.

const WOULD_HELP = { items: "more items would help more than more runs", runs: "more runs would help" };

/** The clear result of a test, in the widest scope in which there is one. */
export function clearResult(
  test: TestedChange | undefined,
  orThese = false,
): (TestResult & Pick<TestedChange, "scope">) | undefined {
  if (isClear(test)) return test;
  return orThese && isClear(test?.these) ? { ...test!.these, scope: "these items" } : undefined;
}

/** A claim gives a difference's direction in words, so its interval is one of sizes. */
function claimBracket<C>({ effect, p }: TestResult, noEffect: number, { write, levelOf }: Measure<C>): string {
  if (!effect || noEffect !== 0) return bracket(effect, write, p);
  const { value, lo, hi } = effect;
  const sizes = value < 0 ? { value: -value, lo: hi && -hi, hi: lo && -lo } : effect;
  const written = bracket(sizes, (size) => write(size).replace("+", ""), p);
  return levelOf ? written.replace(/CI ([^,)]+)/, "CI of the gap $1 points") : written;
}

export function differences<C>(
  evidence: Evidence,
  all: readonly Contrast[],
  measures: readonly Measure<C>[],
): (Finding | undefined)[] {
  // Perturbations have their sentences in "what moved it".
  const perturbed = new Set(evidence.conditions.filter(({ perturbation }) => perturbation).map(({ name }) => name));
  const contrasts = all.filter(({ condition }) => !perturbed.has(condition));
  if (contrasts.length === 0) return [];
  const names = ({ condition, baseline }: Contrast) =>
    [called(evidence, condition), called(evidence, baseline)] as const;
  const between = contrasts.length > 1 ? "the conditions" : list(names(contrasts[0]!).toReversed());

  // Whether answers moved from one take to another is said there too.
  const takeOf = (name: string) => evidence.conditions.find((condition) => condition.name === name)!.take;
  const onlyTakes =
    !evidence.versions && contrasts.every(({ condition, baseline }) => takeOf(condition) !== takeOf(baseline));

  const each = measures.map((measure) => {
    const { role, these, write, size, claim, subject } = measure;
    const clear = contrasts.flatMap((contrast): Finding | [] => {
      const result = clearResult(contrast[role], these);
      if (!result) return [];
      const effect = result.effect?.value ?? null;
      const only = result.scope === "these items" && evidence.items.length > 1;
      const said = capital(
        `${only ? "on these items, " : ""}${claim(effect, ...names(contrast), contrast.levels[role]!)}`,
      );
      return {
        topic: "difference",
        weight: size(effect),
        headline: `${said}.`,
        text: `${said}${claimBracket(result, contrast[role]!.noEffect, measure)}.`,
      };
    });
    // Conditions that gave the very same figure leave nothing to settle.
    const tested = contrasts.map((contrast) => contrast[role]!).filter(({ p }) => p !== null);
    const open = tested.filter(({ effect, noEffect }) => effect && effect.value !== noEffect);
    const nearest = clear.length === 0 ? least(open, ({ p }) => p) : undefined;
    const shown =
      nearest && contrasts.length === 1
        ? `: the ${nearest.noEffect === 1 ? "ratio" : "change"} is ${write(nearest.effect!.value)}${write === points ? " points" : ""}${bracket(nearest.effect, write, nearest.p)}`
        : "";
    const doubt: Finding | undefined =
      !nearest || (role === "shift" && onlyTakes)
        ? undefined
        : {
            topic: "doubt",
            weight: -nearest.p!,
            text: `There is no clear difference between ${between} in ${subject}${shown}, and ${WOULD_HELP[nearest.limitedBy]}.`,
          };
    return { clear, nearest, doubt, tested };
  });

  const clear = each.flatMap((measure) => measure.clear);
  if (each.every(({ tested }) => tested.length === 0))
    return [
      {
        topic: "doubt",
        text: `${capital(between)} cannot be compared: they share too few readable, independent answers.`,
      },
    ];
  const limits = each.flatMap(({ nearest }) => nearest?.limitedBy ?? []);
  const nothingClear: Finding | undefined =
    limits.length > 0 && clear.length === 0
      ? {
          topic: "doubt",
          weight: 1,
          headline: `There is no clear difference between ${between}; it would take more ${limits.includes("items") ? "items" : "runs"} to tell.`,
        }
      : undefined;
  return [...clear, nothingClear, ...each.map(({ doubt }) => doubt)];
}
