import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Size } from "../model/screen.js";
import { programNamed } from "./programs.js";

/** An animated picture is put together in memory. */
export const MOST_FRAMES = { movie: 20_000, animation: 500 };
const LONGEST_DELAY_MS = 65_535;

const ffmpeg = (...args: string[]) =>
  promisify(execFile)(programNamed("ffmpeg"), ["-nostdin", "-loglevel", "error", ...args]);

/** A video of pictures that were taken before. Without ffmpeg it is an animated picture. Returns its path. */
export async function writeSlideshow(
  pictures: { bytes: Buffer; ms: number }[],
  size: Size,
  stem: string,
): Promise<string> {
  const { default: sharp } = await import("sharp");
  const path = `${stem}.${(await hasFfmpeg()) ? "webm" : "webp"}`;
  const folder = mkdtempSync(join(tmpdir(), "reprise-video-"));
  try {
    const stills: Still[] = [];
    // ffmpeg joins only pictures of one format.
    for (const { bytes, ms } of pictures.slice(-MOST_FRAMES.animation)) {
      const file = join(folder, `${stills.length}.jpeg`);
      await sharp(bytes).resize(size.w, size.h, { fit: "contain" }).jpeg().toFile(file);
      stills.push({ file, ms });
    }
    await writeVideo(stills, size, folder, path);
    return path;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function hasFfmpeg(): Promise<boolean> {
  return ffmpeg("-version").then(
    () => true,
    () => false,
  );
}

/** The stills lie in `folder`. The ending of `path` chooses the format. */
export function writeVideo(stills: Still[], size: Size, folder: string, path: string): Promise<void> {
  return isMovie(path) ? writeMovie(stills, size, folder, path) : writeAnimation(stills, size, path);
}

export function isMovie(path: string): boolean {
  return /\.(mov|mp4|webm)$/i.test(path);
}

export interface Still {
  file: string;
  ms: number;
}

async function writeMovie(stills: Still[], { w, h }: Size, folder: string, path: string): Promise<void> {
  const entry = ({ file }: Still) => `file ${file.slice(folder.length + 1)}\n`;
  const list = stills.map((still) => `${entry(still)}duration ${still.ms / 1000}\n`);
  // ffmpeg heeds the last duration only if another entry follows.
  writeFileSync(join(folder, "list.txt"), [...list, ...stills.slice(-1).map(entry)].join(""));
  const size = `${w + (w % 2)}:${h + (h % 2)}`;
  const filter = `scale=${size}:force_original_aspect_ratio=decrease,pad=${size}:-1:-1,format=yuv420p`;
  await ffmpeg(
    "-f",
    "concat",
    "-i",
    join(folder, "list.txt"),
    "-vf",
    filter,
    "-r",
    "10",
    ...(path.endsWith(".webm")
      ? ["-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "8", "-b:v", "1M"]
      : []),
    "-n",
    `file:${path}`,
  );
}

async function writeAnimation(stills: Still[], { w, h }: Size, path: string): Promise<void> {
  const { default: sharp } = await import("sharp");
  const frames: Buffer[] = [];
  // Given a path, sharp keeps the file open, and Windows could not remove it.
  for (const { file } of stills)
    frames.push(
      await sharp(await readFile(file))
        .resize(w, h, { fit: "contain" })
        .png()
        .toBuffer(),
    );
  const delay = stills.map(({ ms }) => Math.min(Math.round(ms), LONGEST_DELAY_MS));
  const image =
    frames.length > 1
      ? sharp(frames, { join: { animated: true }, limitInputPixels: false })
      : sharp(frames[0]);
  await (/\.gif$/i.test(path) ? image.gif({ delay, effort: 1 }) : image.webp({ delay, effort: 1 })).toFile(
    path,
  );
}
