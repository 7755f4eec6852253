import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { EventOf } from "../model/event.js";
import type { Screen } from "../model/screen.js";
import { SnapshotError } from "../model/snapshot.js";
import { stepSnapshotId, type Moment } from "../screen/inspect/moments.js";
import { FRAMES_FOLDER, FrameStore } from "./frames.js";
import type { JournalReader } from "./reader.js";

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

/** Finds the step that holds a seq. One that saw no screen, such as a mark, has that of the step before. */
export async function keptAt(journal: JournalReader, { seq, call, before = false }: Which): Promise<Kept> {
  const seen: Sighting[] = [];
  let [served, lastSeq] = [0, 0];
  await journal.read((event) => {
    lastSeq = event.seq;
    const latest = seen.at(-1);
    if (event.type === "step") {
      const start = Math.max(event.call, served + 1);
      served = event.seq;
      const isReached = start <= (seq ?? Infinity) && event.call <= (call ?? Infinity);
      if (isReached && (event.after ?? event.before)) seen.push({ seq: start, fact: event });
      if (seen.length > 2) seen.shift();
    } else if (event.type === "result" && event.status === "ok" && event.value.type === "hierarchy") {
      if (latest?.fact.seq === served) latest.read = event.value;
    }
  });
  const { id: run, startedAt } = journal.header;
  const [last, previous] = seen.toReversed();
  if (!last || (seq ?? 0) > lastSeq) {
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
