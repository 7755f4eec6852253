import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf } from "../model/errors.js";
import { sha256, writeWhole } from "./files.js";

export const FRAMES_FOLDER = "frames";

export interface EncodedImage {
  bytes: Buffer;
  format: "png" | "jpeg";
}

export interface StoredImage extends EncodedImage {
  path: string;
}

export class FrameFailure extends Error {}

/** A run's pictures, each in a file named by its hash. */
export class FrameStore {
  private readonly folder: string;

  constructor(
    runFolder: string,
    private readonly onStored?: (bytes: number) => void,
  ) {
    this.folder = join(runFolder, FRAMES_FOLDER);
  }

  /** Returns the frame's name. */
  put({ bytes, format }: EncodedImage): string {
    const name = `${sha256(bytes).slice(0, 24)}.${format === "png" ? "png" : "jpg"}`;
    if (existsSync(join(this.folder, name))) return name;
    try {
      writeWhole(join(this.folder, name), bytes);
    } catch (error) {
      throw new FrameFailure(
        `A picture cannot be kept in ${this.folder} (${messageOf(error)}). Free some space, as \`reprise prune --keep 0\` does, or check who may write there.`,
      );
    }
    this.onStored?.(bytes.length);
    return name;
  }

  has(name: string): boolean {
    return existsSync(join(this.folder, basename(name)));
  }

  /** Those that are gone. Pruning leaves the folder, so an events file that was copied alone has lost none. */
  prunedAmong(names: Iterable<string>): string[] {
    try {
      const stored = new Set(readdirSync(this.folder));
      return [...new Set(names)].filter((name) => !stored.has(name));
    } catch {
      return [];
    }
  }

  get(name: string): StoredImage {
    const path = join(this.folder, basename(name));
    return { path, bytes: readFileSync(path), format: name.endsWith(".png") ? "png" : "jpeg" };
  }
}

/** Undefined where it is gone, or is no picture: the run may be someone else's, and a frame a link to any file. */
export function storedFrame(runFolder: string, name: string): EncodedImage | undefined {
  try {
    const { bytes } = new FrameStore(runFolder).get(name);
    if (bytes.toString("latin1", 0, 4) === "\x89PNG") return { bytes, format: "png" };
    return bytes.toString("latin1", 0, 3) === "\xff\xd8\xff" ? { bytes, format: "jpeg" } : undefined;
  } catch {
    return undefined;
  }
}
