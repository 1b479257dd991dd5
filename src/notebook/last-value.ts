import { inspect } from "node:util";
import { runningTslab } from "../base/tslab.js";
import { scrubber } from "../models/secrets.js";
import { isFrame } from "../plan/frame-rows.js";
import { html } from "../report/html.js";
import { payloadHtml } from "../report/payload.js";
import { isResult } from "../run/result.js";
import { type Section, toBlock, toMaterial } from "../study/sections.js";
import { runningKernel } from "./kernel.js";
import { show } from "./show.js";

/** tslab assigns a cell's last value to this variable, and prints whatever it holds when the cell ends. */
const LAST_VALUE = "tsLastExpr";

const hasEvidence = (value: unknown) => isResult(value) && !value.preview;

const isDrawable = (value: unknown): value is Section =>
  isFrame(value) || hasEvidence(value) || (Array.isArray(value) && value.length > 0 && value.every(hasEvidence));

/** A plain tslab does not wait for a chart. It gets the text that it would print, with the data that `report` needs. */
function printWithData(value: Section): void {
  const payloads = toMaterial(value).map((material) =>
    payloadHtml({ source: toBlock(material.type === "experiment" ? material : scrubber()(material)).source }),
  );
  runningKernel()!.display.html(html`<pre>${scrubber()(inspect(value))}</pre>${payloads}`.markup);
}

/** In a notebook, has a result or a frame that is left as a cell's last value shown, and so published. */
export function showLastValues(): void {
  const tslab = runningTslab();
  if (!tslab) return;
  let toPrint: unknown;
  const accessor = {
    get: () => toPrint,
    set(value: unknown) {
      toPrint = isDrawable(value) ? undefined : value;
      if (!isDrawable(value)) return;
      if (tslab.host) tslab.host.finishWith(show(value));
      else printWithData(value);
    },
  };
  // tslab turns an accessor on its variables into a plain value, but leaves their prototype alone.
  delete tslab.exports[LAST_VALUE];
  Object.setPrototypeOf(tslab.exports, Object.defineProperty({}, LAST_VALUE, accessor));
}
