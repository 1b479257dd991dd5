import { once } from "node:events";
import { resolve } from "node:path";
import { VERSION } from "../base/package.js";
import { writePieces } from "../base/pieces.js";
import { jsonPieces } from "../report/sliced-json.js";
import { resultWithoutText } from "../run/result.js";
import type { StudyResult } from "../study/study.js";

/** Writes the results to a file, or for "-" to standard output. In pieces, since they may not fit in one string. */
export async function writeJson(to: string, { title, results }: StudyResult, omitText = false): Promise<void> {
  const experiments = omitText ? results.map(resultWithoutText) : results;
  function* pieces() {
    yield* jsonPieces({ title, version: VERSION, experiments });
    yield "\n";
  }
  if (to !== "-") writePieces(resolve(to), pieces());
  else for (const piece of pieces()) if (!process.stdout.write(piece)) await once(process.stdout, "drain");
}
