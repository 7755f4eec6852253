import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { sha256, writeWhole } from "./files.js";

export interface EncodedImage {
  bytes: Buffer;
  format: "png" | "jpeg";
}

export interface StoredImage extends EncodedImage {
  path: string;
}

/** A run's pictures, each in a file named by its hash. */
export class FrameStore {
  private readonly folder: string;

  constructor(runFolder: string) {
    this.folder = join(runFolder, "frames");
  }

  /** Returns the frame's name. */
  put({ bytes, format }: EncodedImage): string {
    const name = `${sha256(bytes).slice(0, 24)}.${format === "png" ? "png" : "jpg"}`;
    if (!existsSync(join(this.folder, name))) writeWhole(join(this.folder, name), bytes);
    return name;
  }

  get(name: string): StoredImage {
    const path = join(this.folder, basename(name));
    return { path, bytes: readFileSync(path), format: name.endsWith(".png") ? "png" : "jpeg" };
  }
}
