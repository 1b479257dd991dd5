// How often `confirm` confirms a version that is no better, and one that is. Usage: node bench/versions.js [trials]
import { stats } from "../test/stats/bundled.js";
import { shareConfirmed } from "../test/study/rubric-loop.js";

const trials = Number(process.argv[2] ?? 200);
const designs = {
  "24 items": {},
  "24 items with gold": { gold: true },
  "48 items, 14 held out": { items: 48, holdout: 0.3 },
};

for (const [name, design] of Object.entries(designs)) {
  const share = async (fix) =>
    `${(100 * (await shareConfirmed(trials, { ...design, fix }, stats.seededRandom(name)))).toFixed(1)}%`;
  console.log(`${name}: five equal versions ${await share(false)}, a targeted fix ${await share(true)}`);
}
