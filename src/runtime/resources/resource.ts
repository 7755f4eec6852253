import type { EncodedImage } from "../../journal/frames.js";
import type { Paging } from "./pages.js";

export type Content = string | { json: unknown } | EncodedImage;

/** What follows the kind in `reprise://<kind>/<name>/<part>/<frame>`. */
export interface Address {
  name?: string;
  part?: string;
  frame?: string;
  paging: Paging;
}
