import type { Bitmap, Sighting } from "../../../native/port.js";
import type { Plane } from "../pixels/plane.js";
import type { Survey } from "../shapes/survey.js";

export interface Sheet {
  /** The picture as it came. */
  bitmap: Bitmap;
  plane: Plane;
  shapes: Survey;
}

/** What reads the labels of a picture. */
export interface TextSource {
  /** Boxes are in the plane's pixels. It throws if it could not look. */
  read(sheet: Sheet, signal: AbortSignal): Promise<Sighting[]>;
  /** Says what it reads with, or throws what a read would. */
  check(): Promise<string>;
  close(): Promise<void>;
}
