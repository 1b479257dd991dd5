import { createHash, randomUUID } from "node:crypto";
import { stringify } from "safe-stable-stringify";

/** The first 80 bits of SHA-256, in hex. */
export function digest(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex").slice(0, 20);
}

/** A digest of a JSON value that does not depend on the order of its keys. */
export function hash(value: unknown): string {
  return digest(stringify(value) ?? "");
}

/** 64 random bits, in hex. */
export function randomId(): string {
  const uuid = randomUUID();
  return uuid.slice(0, 4) + uuid.slice(24);
}
