import { once } from "node:events";
import { resolve } from "node:path";
import { writeText } from "../base/files.js";
import { VERSION } from "../base/package.js";
import { jsonPieces } from "../report/sliced-json.js";
import { resultWithoutText } from "../run/result.js";
import type { StudyResult } from "../study/study.js";

/** Writes the results to a file, or for "-" to standard output. In pieces, since they may not fit in one string. */
export async function writeJson(to: string, { title, results }: StudyResult, omitText = false): Promise<void> {
  const experiments = omitText ? results.map(resultWithoutText) : results;
  const pieces = jsonPieces({ title, version: VERSION, experiments });
  if (to !== "-") {
    writeText(resolve(to), Buffer.concat([...Array.from(pieces, (piece) => Buffer.from(piece)), Buffer.from("\n")]));
    return;
  }
  for (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, "drain");
  process.stdout.write("\n");
}
