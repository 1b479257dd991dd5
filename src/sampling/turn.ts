import { randomBytes } from "node:crypto";
import { closeSync, fstatSync, openSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { messageOf } from "../base/errors.js";
import { randomId } from "../base/hash.js";
import { requireModule } from "../base/package.js";
import { LogError } from "./log.js";
import type { Session } from "./session.js";
import { pause } from "./throttle.js";

const POLL_MS = 100;
/** Disk space that is set aside for the answer to each call in flight, and for all of them. */
const RESERVE_BYTES = { each: 1 << 15, most: 1 << 24 };
const OUT_OF_SPACE = /ENOSPC|EDQUOT|EFBIG/;

/**
 * Runs `work` once no other run on this log, in any process, is drawing under one of these names. By then the log
 * is up to date, so what the other drew is reused, and the disk has room for the answers to the calls in flight.
 */
export async function inTurn(session: Session, names: readonly string[], work: () => Promise<void>): Promise<void> {
  const { log } = session;
  if (log.file === undefined) return work();
  log.openForWriting();
  const file = realpathSync(log.file);
  const releases: (() => void)[] = [];
  try {
    // In one order everywhere, so that two runs never wait for each other.
    for (const name of [...new Set(names)].sort()) releases.push(await lock(`${file}.${name}.lock`, session));
    if (session.stop) return;
    log.resume();
    const free = reserve(file, Math.min(RESERVE_BYTES.most, session.concurrency * RESERVE_BYTES.each));
    log.reserves.add(free);
    releases.push(() => log.reserves.delete(free) && free());
    await work();
  } finally {
    for (const release of releases) release();
  }
}

/** Waits for a lock of the operating system's, which ends with its process however that dies. Returns its release. */
async function lock(path: string, session: Session): Promise<() => void> {
  for (let tries = 0; !session.stop; tries++) {
    let fd: number | undefined;
    try {
      fd = openSync(path, "a");
      const { tryLock } = requireModule("fs-native-extensions") as { tryLock(fd: number): boolean };
      // The last holder removes the file, and a lock on a removed one keeps nobody out.
      if (tryLock(fd) && fstatSync(fd).nlink > 0) return () => discard(path, fd!);
    } catch {
      // Without locks, as on Alpine Linux and some network drives, two runs still share what each has logged.
      return () => void (fd !== undefined && discard(path, fd));
    }
    closeSync(fd);
    if (tries === 10) console.error("llm-retest: another run is drawing the same samples. Waiting to reuse them.");
    await pause(POLL_MS, session.halted);
  }
  return () => {};
}

function discard(path: string, fd: number): void {
  rmSync(path, { force: true });
  closeSync(fd);
}

/** Takes up space beside the log, in a file without a name, so that none is left behind. Returns what frees it. */
function reserve(file: string, bytes: number): () => void {
  const path = `${file}.${randomId()}`;
  let fd: number | undefined;
  const free = () => void (fd !== undefined && closeSync(fd));
  try {
    fd = openSync(path, "wx");
    rmSync(path);
    // Random, since some file systems compress.
    writeFileSync(fd, randomBytes(bytes));
  } catch (error) {
    // A log may be writable in a folder that is not.
    if (!OUT_OF_SPACE.test(messageOf(error))) return free;
    free();
    throw new LogError(`cannot write the log ${file}: ${messageOf(error)}`);
  }
  return free;
}
