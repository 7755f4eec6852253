import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { makeFolder } from "../journal/files.js";
import { messageOf, Refusal } from "../model/errors.js";
import type { Size } from "../model/screen.js";
import type { Device } from "./device.js";
import { programNamed } from "./programs.js";
import { liesUnder } from "./reach.js";

const FRAME_MS = 150;
/** An animated picture is put together in memory. */
const MOST_FRAMES = { movie: 20_000, animation: 500 };
const LONGEST_DELAY_MS = 65_535;

export interface Recording {
  path: string;
  /** Returns what the user should know of the file, if anything. */
  stop(): Promise<string | undefined>;
}

export interface VideoPlaces {
  cwd: string;
  /** Where it may be written. Absent: anywhere. */
  reach?: string[];
}

const ffmpeg = (...args: string[]) =>
  promisify(execFile)(programNamed("ffmpeg"), ["-nostdin", "-loglevel", "error", ...args]);

/** Films a device: by the system where that can, else from the device's pictures. */
export async function startRecording(
  device: Device,
  asked: string | undefined,
  places: VideoPlaces,
): Promise<Recording> {
  const stem = join(tmpdir(), `reprise-recording-${new Date().toISOString().replace(/\D/g, "")}`);
  let path = resolve(places.cwd, asked ?? `${stem}.mov`);
  const format = extname(path).toLowerCase();
  if (!/^\.(mov|mp4|webp|gif)$/.test(format))
    throw new Refusal("output_path must end in .mov, .mp4, .webp or .gif.");
  if (places.reach && !liesUnder(path, places.reach))
    throw new Refusal(`A tool writes only under ${places.reach.join(", ")}. Choose an output_path there.`);
  if (existsSync(path))
    throw new Refusal(`${path} exists already, and is not overwritten. Choose another output_path.`);
  makeFolder(dirname(path));
  const stopFilm = format === ".mov" ? await device.target.film?.(path) : undefined;
  if (stopFilm) return { path, stop: async () => void (await stopFilm()) };
  if (isMovie(path) && !(await ffmpeg("-version").catch(() => false))) {
    if (asked !== undefined)
      throw new Refusal(`A ${format} file needs ffmpeg. Install it, or ask for .webp or .gif.`);
    path = `${stem}.webp`;
  }
  return sample(device, path);
}

/** A video of pictures that were taken before. Without ffmpeg it is an animated picture. Returns its path. */
export async function writeSlideshow(
  pictures: { bytes: Buffer; ms: number }[],
  size: Size,
  stem: string,
): Promise<string> {
  const { default: sharp } = await import("sharp");
  const path = `${stem}.${(await ffmpeg("-version").catch(() => false)) ? "webm" : "webp"}`;
  const folder = mkdtempSync(join(tmpdir(), "reprise-video-"));
  try {
    const stills: Still[] = [];
    // ffmpeg joins only pictures of one format.
    for (const { bytes, ms } of pictures.slice(-MOST_FRAMES.animation)) {
      const file = join(folder, `${stills.length}.jpeg`);
      await sharp(bytes).resize(size.w, size.h, { fit: "contain" }).jpeg().toFile(file);
      stills.push({ file, ms });
    }
    await (isMovie(path) ? writeMovie(stills, size, folder, path) : writeAnimation(stills, size, path));
    return path;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function isMovie(path: string): boolean {
  return /\.(mov|mp4|webm)$/i.test(path);
}

interface Still {
  file: string;
  ms: number;
}

async function sample(device: Device, path: string): Promise<Recording> {
  const first = await device.target.capture(AbortSignal.timeout(30_000));
  const folder = mkdtempSync(join(tmpdir(), "reprise-video-"));
  const most = MOST_FRAMES[isMovie(path) ? "movie" : "animation"];
  const stills: Still[] = [];
  let isStopped = false;
  const sampling = (async () => {
    let [picture, last, since] = [first, Buffer.alloc(0) as Buffer, performance.now()];
    for (let isLast = false; stills.length < most;) {
      const { bytes, format } = await picture.encode();
      if (!bytes.equals(last)) {
        stills.push({ file: join(folder, `${stills.length}.${format}`), ms: 0 });
        writeFileSync(join(folder, `${stills.length - 1}.${format}`), (last = bytes));
      }
      await sleep(FRAME_MS);
      const [still, now] = [stills.at(-1), performance.now()];
      if (still) still.ms += now - since;
      since = now;
      if (isLast) return;
      // One more after the stop, so that the video ends on what the last action did.
      isLast = isStopped;
      picture = (await device.grabFrame()) ?? picture;
    }
  })();
  sampling.catch(() => {});
  return {
    path,
    async stop() {
      isStopped = true;
      try {
        await sampling;
        await (isMovie(path)
          ? writeMovie(stills, first.size, folder, path)
          : writeAnimation(stills, first.size, path));
        return stills.length < most ? undefined : `It ends early, at its limit of ${most} different frames.`;
      } catch (error) {
        throw new Error(
          `The video could not be written: ${messageOf(error).split("\n").at(-2) ?? messageOf(error)}`,
          { cause: error },
        );
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    },
  };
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
