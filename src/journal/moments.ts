import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { EventOf, JournalEvent } from "../model/event.js";
import type { Screen } from "../model/screen.js";
import { SnapshotError } from "../model/snapshot.js";
import { stepSnapshotId, type Moment } from "../screen/inspect/moments.js";
import { FRAMES_FOLDER, FrameStore } from "./frames.js";
import { JournalReader, type Place } from "./reader.js";

export const HIERARCHIES = "hierarchies";

/** What a run kept of one step's screen. */
export interface Kept {
  id: string;
  /** Of the screen that its step began on, or else of the step before. */
  earlier?: string;
  capturedAt: string;
  target: string;
  screen: Screen;
  /** Files. */
  hierarchy?: string;
  frame?: string;
  /** It had a frame, which is gone. */
  isPruned: boolean;
}

/** With `call`, the last step of that call. */
export type Which = Omit<Moment, "run"> & { call?: number };

interface Sighting {
  /** Where the step began, as `show` numbers it. */
  seq: number;
  call: number;
  place: Place;
  read?: { file?: string; frame?: string };
}

/** Notes where each step that saw a screen lies, so that a question reads only what was written since the last. */
export class StepReader extends JournalReader {
  private readonly seen: Sighting[] = [];
  private lastStep?: { seq: number; sighting?: Sighting };

  /** The step and the one before it. None where the run has no such seq. */
  async find({ seq, call }: Which): Promise<(Sighting & { fact: EventOf<"step"> })[]> {
    await this.readOn((event, place) => this.note(event, place));
    if ((seq ?? 0) > this.reached.seq) return [];
    const end = this.seen.findLastIndex(
      (one) => one.seq <= (seq ?? Infinity) && one.call <= (call ?? Infinity),
    );
    const found = this.seen.slice(Math.max(end - 1, 0), end + 1).reverse();
    return found.map((sighting) => ({ ...sighting, fact: this.eventOf("step", sighting.place) }));
  }

  private note(event: JournalEvent, place: Place): void {
    const { lastStep } = this;
    if (event.type === "step") {
      const seq = Math.max(event.call, (lastStep?.seq ?? 0) + 1);
      const sighting = (event.after ?? event.before) ? { seq, call: event.call, place } : undefined;
      if (sighting) this.seen.push(sighting);
      this.lastStep = { seq: event.seq, sighting };
    } else if (event.type === "result" && event.status === "ok" && event.value.type === "hierarchy") {
      if (lastStep?.sighting) lastStep.sighting.read = event.value;
    }
  }
}

/** Finds the step that holds a seq. One that saw no screen, such as a mark, has that of the step before. */
export async function keptAt(journal: StepReader, which: Which): Promise<Kept> {
  const { seq, before = false } = which;
  const [last, previous] = await journal.find(which);
  const { id: run, startedAt } = journal.header;
  if (!last) {
    const fault =
      seq === undefined ? "no step that saw a screen" : `no step that had seen a screen at seq ${seq}`;
    throw new SnapshotError(
      "SNAPSHOT_NOT_FOUND",
      `Run ${run} has ${fault}. \`reprise show\` lists its steps.`,
    );
  }
  const { fact, read } = last;
  const screen = (before ? (fact.before ?? fact.after) : (fact.after ?? fact.before)) ?? "";
  const acted = !before && fact.before !== undefined && fact.after !== undefined && fact.actions > 0;
  const fileIn = (folder: string, name: string | undefined) =>
    [join(dirname(journal.path), folder, basename(name ?? ""))].find((path) => name && existsSync(path));
  const named = read?.frame ?? journal.frames.get(screen);
  const frame = fileIn(FRAMES_FOLDER, named);
  return {
    id: stepSnapshotId(run, last.seq, before),
    earlier: acted ? stepSnapshotId(run, last.seq, true) : previous && stepSnapshotId(run, previous.seq),
    capturedAt: new Date(Date.parse(startedAt) + fact.t).toISOString(),
    target: fact.target,
    screen: journal.screen(screen),
    hierarchy: fileIn(HIERARCHIES, read?.file),
    frame,
    isPruned:
      named !== undefined && !frame && new FrameStore(dirname(journal.path)).prunedAmong([named]).length > 0,
  };
}
