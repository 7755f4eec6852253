import type { Screen, Size } from "../../model/screen.js";
import type { Bitmap } from "../../native/port.js";
import type { HealthCheck } from "../targets/target.js";

export interface OcrSettings {
  /** `auto` and `both` add a model's icons where one is installed; `yolo` gives only those. */
  backend: "auto" | "vision" | "yolo" | "both";
  /** Language tags, such as en-US and zh-Hans. */
  languages: string[];
  fast: boolean;
  correction: boolean;
  /** A narrower picture is enlarged before the system's OCR reads it. */
  minImageWidth: number;
  /** The path of a CoreML icon detector. */
  yoloModel?: string;
  yoloConfidence: number;
}

/** Turns pixels into a Screen. */
export interface ScreenReader {
  /**
   * `size` is the pictured window in points, which the screen's boxes are in. A `phone` has a status
   * bar, a navigation bar and a keyboard of its own. Pixels that were read before are not read again.
   * It throws, naming the fix, when it could not look; a uniform picture comes back as `blank`.
   */
  read(bitmap: Bitmap, frame: { size: Size; phone: boolean }, signal: AbortSignal): Promise<Screen>;
  /** How many times text has really been recognised. */
  readonly reads: number;
  checkHealth(): Promise<HealthCheck[]>;
  close(): Promise<void>;
}
