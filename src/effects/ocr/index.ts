import { messageOf } from "../../model/errors.js";
import type { Screen, Size } from "../../model/screen.js";
import type { Bitmap, SystemVision } from "../../native/port.js";
import type { HealthCheck } from "../targets/target.js";
import { scaled } from "./boxes.js";
import { checkDetector, detectorFor } from "./detector.js";
import { fingerprint } from "./pixels/fingerprint.js";
import { isUniform, planeOf } from "./pixels/plane.js";
import type { OcrSettings, ScreenReader } from "./port.js";
import { Recent } from "./recent.js";
import { composeScreen } from "./screen/compose.js";
import { survey } from "./shapes/survey.js";
import { SharedWork } from "./shared-work.js";
import type { TextSource } from "./text/source.js";
import { TesseractText } from "./text/tesseract.js";
import { VisionText } from "./text/vision.js";

interface Frame {
  size: Size;
  phone: boolean;
}

const REMEMBERED_FRAMES = 32;
const CLOSED = "The screen cannot be read, because its reader is closed.";

/** Reads with `vision` where it is given, else with libtesseract. Nothing is loaded before the first use. */
export function createScreenReader(settings: OcrSettings, vision?: SystemVision): ScreenReader {
  return new PixelReader(settings, vision);
}

class PixelReader implements ScreenReader {
  reads = 0;
  private closed = false;
  private readonly text: TextSource;
  private readonly screens = new Recent<Screen>(REMEMBERED_FRAMES);
  private readonly work = new SharedWork<Screen>();

  constructor(
    private readonly settings: OcrSettings,
    private readonly vision?: SystemVision,
  ) {
    this.text = vision ? new VisionText(vision, settings) : new TesseractText(settings);
  }

  async read(bitmap: Bitmap, frame: Frame, signal: AbortSignal): Promise<Screen> {
    signal.throwIfAborted();
    if (this.closed) throw new Error(CLOSED);
    checkSizes(bitmap, frame.size);
    const key = `${fingerprint(bitmap)} ${frame.size.w}x${frame.size.h} ${frame.phone}`;
    const screen =
      this.screens.get(key) ?? (await this.work.join(key, signal, (stop) => this.look(bitmap, frame, stop)));
    this.screens.set(key, screen);
    return structuredClone(screen);
  }

  async checkHealth(): Promise<HealthCheck[]> {
    if (this.closed) return [{ name: "ocr", level: "fail", detail: CLOSED }];
    const text = await this.text.check().then(
      (detail): HealthCheck => ({ name: "ocr", level: "ok", detail }),
      (error): HealthCheck => ({ name: "ocr", level: "fail", detail: messageOf(error) }),
    );
    return [text, ...(await checkDetector(this.settings, this.vision))];
  }

  async close(): Promise<void> {
    this.closed = true;
    this.work.stopAll(new Error(CLOSED));
    await this.text.close();
  }

  private async look(bitmap: Bitmap, { size, phone }: Frame, signal: AbortSignal): Promise<Screen> {
    const detector = detectorFor(this.settings, this.vision);
    if (isUniform(bitmap)) return { size: { ...size }, elements: [], source: "ocr", blank: true };
    const plane = await planeOf(bitmap, size, phone);
    const sheet = { bitmap, plane, shapes: await survey(plane, phone, signal) };
    const [texts, detected = []] = await Promise.all([this.text.read(sheet, signal), detector?.(bitmap)]);
    this.reads++;
    const detections = detected.map((one) => ({ ...one, box: scaled(one.box, plane.width / bitmap.width) }));
    return composeScreen(
      sheet,
      { texts, detections, plainIcons: this.settings.backend !== "yolo" },
      { ...size },
      phone,
    );
  }
}

function checkSizes({ width, height, data }: Bitmap, size: Size): void {
  const whole = Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0;
  if (whole && data.length >= width * height * 4 && size.w > 0 && size.h > 0) return;
  throw new Error(
    `The screen cannot be read: its picture has ${width}x${height} pixels in ${data.length} bytes, for ${size.w}x${size.h} points. Capture it again.`,
  );
}
