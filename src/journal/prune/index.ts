import { rmSync } from "node:fs";
import { InputError, messageOf } from "../../model/errors.js";
import { plural } from "../../model/text.js";
import { needsAmong, type Need } from "./needs.js";
import { bytesOf, framesUnder, sizeText, type FrameFile } from "./stock.js";
import { Tally } from "./tally.js";

export interface PruneOptions {
  keepBytes: number;
  /** Nothing is removed unless the frames take more than this. By default, `keepBytes`. */
  capBytes?: number;
  dryRun?: boolean;
}

interface Amount {
  frames: number;
  bytes: number;
}

export interface Pruned {
  dryRun: boolean;
  keepBytes: number;
  removed: Amount;
  /** The runs that lost frames. */
  runs: string[];
  left: Amount;
  /** Of what is left, the bytes that may not go. Absent where nothing had to. */
  needed?: Record<Need, number>;
}

const needWords: Record<Need, string> = {
  running: "runs that are still going",
  resumable: "runs that can be resumed",
  mapped: "maps and their skills",
};

/** Removes the oldest frames of the runs under `root` until the rest fit. It touches no other file of a run. */
export async function pruneFrames(
  root: string,
  { keepBytes, capBytes = keepBytes, dryRun = false }: PruneOptions,
): Promise<Pruned> {
  const frames = await framesUnder(root);
  let bytes = bytesOf(frames);
  const needOf = bytes > capBytes ? await needsAmong(root, frames) : undefined;
  const needed = { running: 0, resumable: 0, mapped: 0 };
  const removed: FrameFile[] = [];
  for (const frame of needOf ? frames : []) {
    const need = needOf?.(frame);
    if (need) needed[need] += frame.bytes;
    if (need || bytes <= keepBytes) continue;
    if (!dryRun) remove(frame);
    removed.push(frame);
    bytes -= frame.bytes;
  }
  const held = needed.running + needed.resumable + needed.mapped;
  if (!dryRun && frames.length > 0) new Tally(root).set({ needed: held, spare: bytes - held });
  return {
    dryRun,
    keepBytes,
    removed: { frames: removed.length, bytes: bytesOf(removed) },
    runs: [...new Set(removed.map(({ run }) => run))],
    left: { frames: frames.length - removed.length, bytes },
    needed: needOf && needed,
  };
}

function remove({ path }: FrameFile): void {
  try {
    rmSync(path, { force: true });
  } catch (error) {
    throw new InputError(
      `${path} cannot be removed (${messageOf(error)}). Check who may write to its folder.`,
    );
  }
}

export function prunedText({ dryRun, keepBytes, removed, runs, left, needed }: Pruned): string {
  const amount = ({ frames, bytes }: Amount) => `${plural(frames, "frame")} (${sizeText(bytes)})`;
  const lead =
    removed.frames === 0
      ? "No frame was pruned."
      : `${dryRun ? "Would prune" : "Pruned"} the oldest ${amount(removed)} of ${plural(runs.length, "run")}; their events stay.`;
  const reasons = Object.entries(needWords).flatMap(([need, words]) => {
    const bytes = needed?.[need as Need];
    return bytes ? `${sizeText(bytes)} for ${words}` : [];
  });
  const why =
    left.bytes > keepBytes && reasons.length > 0
      ? ` That is over ${sizeText(keepBytes)}, but they are needed: ${reasons.join(", ")}.`
      : "";
  return `${lead} Left: ${amount(left)}.${why}`;
}
