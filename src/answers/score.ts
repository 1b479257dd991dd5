import { stripThinking } from "./thinking.js";

export function readScore(text: string, scale: readonly [number, number]): number | null {
  const numbers = stripThinking(text).match(/-?\d+(?:\.\d+)?/g);
  const score = numbers?.length === 1 ? Number(numbers[0]) : Number.NaN;
  return score >= scale[0] && score <= scale[1] ? score : null;
}
