import { createReadStream } from "node:fs";
import { dirname } from "node:path";
import { InputError, messageOf } from "../model/errors.js";
import {
  eventSchema,
  eventTypes,
  FORMAT_VERSION,
  type EventOf,
  type JournalEvent,
  type RunStatus,
} from "../model/event.js";
import { firstIssue } from "../model/issues.js";
import { isObject, sameJson, tryJson } from "../model/json.js";
import { LARGEST_EVENT_MB } from "../model/limits.js";
import type { Screen } from "../model/screen.js";
import { readBytes, statusWithoutEnd } from "./files.js";
import { FrameStore } from "./frames.js";
import type { Journal } from "./journal.js";

const CHUNK_BYTES = 256 * 1024;
const SCREENS_IN_MEMORY = 256;
const NEWLINE = 0x0a;
const RESTORE = "The journal was edited or damaged: mend that line, or restore the file.";

/** Where a line lies. */
export interface Place {
  line: number;
  offset: number;
  length: number;
}

/** How far a file has been read: the bytes, the whole lines and the last `seq`. */
interface Cursor {
  offset: number;
  line: number;
  seq: number;
}

/** The screens of one run or more, once their journals have been read. */
export interface Screens {
  readonly header: Pick<EventOf<"start">, "id" | "target">;
  screen(id: string): Screen;
  /** Undefined where none was kept, or it is gone. */
  picture(id: string): Buffer | undefined;
  /** It had a picture, which has been pruned. */
  lostPicture?(id: string): boolean;
}

/** Streams an events file. It keeps where each screen lies, and only a few screens themselves. */
export class JournalReader implements Journal, Screens {
  /** Faults that lose nothing that is there, such as a torn last line. */
  readonly warnings = new Set<string>();
  /** The picture of each screen that has one, as far as the file has been read. */
  readonly frames = new Map<string, string>();
  /** Whether an exploration has ended in what has been read. */
  hasExplored = false;
  private start?: EventOf<"start">;
  private resumedBy?: number;
  private torn = "";
  private readonly followed: Cursor = { offset: 0, line: 0, seq: 0 };
  private lastFollowed?: { event: JournalEvent; place: Place };
  private readonly places = new Map<string, Place>();
  private readonly screens = new Map<string, Screen>();

  constructor(readonly path: string) {}

  /** Known once `read` has begun. */
  get header(): EventOf<"start"> {
    if (!this.start)
      throw new InputError(
        `${this.path} is empty, so it is not a journal. Choose a run from \`reprise runs\`.`,
      );
    return this.start;
  }

  get statusWithoutEnd(): RunStatus {
    return statusWithoutEnd(this.path, this.header, this.resumedBy);
  }

  read(visit: (event: JournalEvent) => boolean | void): Promise<void> {
    return this.readFrom({ offset: 0, line: 0, seq: 0 }, (event) => visit(event));
  }

  /** Visits the events that no earlier call of it has. */
  readOn(visit: (event: JournalEvent, place: Place) => void): Promise<void> {
    return this.readFrom(this.followed, (event, place) => {
      this.lastFollowed = { event, place };
      visit(event, place);
    });
  }

  /** How far `readOn` has come. */
  get reached(): Readonly<Cursor> {
    return this.followed;
  }

  /** False once the file has been cut or replaced, so that `readOn` would not go on from what it has read. */
  get canReadOn(): boolean {
    const last = this.lastFollowed;
    return !last || sameJson(this.reread(last.place), last.event);
  }

