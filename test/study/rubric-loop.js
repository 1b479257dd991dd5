// The whole loop on a simulated judge: run five versions, compare them, and confirm the winner.
import { compare, scoreRuns } from "llm-retest";

/** Every eighth item splits the judge between 25 and 75, unless the version is the fix. The others vary by a few points. */
function score(item, isFixed, random) {
  const noise = (random() + random() + random() - 1.5) * 8;
  if (item % 8 > 0) return 15 + ((item * 29) % 70) + noise;
  return (isFixed ? 50 : random() < 0.5 ? 25 : 75) + noise;
}

/** Whether a version was confirmed: the fix if there is one, and else any. */
async function confirms({ fix = false, gold = false, items = 24, runs = 10, holdout }, random) {
  const rows = Array.from({ length: items }, (_, id) => ({ id, gold: gold ? score(id, true, () => 0.5) : undefined }));
  const call = ({ messages: [{ content }] }) => {
    const [version, item] = content.split(" ").map(Number);
    return String(Math.round(score(item, fix && version === 3, random)));
  };
  const shared = { model: { name: "simulated", call }, items: rows, scale: [0, 100], runs, holdout, log: false };
  const results = [];
  for (const version of [1, 2, 3, 4, 5]) results.push(await scoreRuns({ ...shared, prompt: `${version} {{id}}` }));
  const comparison = compare(results);
  if (!comparison.winner || (fix && comparison.winner !== "v3")) return false;
  return (await comparison.confirm()).confirmed;
}

export async function shareConfirmed(trials, design, random) {
  let confirmed = 0;
  for (let trial = 0; trial < trials; trial++) confirmed += await confirms(design, random);
  return confirmed / trials;
}
