import { dirname } from "node:path";
import { readTree, stampOf } from "../../effects/inspect/files.js";
import { keptAt, StepReader, type Which } from "../../journal/moments.js";
import { documentOf, hierarchyOf } from "../../screen/inspect/assemble.js";
import { treeOf, type Snapshot } from "../../screen/inspect/snapshot.js";

export interface StepSnapshot extends Snapshot {
  /** The id of what a diff compares it with by default. */
  earlier?: string;
}

const RUNS_FOLLOWED = 4;

/** By their files, the least lately used first. */
const readers = new Map<string, StepReader>();
let latest: { key: string; snapshot: StepSnapshot } | undefined;

async function keptIn(events: string, moment: Which) {
  const known = readers.get(events);
  // No other question may use the reader meanwhile.
  readers.delete(events);
  const journal = known?.canReadOn ? known : new StepReader(events);
  try {
    return { ...(await keptAt(journal, moment)), warnings: [...journal.warnings] };
  } finally {
    readers.set(events, journal);
    for (const path of [...readers.keys()].slice(0, -RUNS_FOLLOWED)) readers.delete(path);
  }
}

/** A step of the run in this events file: the hierarchy that was read there, or else its screen's elements. */
export async function stepSnapshot(events: string, moment: Which): Promise<StepSnapshot> {
  // Questions about one snapshot come in a row.
  const key = [events, stampOf(events), moment.call, moment.seq, moment.before].join();
  if (latest?.key === key) return latest.snapshot;
  const kept = await keptIn(events, moment);
  const { id, earlier, capturedAt, target, screen, hierarchy, frame, isPruned, warnings } = kept;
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
    notes: [...tree.notes, ...unsettled, ...pruned, ...warnings],
  };
  latest = { key, snapshot };
  return snapshot;
}
