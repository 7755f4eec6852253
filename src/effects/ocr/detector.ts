import { existsSync } from "node:fs";
import { InputError, messageOf } from "../../model/errors.js";
import type { Bitmap, Sighting, SystemVision } from "../../native/port.js";
import type { HealthCheck } from "../targets/target.js";
import type { OcrSettings } from "./port.js";

type Detector = (bitmap: Bitmap) => Promise<Sighting[]>;

const PROBE = { width: 64, height: 64, data: Buffer.alloc(64 * 64 * 4, 255) };

/** The icon model that the settings ask for, if any. Throws if they insist on one that cannot run. */
export function detectorFor(
  { backend, yoloModel, yoloConfidence }: OcrSettings,
  vision?: SystemVision,
): Detector | undefined {
  if (backend === "vision") return undefined;
  if (vision && yoloModel) return (bitmap) => detect(vision, bitmap, yoloModel, yoloConfidence);
  if (backend !== "yolo") return undefined;
  const lack = vision
    ? "needs a CoreML model. Set yoloModelPath to one, or"
    : "needs CoreML, which only macOS has:";
  throw new InputError(`The OCR backend "yolo" ${lack} set ocrBackend to "auto".`);
}

async function detect(
  vision: SystemVision,
  bitmap: Bitmap,
  model: string,
  least: number,
): Promise<Sighting[]> {
  try {
    return await vision.detect(bitmap, model, least);
  } catch (error) {
    const why = existsSync(model) ? "failed" : "does not exist";
    throw new Error(
      `The icon model ${model} ${why}: ${messageOf(error)} Mend yoloModelPath, or set ocrBackend to "vision".`,
      { cause: error },
    );
  }
}

export async function checkDetector(settings: OcrSettings, vision?: SystemVision): Promise<HealthCheck[]> {
  const name = "icon model";
  try {
    const detector = detectorFor(settings, vision);
    await detector?.(PROBE);
    if (detector) return [{ name, level: "ok", detail: settings.yoloModel ?? "" }];
  } catch (error) {
    return [{ name, level: "fail", detail: messageOf(error) }];
  }
  if (settings.backend === "vision" || (settings.backend === "auto" && !settings.yoloModel)) return [];
  const why = vision ? "yoloModelPath is not set" : "CoreML models run only on macOS";
  return [{ name, level: "warn", detail: `Icons are found without a model, because ${why}.` }];
}
