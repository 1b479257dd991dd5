import { randomBytes } from "node:crypto";
import { closeSync, openSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { memoise } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { randomId } from "../base/hash.js";
import { requireModule } from "../base/package.js";
import { LogError } from "./log.js";
import type { Session } from "./session.js";
import { pause } from "./throttle.js";

/** A holder renews its lock this often, and one that was killed is taken for dead after this long. */
const LOCK_MS = { update: 1000, stale: 5000 };
const POLL_MS = 100;
const TELL_AFTER_MS = 1000;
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
  const releases: (() => unknown)[] = [];
  try {
    // In one order everywhere, so that two runs never wait for each other.
    for (const name of [...new Set(names)].sort()) releases.push(await lock(`${file}.${name}`, session));
    if (session.stop) return;
    log.resume();
    const free = reserve(file, Math.min(RESERVE_BYTES.most, session.concurrency * RESERVE_BYTES.each));
    log.reserves.add(free);
    releases.push(() => log.reserves.delete(free) && free());
    await work();
  } finally {
    for (const release of releases) await release();
  }
}

const lockLibrary = memoise((name: string) => {
  const library = requireModule(name) as typeof import("proper-lockfile");
  // It listens for signals from now on, which would change what Ctrl-C does in the user's program.
  createRequire(requireModule.resolve(name))("signal-exit").unload();
  // Node ignores this one, so that a write past the limit on file size fails and can be reported.
  process.on("SIGXFSZ", () => {});
  return library;
});

/** Waits for the lock at this path, or until the session halts. Returns its release. */
async function lock(path: string, session: Session): Promise<() => Promise<void>> {
  // If a holder that slept loses its lock, the two runs still skip each sample that the other has logged.
  const options = { ...LOCK_MS, realpath: false, onCompromised() {} };
  for (let waited = 0; !session.stop; waited += POLL_MS) {
    try {
      const release = await lockLibrary("proper-lockfile").lock(path, options);
      return () => release().catch(() => {});
    } catch (error) {
      // A log may be writable in a folder that is not.
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") break;
    }
    if (waited === TELL_AFTER_MS)
      console.error("llm-retest: waiting for another run that is drawing the same samples.");
    await pause(POLL_MS, session.halted);
  }
  return async () => {};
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
    if (!OUT_OF_SPACE.test(messageOf(error))) return free;
    free();
    throw new LogError(`cannot write the log ${file}: ${messageOf(error)}`);
  }
  return free;
}
