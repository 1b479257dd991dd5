import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { obtain } from "../base/collections.js";
import { InputError, messageOf } from "../base/errors.js";
import { isTracing, trace } from "../base/trace.js";
import { LogContents } from "./contents.js";
import { formatLine, type Line, type LineTypes } from "./format.js";
import { parseLine, scanLines } from "./scan.js";

/** How much of what we last read must still be there for the file to count as the same one. */
const MARK_BYTES = 256;

const opened = new Map<string, CallLog>();

/** The log in `file`, up to date, or one that lives in memory alone. A process reads each file once. */
export function openLog(file: string | undefined): CallLog {
  if (file === undefined) return new CallLog(undefined);
  const log = obtain(opened, file, () => new CallLog(file));
  log.refresh();
  log.contents.consulted = isTracing() ? new Set() : undefined;
  return log;
}

/** Frees the memory of the logs read so far, for a process that is done with them. */
export const forgetLogs = (): void => opened.clear();

/** An append-only file of JSON Lines, which other processes may append to as well. */
export class CallLog {
  contents = new LogContents();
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

  /** Once this returns, the line survives the death of the process. */
  append<T extends keyof LineTypes>(type: T, fields: LineTypes[T]): void {
    this.contents.add({ type, ...fields } as Line);
    if (this.file === undefined) return;
    this.openForWriting();
    const fd = this.writer!;
    const bytes = Buffer.from((this.tail === "none" ? "" : "\n") + formatLine(type, fields));
    try {
      writeFileSync(fd, bytes);
      const { size, nlink } = fstatSync(fd);
      if (nlink === 0) throw new Error("it was deleted or replaced during the run");
      if (this.tail !== "none" || size !== this.offset + bytes.length) this.catchUp(fd);
      else {
        // No one else wrote, so there is nothing to read back.
        this.lines++;
        this.offset = size;
        this.mark = bytes.subarray(-MARK_BYTES);
      }
    } catch (error) {
      // Memory now holds a line that the file lacks, so the next run must read the file anew.
      opened.delete(this.file);
      throw new LogError(`cannot write the log ${this.file}: ${messageOf(error)}`);
    }
  }

  /** Appends a line unless the log has it already. */
  remember<T extends keyof LineTypes>(type: T, fields: LineTypes[T]): void {
    if (!this.contents.find(type, fields.id)) this.append(type, fields);
  }

  /** Tells a tracing `export` which lines were looked up, and which it must write itself. */
  traceUse(lines: string[] = []): void {
    if (this.file && this.contents.consulted) trace({ log: this.file, ids: [...this.contents.consulted], lines });
  }

  close(): void {
    if (this.writer !== undefined) closeSync(this.writer);
    this.writer = undefined;
  }

  private catchUp(fd: number): void {
    const take = (text: string) => {
      const pieces = parseLine(text, this.file!);
      for (const line of pieces) if (line) this.contents.add(line);
      return !pieces.includes(undefined);
    };
    const { end, tail } = scanLines(fd, this.offset, (text) => {
      this.lines++;
      if (!take(text)) this.skipped.push(this.lines);
    });
    this.tail = tail === "" ? "none" : take(tail) ? "sound" : "torn";
    this.offset = end;
    this.mark = bytesAt(fd, Math.max(0, end - MARK_BYTES), Math.min(end, MARK_BYTES));
  }

  private reset(): void {
    Object.assign(this, new CallLog(this.file));
  }
}

/** The log cannot take another line, so nothing more may be spent. */
export class LogError extends Error {}

function bytesAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, position));
}
