import { dirname } from "node:path";
import { readTree, stampOf } from "../../effects/inspect/files.js";
import { keptAt, StepReader, type Which } from "../../journal/moments.js";
import { documentOf, hierarchyOf } from "../../screen/inspect/assemble.js";
import { treeOf, type Snapshot } from "../../screen/inspect/snapshot.js";

export interface StepSnapshot extends Snapshot {
  /** The id of what a diff compares it with by default. */
  earlier?: string;
}

let latest: { key: string; snapshot: StepSnapshot; journal: StepReader } | undefined;

/** A step of the run in this events file: the hierarchy that was read there, or else its screen's elements. */
export async function stepSnapshot(events: string, moment: Which): Promise<StepSnapshot> {
  // Questions about one snapshot come in a row, and a long journal is slow to read.
  const key = [events, stampOf(events), moment.call, moment.seq, moment.before].join();
  if (latest?.key === key) return latest.snapshot;
  const goesOn = latest?.journal.path === events && latest.journal.canReach(moment);
  const journal = (goesOn && latest?.journal) || new StepReader(events);
  // No other question may use the reader meanwhile.
  latest = undefined;
  const { id, earlier, capturedAt, target, screen, hierarchy, frame, isPruned } = await keptAt(
    journal,
    moment,
  );
  const phone = /^(sim|iphone)\b/.test(target) || screen.elements.some(({ role }) => role === "status");
  const from = { ...screen, id, capturedAt, target, phone };
  const tree = hierarchy ? readTree(hierarchy) : treeOf(documentOf(hierarchyOf(screen), from));
  const unsettled = screen.busy ? [`The screen had not settled: ${screen.busy}.`] : [];
  const pruned = isPruned ? ["Its frame was pruned, so nothing is measured from its pixels."] : [];
  const snapshot = {
    ...{
      ...tree,
      id,
      earlier,
      capturedAt,
      folder: dirname(events),
      file: hierarchy ?? events,
      screenshot: frame,
    },
    document: { ...tree.document, snapshot_id: id, captured_at: capturedAt },
    notes: [...tree.notes, ...unsettled, ...pruned, ...journal.warnings],
  };
  latest = { key, snapshot, journal };
  return snapshot;
}
