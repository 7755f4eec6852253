import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { FRAMES_FOLDER } from "../frames.js";

export const MEGABYTE = 1_000_000;
/** A frame, or the draft of one that a crash left. Anything else in the folder is not ours to remove. */
const FRAME_NAME = /^[0-9a-f]{24}\.(png|jpg)(\.[0-9a-f]+\.tmp)?$/;

export interface FrameFile {
  run: string;
  name: string;
  path: string;
  bytes: number;
  writtenAt: number;
}

/** The frames of all runs under `root`, oldest first. No link is followed. */
export async function framesUnder(root: string): Promise<FrameFile[]> {
  const frames: FrameFile[] = [];
  for (const run of await readdir(root, { withFileTypes: true }).catch(() => [])) {
    const folder = join(root, run.name, FRAMES_FOLDER);
    if (!run.isDirectory() || !(await statsOf(folder))?.isDirectory()) continue;
    for (const name of await readdir(folder).catch(() => [])) {
      const path = join(folder, name);
      const stats = FRAME_NAME.test(name) ? await statsOf(path) : undefined;
      if (stats?.isFile())
        frames.push({ run: run.name, name, path, bytes: stats.size, writtenAt: stats.mtimeMs });
    }
  }
  return frames.sort((one, other) => one.writtenAt - other.writtenAt);
}

/** Another process may be pruning too. */
function statsOf(path: string) {
  return lstat(path).catch(() => undefined);
}

export function bytesOf(frames: FrameFile[]): number {
  return frames.reduce((total, { bytes }) => total + bytes, 0);
}

export function sizeText(bytes: number): string {
  const [unit, name] = bytes >= 1e9 ? [1e9, "GB"] : bytes >= MEGABYTE ? [MEGABYTE, "MB"] : [1e3, "KB"];
  return `${Number((bytes / unit).toFixed(1))} ${name}`;
}