  /** Moves the cursor past each whole line that it reads. */
  private async readFrom(
    cursor: Cursor,
    visit: (event: JournalEvent, place: Place) => boolean | void,
  ): Promise<void> {
    const take = (text: string, length: number): boolean => {
      const place = { line: cursor.line + 1, offset: cursor.offset, length };
      const event = text.trim() === "" ? undefined : this.eventAt(text, place, cursor);
      cursor.offset += length;
      return !event || visit(event, place) !== false;
    };
    let rest: Buffer = Buffer.alloc(0);
    for await (const chunk of this.chunks(cursor.offset)) {
      const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
      let from = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, (from = end + 1))) {
        if (!take(bytes.toString("utf8", from, end), end - from)) return;
        cursor.offset += 1;
        cursor.line += 1;
      }
      rest = bytes.subarray(from);
      if (rest.length > LARGEST_EVENT_MB * 2 ** 20)
        throw new InputError(
          `${this.path}:${cursor.line + 1}: this line is over ${LARGEST_EVENT_MB} MB. ${RESTORE}`,
        );
    }
    const tail = rest.toString("utf8");
    // What was torn may since have been written to its end.
    this.warnings.delete(this.torn);
    if (cursor.seq > 0 && tail.trim() !== "" && tryJson(tail) === undefined) {
      this.torn = `${this.path}:${cursor.line + 1}: the last line is torn, as a crash leaves it, and is left out. Everything before it is read; nothing needs mending.`;
      this.warnings.add(this.torn);
    } else {
      take(tail, rest.length);
    }
    void this.header;
  }

  /** Meets a line after the first that cannot be read. Reading goes on if it returns. */
  protected onDamage?(error: InputError, line: number): void;

  /** A line that need not be checked in full, as its event. */
  protected uncheckedEvent?(json: unknown): JournalEvent | undefined;

  private eventAt(text: string, place: Place, cursor: Cursor): JournalEvent | undefined {
    try {
      const { seq, event } = this.parse(text, place, cursor.seq === 0);
      if (seq !== cursor.seq + 1 && this.warnings.size === 0) {
        this.warnings.add(
          `${this.path}:${place.line}: seq ${seq} follows ${cursor.seq}: lines were removed or moved. It is read as it stands.`,
        );
      }
      cursor.seq = seq;
      return event;
    } catch (error) {
      if (!this.onDamage || cursor.seq === 0 || !(error instanceof InputError)) throw error;
      this.onDamage(error, place.line);
      return undefined;
    }
  }

  get screenIds(): string[] {
    return [...this.places.keys()];
  }

  /** A screen that an event read so far has named. */
  screen(id: string): Screen {
    const screen = this.screens.get(id) ?? this.eventOf("screen", this.places.get(id)).screen;
    this.remember(id, screen);
    return screen;
  }

  holds(id: string): boolean {
    return this.places.has(id);
  }

  picture(id: string): Buffer | undefined {
    const frame = this.frames.get(id);
    try {
      return frame === undefined ? undefined : new FrameStore(dirname(this.path)).get(frame).bytes;
    } catch {
      return undefined;
    }
  }

  lostPicture(id: string): boolean {
    const frame = this.frames.get(id);
    return frame !== undefined && !new FrameStore(dirname(this.path)).has(frame);
  }

  private async *chunks(start: number): AsyncGenerator<Buffer> {
    try {
      yield* createReadStream(this.path, { start, highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>;
    } catch (error) {
      throw new InputError(
        `${this.path} cannot be read (${messageOf(error)}). Choose a run from \`reprise runs\`.`,
      );
    }
  }

  private parse(text: string, place: Place, isFirst: boolean): { seq: number; event?: JournalEvent } {
    const fail = (message: string) => new InputError(`${this.path}:${place.line}: ${message}`);
    const json = tryJson(isFirst ? text.replace(/^\ufeff/, "") : text);
    if (isFirst) checkHeader(json, text, fail);
    if (!isObject(json)) throw fail(`this line is not a JSON object. ${RESTORE}`);
    // A later release may add kinds of event without a new format.
    if (typeof json.type === "string" && typeof json.seq === "number" && !eventTypes.has(json.type)) {
      return { seq: json.seq };
    }
    const unchecked = this.uncheckedEvent?.(json);
    if (unchecked) return { seq: unchecked.seq, event: unchecked };
    const parsed = eventSchema.safeParse(json);
    if (!parsed.success) throw fail(`${firstIssue(parsed.error)}. ${RESTORE}`);
    const event = parsed.data;
    if (event.type === "start") {
      if (!isFirst) throw fail("a second run starts here. Keep one run in each file.");
      this.start = event;
    } else if (event.type === "resumed") {
      this.resumedBy = event.pid;
    } else if (event.type === "explored") {
      this.hasExplored = true;
    } else if (event.type === "frame") {
      this.frames.set(event.screen, event.frame);
    } else if (event.type === "screen") {
      this.places.set(event.id, place);
      this.remember(event.id, event.screen);
    }
    const unknown = screensNamedBy(event).find((id) => id !== undefined && !this.places.has(id));
    if (unknown !== undefined)
      throw fail(`it names the screen ${unknown}, which no earlier line holds. ${RESTORE}`);
    return { seq: event.seq, event };
  }

  private remember(id: string, screen: Screen): void {
    this.screens.delete(id);
    this.screens.set(id, screen);
    if (this.screens.size > SCREENS_IN_MEMORY) this.screens.delete(this.screens.keys().next().value ?? "");
  }

  /** A line that has been read before. */
  protected eventOf<Type extends JournalEvent["type"]>(type: Type, place: Place | undefined): EventOf<Type> {
    const event = place && this.reread(place);
    if (event?.type !== type)
      throw new InputError(`${this.path} changed while it was being read. Try again.`);
    return event as EventOf<Type>;
  }

  private reread({ offset, length }: Place): JournalEvent | undefined {
    try {
      return eventSchema.safeParse(tryJson(readBytes(this.path, offset, length).toString().trim())).data;
    } catch {
      return undefined;
    }
  }
}

function screensNamedBy(event: JournalEvent): (string | undefined)[] {
  if (event.type === "step") return [event.before, event.after, ...(event.via ?? [])];
  return event.type === "result" && event.status === "ok" && event.value.type === "observe"
    ? [event.value.screen]
    : [];
}

function checkHeader(json: unknown, text: string, fail: (message: string) => InputError): void {
  if (text.includes("\0")) throw fail("this file is not UTF-8. Save it as UTF-8.");
  if (isObject(json) && typeof json.format === "number" && json.format > FORMAT_VERSION) {
    throw fail(
      `this journal has format version ${json.format}, from a newer reprise; this one reads up to ${FORMAT_VERSION}. Update reprise.`,
    );
  }
  if (!isObject(json) || json.type !== "start") {
    throw fail(
      'this is not the "start" line that opens a journal. Give the events.jsonl of a run from `reprise runs`.',
    );
  }
}
