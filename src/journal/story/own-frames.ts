import type { JournalEvent } from "../../model/event.js";
import { screenToPicture } from "../../model/frames.js";

/**
 * The frame of each screen, where it was taken within `part`. A run keeps one frame for screens with the same
 * elements, and one from another moment may show what no element tells of, such as a photo.
 */
export function framesTakenIn(part: JournalEvent[], run: JournalEvent[]): Map<string, string> {
  const inside = new Set(part.map(({ seq }) => seq));
  const isOwn = new Map<string, boolean>();
  const frames = new Map<string, string>();
  for (const event of run) {
    // A frame is written some time after it was taken, so any chance before that may have been the one.
    const screen = picturedAt(event);
    if (screen !== undefined) isOwn.set(screen, isOwn.get(screen) !== false && inside.has(event.seq));
    if (event.type === "frame" && isOwn.get(event.screen)) frames.set(event.screen, event.frame);
  }
  return frames;
}

/** The screen that a run takes a frame of at this event, unless it has one. */
function picturedAt(event: JournalEvent): string | undefined {
  if (event.type === "step") return screenToPicture(event);
  const value = event.type === "result" && event.status === "ok" ? event.value : undefined;
  return value?.type === "observe" && value.ocr ? value.screen : undefined;
}
