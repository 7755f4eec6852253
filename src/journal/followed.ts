import { dirname } from "node:path";
import type { InputError } from "../model/errors.js";
import { eventSchema, type JournalEvent } from "../model/event.js";
import { isObject, tryJson } from "../model/json.js";
import { plural } from "../model/text.js";
import { readBytes } from "./files.js";
import { FrameStore, storedFrame, type EncodedImage } from "./frames.js";
import type { Recording } from "./journal.js";
import { JournalReader, type Place } from "./reader.js";

const MOST_DAMAGE_TOLD = 3;

/** A journal that is read on as it grows. It is only looked at, so a damaged line is left out with a warning. */
export class FollowedJournal extends JournalReader implements Recording {
  private readonly offsets: number[] = [];
  private readonly lengths: number[] = [];
  private readonly damaged = new Set<number>();

  /** How much of the file has been read. */
  get bytesRead(): number {
    return this.reached.offset;
  }

  override readOn(visit: (event: JournalEvent, place: Place) => void): Promise<void> {
    return super.readOn((event, place) => {
      this.offsets.push(place.offset);
      this.lengths.push(place.length);
      visit(event, place);
    });
  }

  eventsAt(first: number, last: number): JournalEvent[] {
    const offsets = this.offsets.slice(first, last + 1);
    const lengths = this.lengths.slice(first, last + 1);
    const [start = 0] = offsets;
    const bytes = readBytes(this.path, start, (offsets.at(-1) ?? 0) + (lengths.at(-1) ?? 0) - start);
    return offsets.flatMap((offset, index) => {
      const text = bytes.toString("utf8", offset - start, offset - start + (lengths[index] ?? 0));
      const json = tryJson(text.replace(/^\ufeff/, ""));
      return eventSchema.safeParse(json).data ?? this.uncheckedEvent(json) ?? [];
    });
  }

  get notices(): string[] {
    const lost = this.prunedAmong(this.frames.values()).length;
    const pruned = `Pruned: ${plural(lost, "frame")} of this run. Such a screen is drawn from its elements.`;
    return [...this.warnings, ...(lost > 0 ? [pruned] : [])];
  }

  prunedAmong(frames: Iterable<string>): string[] {
    return new FrameStore(dirname(this.path)).prunedAmong(frames);
  }

  frame(name: string): EncodedImage | undefined {
    return storedFrame(dirname(this.path), name);
  }

  /**
   * Requests to look and to act are a third of a long run, and its outline needs no more of them than this.
   * It also lets through an action of a later release, which can still be named and drawn.
   */
  protected override uncheckedEvent(json: unknown): JournalEvent | undefined {
    if (!isObject(json) || json.type !== "request") return undefined;
    const { seq, t, effect } = json;
    if (typeof seq !== "number" || typeof t !== "number" || !isObject(effect)) return undefined;
    const isPlain = effect.type === "observe" || (effect.type === "act" && isObject(effect.action));
    return isPlain ? ({ seq, t, type: "request", effect } as JournalEvent) : undefined;
  }

  protected override onDamage(error: InputError, line: number): void {
    if (this.damaged.has(line)) return;
    this.damaged.add(line);
    if (this.damaged.size <= MOST_DAMAGE_TOLD) this.warnings.add(`${error.message} It is left out here.`);
    else this.warnings.add(`${this.path}: more lines are damaged, and left out.`);
  }
}
