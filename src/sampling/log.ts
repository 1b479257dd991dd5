import { closeSync, existsSync, fstatSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { obtain } from "../base/collections.js";
import { InputError, messageOf } from "../base/errors.js";
import { LogContents } from "./contents.js";
import { formatLine, type Line, type LineTypes } from "./format.js";
import { bytesAt, parseLine, rereader, scanLines } from "./scan.js";

/** How much of what we last read must still be there for the file to count as the same one. */
const MARK_BYTES = 256;

const opened = new Map<string, CallLog>();

/** The log in `file`, up to date, or one that lives in memory alone. A process reads each file once. */
export function openLog(file: string | undefined, Log = CallLog): CallLog {
  if (file === undefined) return new CallLog(undefined);
  const log = obtain(opened, file, () => new Log(file));
  log.refresh();
  return log;
}

/** Frees the memory of the logs read so far, for a process that is done with them. */
export const forgetLogs = (): void => opened.clear();

/** An append-only file of JSON Lines, which other processes may append to as well. */
export class CallLog {
  contents = this.emptyContents();
  /** Each of these frees disk space that was set aside for the answers in flight. */
  readonly reserves = new Set<() => void>();
  /** The runs that this process is drawing, and who is drawing each. */
  readonly underWay = new Map<string, object>();
  private skipped: number[] = [];
  private lines = 0;
  /** Where the last whole line that we have read ends, and the bytes just before that. */
  private offset = 0;
  private mark: Buffer = Buffer.alloc(0);
  /** What follows the last line end: torn by a crash, or still being written. */
  private tail: "none" | "sound" | "torn" = "none";
  private writer: number | undefined;

  constructor(readonly file: string | undefined) {}

  /** The numbers of the lines that could not be read. */
  get damaged(): number[] {
    return this.tail === "torn" ? [...this.skipped, this.lines + 1] : this.skipped;
  }

  /** Reads what was appended, or starts again if the file was replaced. */
  refresh(): void {
    const file = this.file!;
    this.close();
    if (!existsSync(file)) {
      this.reset();
      return;
    }
    const fd = openSync(file, "r");
    try {
      if (!fstatSync(fd).isFile()) throw new InputError(`the log ${file} must be a file.`);
      if (!bytesAt(fd, this.offset - this.mark.length, this.mark.length).equals(this.mark)) this.reset();
      this.catchUp(fd);
      const start = bytesAt(fd, 0, 5).toString();
      if (this.lines > 0 && this.skipped.length === this.lines && !'{"v":'.startsWith(start.split("\n")[0]!)) {
        throw new InputError(`${file} is not a call log. Give \`log\` a file of its own.`);
      }
    } catch (error) {
      this.reset();
      throw error;
    } finally {
      closeSync(fd);
    }
  }

  /** Proves that the file can be written, before anything is paid for. */
  openForWriting(): void {
    if (this.file === undefined || this.writer !== undefined) return;
    try {
      mkdirSync(dirname(this.file), { recursive: true });
      this.writer = openSync(this.file, "a+");
    } catch (error) {
      throw new InputError(`cannot write the log: ${messageOf(error)}`);
    }
  }

  /** Reads what others have appended, and ends a torn last line, which fails if the file can still not grow. */
  resume(): void {
    this.openForWriting();
    this.catchUp(this.writer!);
    if (this.tail !== "none") this.write("");
  }

  /** Once this returns, the line survives the death of the process. */
  append<T extends keyof LineTypes>(type: T, fields: LineTypes[T]): void {
    const line = { type, ...fields } as Line;
    let start: number | undefined;
    try {
      if (this.file !== undefined) start = this.write(formatLine(type, fields));
    } finally {
      // What was paid for is kept for this run even if the file cannot take it.
      this.contents.add(line, start === undefined ? undefined : rereader(this.file!, line, start, this.offset));
    }
  }

  /** Appends a line unless the log has it already. */
  remember<T extends keyof LineTypes>(type: T, fields: LineTypes[T]): void {
    if (!this.contents.find(type, fields.id)) this.append(type, fields);
  }

  /** Told of a run that is replayed offline, and so not written. `recorded` is the run that it repeats, if known. */
  replayed(
    _run: Omit<LineTypes["run"], "id" | "at">,
    _items?: LineTypes["items"],
    _recorded?: LineTypes["run"],
  ): void {}

  close(): void {
    if (this.writer !== undefined) closeSync(this.writer);
    this.writer = undefined;
  }

  protected emptyContents(): LogContents {
    return new LogContents();
  }

  /** Returns where the text begins in the file, unless it had to be read back with what others wrote. */
  private write(text: string): number | undefined {
    this.openForWriting();
    const fd = this.writer!;
    const bytes = Buffer.from((this.tail === "none" ? "" : "\n") + text);
    let written = 0;
    const writeRest = () => {
      while (written < bytes.length) written += writeSync(fd, bytes, written);
    };
    try {
      try {
        writeRest();
      } catch (error) {
        // The reserve takes this line and those of the calls in flight, and the error stops any more from starting.
        for (const free of this.reserves) free();
        this.reserves.clear();
        writeRest();
        throw error;
      }
      const { size, nlink } = fstatSync(fd);
      if (nlink === 0) throw new Error("it was deleted or replaced during the run");
      if (this.tail !== "none" || size !== this.offset + bytes.length) return void this.catchUp(fd);
      this.lines++;
      this.offset = size;
      this.mark = bytes.subarray(-MARK_BYTES);
      return size - bytes.length;
    } catch (error) {
      // Memory may now hold a line that the file lacks, so the next run must read the file anew.
      opened.delete(this.file!);
      throw new LogError(`cannot write the log ${this.file}: ${messageOf(error)}`);
    }
  }

  private catchUp(fd: number): void {
    const take = (text: string, start: number, end: number) => {
      const pieces = parseLine(text, this.file!);
      for (const line of pieces) if (line) this.contents.add(line, rereader(this.file!, line, start, end));
      return !pieces.includes(undefined);
    };
    const { end, tail } = scanLines(fd, this.offset, (text, start, end) => {
      this.lines++;
      if (!take(text, start, end)) this.skipped.push(this.lines);
    });
    this.tail = tail === "" ? "none" : take(tail, end, end + Buffer.byteLength(tail)) ? "sound" : "torn";
    this.offset = end;
    this.mark = bytesAt(fd, Math.max(0, end - MARK_BYTES), Math.min(end, MARK_BYTES));
  }

  private reset(): void {
    Object.assign(this, new CallLog(this.file), { contents: this.emptyContents() });
  }
}

/** The log cannot take another line, so nothing more may be spent. */
export class LogError extends Error {}
