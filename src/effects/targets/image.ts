import { accessSync, constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { codeOf, InputError, messageOf, Refusal } from "../../model/errors.js";
import type { Screen, Size } from "../../model/screen.js";
import type { Bitmap } from "../../native/port.js";
import { decode, pictureOf } from "../bitmaps.js";
import type { HealthCheck, ImageSpec, Picture, Target, TargetHost, TargetStatus } from "./target.js";

/** A phone's screenshot is about this many times as tall as it is wide. */
const PHONE_SHAPE = { least: 1.7, most: 2.4 };

/** A still picture, whose points are its pixels. */
export class ImageTarget implements Target {
  readonly opaque = true;
  private size: Size = { w: 0, h: 0 };

  constructor(
    private readonly spec: ImageSpec,
    private readonly host: TargetHost,
  ) {
    try {
      accessSync(spec.path, constants.R_OK);
    } catch (error) {
      throw this.unreadable(error);
    }
  }

  status(): TargetStatus {
    return { state: this.size.w > 0 ? "connected" : "idle", size: this.size, actions: [] };
  }

  async refresh(): Promise<void> {
    await this.load();
  }

  async checkHealth(): Promise<HealthCheck[]> {
    const { width, height } = await this.load();
    return [
      { name: "picture", level: "ok", detail: `${width}x${height}` },
      ...(await this.host.natives.checkOcr()),
    ];
  }

  async observe(_settleMs: number, signal: AbortSignal): Promise<Screen> {
    const bitmap = await this.load();
    const shape = bitmap.height / bitmap.width;
    const phone = shape >= PHONE_SHAPE.least && shape <= PHONE_SHAPE.most;
    return this.host.natives.read(bitmap, { size: this.size, phone }, signal);
  }

  act(): Promise<never> {
    return Promise.reject(
      new Refusal("A still picture can be read, but not touched. Use another target to act."),
    );
  }

  async capture(): Promise<Picture> {
    return pictureOf(await this.load(), this.size);
  }

  async close(): Promise<void> {}

  /** Each time anew, so that a file that is replaced shows as it is now. */
  private async load(): Promise<Bitmap> {
    try {
      const bitmap = await decode(await readFile(this.spec.path));
      this.size = { w: bitmap.width, h: bitmap.height };
      return bitmap;
    } catch (error) {
      throw this.unreadable(error);
    }
  }

  private unreadable(error: unknown): InputError {
    const why = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error).split("\n")[0];
    return new InputError(`The picture ${this.spec.path} cannot be read (${why}). Give a PNG or JPEG file.`);
  }
}
