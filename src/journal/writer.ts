import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fsyncSync,
  openSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Subject, type Observable } from "rxjs";
import { InputError, messageOf } from "../model/errors.js";
import {
  BEHAVIOUR_VERSION,
  FORMAT_VERSION,
  type EventOf,
  type JournalEvent,
  type Unstamped,
} from "../model/event.js";
import { tryJson } from "../model/json.js";
import type { Screen } from "../model/screen.js";
import { debug } from "./debug.js";
import { EVENTS_FILE, makePrivateFolder, PRIVATE_FILE, sha256 } from "./files.js";

export type RunHeader = Pick<EventOf<"start">, "version" | "command" | "cwd" | "target" | "tuning">;

/** Where a journal that another process began has got to. */
export interface Continuation {
  id: string;
  seq: number;
  t: number;
  screens: string[];
}

/** The journal cannot be written, so nothing more may be done in this run. */
export class JournalFailure extends InputError {
  constructor(path: string, cause: unknown) {
    super(
      `The journal at ${path} cannot be written (${messageOf(cause)}), so no more actions are taken. Free some space (\`reprise prune --keep 0\` removes old frames) or set REPRISE_HOME, then start reprise again.`,
    );
  }
}

export function screenId(screen: Screen): string {
  return sha256(JSON.stringify(screen)).slice(0, 16);
}

/** Appends one run's events. Lines gather in memory until `flush`, so a turn of the loop is one write. */
export class JournalWriter {
  readonly id: string;
  readonly folder: string;
  readonly path: string;
  /** Each event, once it is in the file. */
  readonly events: Observable<JournalEvent>;

  private readonly subject = new Subject<JournalEvent>();
  private readonly origin: number = performance.now();
  private readonly screens = new Set<string>();
  private readonly file: number;
  private unwritten: JournalEvent[] = [];
  private seq = 0;
  private failure?: JournalFailure;
  private closed = false;

  /** Starts a run under `place`, a folder; or goes on with one, where `place` is its events file. */
  constructor(place: string, from: RunHeader | Continuation) {
    this.events = this.subject.asObservable();
    const startedAt = new Date().toISOString();
    const digits = startedAt.replace(/\D/g, "");
    const isNew = "version" in from;
    this.id = isNew
      ? `${digits.slice(0, 8)}-${digits.slice(8, 14)}-${digits.slice(14)}${randomBytes(2).toString("hex")}`
      : from.id;
    this.path = isNew ? join(place, this.id, EVENTS_FILE) : place;
    this.folder = dirname(this.path);
    try {
      if (isNew) makePrivateFolder(this.folder);
      else mendEnd(this.path);
      this.file = openSync(this.path, isNew ? "ax" : "a", PRIVATE_FILE);
      for (const folder of [this.folder, dirname(this.folder)]) syncFolder(folder);
    } catch (error) {
      if (isNew) discard(this.folder);
      throw new JournalFailure(this.path, error);
    }
    if (isNew) {
      const versions = { format: FORMAT_VERSION, behaviour: BEHAVIOUR_VERSION };
      this.append({ type: "start", ...versions, id: this.id, startedAt, pid: process.pid, ...from });
      try {
        this.flush();
      } catch (error) {
        closeSync(this.file);
        discard(this.folder);
        throw error;
      }
    } else {
      [this.seq, this.origin, this.screens] = [from.seq, this.origin - from.t, new Set(from.screens)];
    }
  }

  /** The time for which no process had the run does not count. */
  get elapsedMs(): number {
    return Math.round(performance.now() - this.origin);
  }

  /** Returns the event's seq. */
  append(event: Unstamped): number {
    if (this.failure) throw this.failure;
    if (this.closed) throw new Error("The run has ended.");
    this.unwritten.push({ seq: ++this.seq, t: this.elapsedMs, ...event });
    return this.seq;
  }

  /** A screen that repeats is written once. */
  appendScreen(id: string, screen: Screen): void {
    if (!this.screens.has(id)) this.append({ type: "screen", id, screen });
    this.screens.add(id);
  }

  /** With `durably`, the lines have reached the disk when it returns. */
  flush(durably = false): void {
    if (this.failure) throw this.failure;
    const events = this.unwritten;
    this.unwritten = [];
    try {
      const bytes = Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
      for (let written = 0; written < bytes.length;) written += writeSync(this.file, bytes, written);
      if (durably) fdatasyncSync(this.file);
    } catch (error) {
      // The file may now end in half a line. Anything appended after it would make that line corrupt.
      throw (this.failure = new JournalFailure(this.path, error));
    }
    for (const event of events) {
      debug(() => `run ${this.id} ${JSON.stringify(event)}`);
      this.subject.next(event);
    }
  }

  close(status: EventOf<"end">["status"]): void {
    if (this.closed) return;
    try {
      if (this.failure) return;
      this.append({ type: "end", status });
      this.flush(true);
    } finally {
      this.closed = true;
      closeSync(this.file);
      this.subject.complete();
    }
  }
}

/** A run that could not begin leaves nothing, or each call on a full disk would leave a folder. */
function discard(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // What kept it from being written may keep it from being removed.
  }
}

/** A synced line is lost all the same if its file's name is not on disk. Windows cannot sync a folder. */
function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const folder = openSync(path, "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** Takes away a torn last line, which nothing was ever done about, and ends a whole one. */
function mendEnd(path: string): void {
  const bytes = readFileSync(path);
  const end = bytes.lastIndexOf("\n") + 1;
  if (end === bytes.length) return;
  if (tryJson(bytes.toString("utf8", end)) === undefined) truncateSync(path, end);
  else appendFileSync(path, "\n");
}
