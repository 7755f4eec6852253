// What can be told of a run without parsing all its lines.
import { statSync } from "node:fs";
import { eventSchema, type JournalEvent, type RunStatus } from "../model/event.js";
import { isObject, tryJson } from "../model/json.js";
import { LARGEST_EVENT_MB } from "../model/limits.js";
import { readBytes } from "./files.js";

const EDGE_BYTES = 2048;
const CHUNK_BYTES = 2 ** 20;
const LONGEST_HEADER = 1_000_000;
/** A torn line and the whole one before it. */
const LONGEST_END = 2 * LARGEST_EVENT_MB * 2 ** 20;
const RESUMED = /\n\{"seq":\d+,"t":\d+,"type":"resumed",.*/g;

export interface End {
  events: number;
  /** Absent unless the last line closes the run. */
  status?: RunStatus;
}

function eventIn(line: string): JournalEvent | undefined {
  return eventSchema.safeParse(tryJson(line.trim())).data;
}

/** Its header, and the event after that. Either is undefined where it cannot be read. */
export function firstEvents(path: string): (JournalEvent | undefined)[] {
  for (let length = EDGE_BYTES; ; length *= 8) {
    const bytes = readBytes(path, 0, length);
    const lines = bytes.toString().split("\n", 3);
    if (lines.length === 3 || bytes.length < length || length > LONGEST_HEADER)
      return lines.slice(0, 2).map(eventIn);
  }
}

export function endOf(path: string): End {
  const { size } = statSync(path);
  for (let length = EDGE_BYTES; ; length *= 8) {
    const text = readBytes(path, Math.max(size - length, 0), length).toString();
    for (const line of text.split("\n").reverse()) {
      const json = tryJson(line);
      if (!isObject(json) || typeof json.seq !== "number") continue;
      const event = json.type === "end" ? eventIn(line) : undefined;
      return event?.type === "end" ? { events: json.seq, status: event.status } : { events: json.seq };
    }
    if (length >= Math.min(size, LONGEST_END)) return { events: 0 };
  }
}

/** The process that last took the run up, if any did. */
export function lastResumer(path: string): number | undefined {
  for (let end = statSync(path).size; end > 0; end -= CHUNK_BYTES) {
    const start = Math.max(end - CHUNK_BYTES, 0);
    // The chunks overlap, so that one of them holds the line whole.
    const text = readBytes(path, start, end - start + EDGE_BYTES).toString("latin1");
    const line = [...text.matchAll(RESUMED)].at(-1)?.[0];
    const event = line === undefined ? undefined : eventIn(line);
    if (event?.type === "resumed") return event.pid;
  }
  return undefined;
}
