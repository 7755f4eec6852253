import { statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../model/errors.js";
import type { JournalEvent } from "../../model/event.js";
import { EVENTS_FILE } from "../files.js";
import { chartsByKey } from "../map/atlas.js";
import { JournalReader } from "../reader.js";
import { listRuns } from "../runs.js";
import type { FrameFile } from "./stock.js";

/** After this long nobody is expected to resume a run. */
const RESUMABLE_MS = 7 * 24 * 3_600_000;

export type Need = "running" | "resumable" | "mapped";

/**
 * Says why a frame must stay. A compiled skill needs none, as it holds its own small pictures; but those are made from
 * frames, by a run that has yet to end and whenever a map's skills are written.
 */
export async function needsAmong(
  root: string,
  frames: FrameFile[],
): Promise<(frame: FrameFile) => Need | undefined> {
  const framed = new Set(frames.map(({ run }) => run));
  const runs = new Map<string, Need>();
  for (const { id, path, status } of listRuns(root)) {
    if (!framed.has(id)) continue;
    if (status === "running") runs.set(id, "running");
    else if (status === "interrupted" && (await isResumable(path))) runs.set(id, "resumable");
  }
  const mapped = await mappedAmong(root, frames, framed);
  return ({ run, name }) => runs.get(run) ?? (mapped.has(`${run}/${name}`) ? "mapped" : undefined);
}

/** It died in a call. */
async function isResumable(path: string): Promise<boolean> {
  if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > RESUMABLE_MS) return false;
  let open = 0;
  await readSound(path, ({ type }) => void (open += Number(type === "call") - Number(type === "done")));
  return open > 0;
}

/** The latest picture of each screen of each map. */
async function mappedAmong(root: string, frames: FrameFile[], framed: Set<string>): Promise<Set<string>> {
  const stored = new Set(frames.map(({ run, name }) => `${run}/${name}`));
  const mapped = new Set<string>();
  for (const { map } of Object.values(await chartsByKey(root))) {
    const wanted = new Set([
      ...map.places.flatMap(({ views }) => views.map(({ screen }) => screen)),
      ...map.ways.flatMap((way) => way?.after ?? []),
    ]);
    for (const run of map.runs.toReversed()) {
      if (wanted.size === 0 || !framed.has(run)) continue;
      await readSound(join(root, run, EVENTS_FILE), (event) => {
        if (event.type !== "frame") return;
        const key = `${run}/${event.frame}`;
        if (stored.has(key) && wanted.delete(event.screen)) mapped.add(key);
      });
    }
  }
  return mapped;
}

/** Reads up to the first damaged line, if there is one. */
async function readSound(path: string, visit: (event: JournalEvent) => void): Promise<void> {
  try {
    await new JournalReader(path).read(visit);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}
