import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { EventOf } from "../model/event.js";
import type { Screen } from "../model/screen.js";
import { SnapshotError } from "../model/snapshot.js";
import { stepSnapshotId, type Moment } from "../screen/inspect/moments.js";
import { FRAMES_FOLDER, FrameStore } from "./frames.js";
import { JournalReader, type Cursor } from "./reader.js";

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
  fact: EventOf<"step">;
  read?: { file?: string; frame?: string };
}

/** Reads a run up to a step. It keeps its place, so each live inspection reads only what was written since the last. */
export class StepReader extends JournalReader {
  private readonly cursor: Cursor = { offset: 0, line: 0, seq: 0 };
  /** The last two steps that saw a screen. */
  private readonly seen: Sighting[] = [];
  private lastStep?: EventOf<"step">;
  private hasSkipped = false;

  /** Whether going on from here finds the step that a new reader would. */
  canReach({ seq, call }: Which): boolean {
    return !this.hasSkipped && seq === undefined && call !== undefined && call >= (this.lastStep?.call ?? 0);
  }

  /** The step and the one before it. None where the run has no such seq. */
  async readTo({ seq, call }: Which): Promise<Sighting[]> {
    const { seen } = this;
    await this.readFrom(this.cursor, (event) => {
      const latest = seen.at(-1);
      if (event.type === "step") {
        const start = Math.max(event.call, (this.lastStep?.seq ?? 0) + 1);
        this.lastStep = event;
        if (start > (seq ?? Infinity) || event.call > (call ?? Infinity)) this.hasSkipped = true;
        else if (event.after ?? event.before) seen.push({ seq: start, fact: event });
        if (seen.length > 2) seen.shift();
      } else if (event.type === "result" && event.status === "ok" && event.value.type === "hierarchy") {
        if (latest && latest.fact === this.lastStep) latest.read = event.value;
      }
    });
    return (seq ?? 0) > this.cursor.seq ? [] : seen.toReversed();
  }
}

/** Finds the step that holds a seq. One that saw no screen, such as a mark, has that of the step before. */
export async function keptAt(journal: StepReader, which: Which): Promise<Kept> {
  const { seq, before = false } = which;
  const [last, previous] = await journal.readTo(which);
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
