import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeFolder } from "../journal/files.js";
import type { EffectValue } from "../model/effect.js";
import { messageOf, Refusal } from "../model/errors.js";
import type { Device } from "./device.js";
import { liesUnder } from "./reach.js";
import { hasFfmpeg, isMovie, MOST_FRAMES, writeVideo, type Still } from "./video.js";

const FRAME_MS = 150;

interface Recording {
  path: string;
  /** Returns what the user should know of the file, if anything. */
  stop(): Promise<string | undefined>;
}

interface VideoPlaces {
  cwd: string;
  /** Where it may be written. Absent: anywhere. */
  reach?: string[];
}

/** The one video that a run may be making. */
export class Filming {
  private recording?: Recording;

  async start(open: () => Device, path: string | undefined, places: VideoPlaces): Promise<EffectValue> {
    if (this.recording) throw new Refusal(`A recording to ${this.recording.path} is running. Stop it first.`);
    this.recording = await startRecording(open(), path, places);
    return { type: "film", path: this.recording.path };
  }

  async stop(): Promise<EffectValue> {
    const { recording } = this;
    if (!recording) throw new Refusal("No recording in progress");
    this.recording = undefined;
    return { type: "film", path: recording.path, note: await recording.stop() };
  }

  async close(): Promise<void> {
    await this.recording?.stop();
  }
}

/** Films a device: by the system where that can, else from the device's pictures. */
async function startRecording(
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
  if (isMovie(path) && !(await hasFfmpeg())) {
    if (asked !== undefined)
      throw new Refusal(`A ${format} file needs ffmpeg. Install it, or ask for .webp or .gif.`);
    path = `${stem}.webp`;
  }
  return sample(device, path);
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
        await writeVideo(stills, first.size, folder, path);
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
