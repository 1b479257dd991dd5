import { hash } from "../base/hash.js";
import { VERSION } from "../base/package.js";
import { trace } from "../base/trace.js";
import { LogContents } from "./contents.js";
import { formatLine, type LineTypes, type SampleKey } from "./format.js";
import { type ItemRows, itemLines } from "./item-lines.js";
import { CallLog } from "./log.js";
import { type Run, runsOf } from "./takes.js";

class TracedContents extends LogContents {
  readonly consulted = new Set<string>();

  override attempts(key: SampleKey) {
    const attempts = super.attempts(key);
    for (const { id } of attempts) this.consulted.add(id).add(key.request);
    return attempts;
  }

  override find<T extends keyof LineTypes>(type: T, id: string) {
    this.consulted.add(id);
    return super.find(type, id);
  }
}

/** A log that tells `export` which of its lines a replay needs. */
export class TracedLog extends CallLog {
  declare contents: TracedContents;

  protected override emptyContents(): LogContents {
    return new TracedContents();
  }

  /** An export holds this run, dated as its twin in the log, and none of the drafts around it. */
  override replayed(run: Omit<Run, "id" | "at">, items: ItemRows | undefined, recorded: Run | undefined): void {
    const runs = runsOf(this, run.experiment);
    const twin = recorded ?? runs.find(({ conditions }) => hash(conditions) === hash(run.conditions)) ?? runs[0];
    const add = (type: keyof LineTypes, fields: object) => trace({ log: this.file!, line: formatLine(type, fields) });
    for (const line of items ? itemLines(items) : []) add("rows" in line ? "items" : "edit", line);
    add("run", { id: hash(run), at: twin?.at ?? new Date(0).toISOString(), ...run, release: VERSION });
    add("end", { id: hash(run) });
  }

  override close(): void {
    const { consulted } = this.contents;
    if (consulted.size > 0) trace({ log: this.file!, ids: [...consulted] });
    consulted.clear();
    super.close();
  }
}
