import { createHash, randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { uptime } from "node:os";
import { dirname } from "node:path";
import { codeOf } from "../model/errors.js";
import type { EventOf, RunStatus } from "../model/event.js";

export const EVENTS_FILE = "events.jsonl";
export const PRIVATE_FILE = 0o600;
/** Each waits a millisecond longer, two seconds in all. */
const RENAME_TRIES = 64;
const WRITE_LENGTH = 65_536;

/** With its parents. Node's own `recursive` tries for ever where a folder exists but takes none, as under /proc. */
export function makeFolder(path: string, mode?: number): void {
  const isThere = () => existsSync(path) && statSync(path).isDirectory();
  if (isThere()) return;
  const parent = dirname(path);
  if (parent !== path && !existsSync(parent)) makeFolder(parent, mode);
  try {
    mkdirSync(path, { mode });
  } catch (error) {
    // Another process may just have made it.
    if (!isThere()) throw error;
  }
}

export function makePrivateFolder(path: string): void {
  makeFolder(path, 0o700);
}

/** Readers see the old file or the new one, also while several processes write it. */
export function writeWhole(
  path: string,
  data: string | Uint8Array | Generator<string>,
  mode = PRIVATE_FILE,
): void {
  makeFolder(dirname(path), mode === PRIVATE_FILE ? 0o700 : undefined);
  const draft = `${path}.${randomBytes(4).toString("hex")}.tmp`;
  try {
    const file = openSync(draft, "wx", mode);
    try {
      for (const piece of typeof data === "string" || data instanceof Uint8Array ? [data] : gathered(data))
        writeFileSync(file, piece);
    } finally {
      closeSync(file);
    }
    renameOver(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function* gathered(pieces: Iterable<string>): Generator<string> {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    if (text.length < WRITE_LENGTH) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** Windows refuses while another process has the old file open, as a reader or a virus scanner briefly does. */
export function renameOver(from: string, to: string): void {
  for (let tries = 1; ; tries++) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!isHeldOpen(error) || tries === RENAME_TRIES) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, tries);
    }
  }
}

/** How Windows reports a file that is open elsewhere, or is about to go once it is closed. */
export function isHeldOpen(error: unknown): boolean {
  return process.platform === "win32" && /^(EPERM|EBUSY|EACCES)$/.test(codeOf(error) ?? "");
}

/** Windows takes these for devices, in any folder and with any extension. */
export function isDeviceName(stem: string): boolean {
  return /^(con|prn|aux|nul|(com|lpt)[\d¹²³])$/i.test(stem);
}

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

export function isAlive(pid: number): boolean {
  if (pid <= 0) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Whether the process that last had a run still lives. After a restart of the machine its number is another's. */
export function statusWithoutEnd(path: string, header: EventOf<"start">, resumedBy?: number): RunStatus {
  const livedAt =
    resumedBy === undefined
      ? Date.parse(header.startedAt)
      : statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const sinceBoot = (livedAt ?? 0) >= Date.now() - uptime() * 1000 - 5000;
  return sinceBoot && isAlive(resumedBy ?? header.pid) ? "running" : "interrupted";
}

export function readBytes(path: string, offset: number, length: number): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
  } finally {
    closeSync(file);
  }
}
