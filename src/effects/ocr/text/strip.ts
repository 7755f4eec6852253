import type { Strip } from "../../../native/tesseract/index.js";
import type { Mark } from "../pixels/blobs.js";
import { coverAt } from "../pixels/ink.js";
import type { Plane } from "../pixels/plane.js";

/** A line's own pixels, from 0 on its paper to 255 on its ink. They do not depend on where it is. */
export interface Cutting {
  width: number;
  height: number;
  cover: Uint8ClampedArray;
}

/** One way of showing a line to the network. */
export interface Framing {
  /** The share of the strip's height that the line takes. */
  fill: number;
  /** Cover below this share is taken for paper. */
  floor: number;
  /** How much wider than high it is drawn. */
  stretch: number;
}

/** The height that Tesseract's networks take, so that it need not scale again. */
const HEIGHT = 48;
const SIDE_MARGIN = 2;
/** The soft edges of letters lie outside their box. */
const RIM = 1;

export function cutOut(plane: Plane, line: Mark): Cutting {
  const [width, height] = [line.w + 2 * RIM, line.h + 2 * RIM];
  const cover = new Uint8ClampedArray(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      cover[y * width + x] = 255 * coverAt(plane, line, line.x - RIM + x, line.y - RIM + y);
    }
  }
  eraseUnderline({ width, height, cover });
  return { width, height, cover };
}

/** An underline hides the spaces between words. No character has a stroke so long. */
function eraseUnderline({ width, height, cover }: Cutting): void {
  for (let y = Math.max(Math.floor(height * 0.65), 2); y < height; y++) {
    const row = cover.subarray(y * width, (y + 1) * width);
    let [run, longest] = [0, 0];
    for (const value of row) longest = Math.max(longest, (run = value >= 80 ? run + 1 : 0));
    if (longest <= height * 1.8) continue;
    // Descenders cross it.
    row.forEach((value, x) => (row[x] = Math.min(value, cover[(y - 1) * width + x] ?? 0)));
  }
}

/** Black on white, at the size that reads best. `body` is the line's height with room for descenders. */
export function stripOf(cutting: Cutting, body: number, { fill, floor, stretch }: Framing): Strip {
  const scale = (HEIGHT * fill) / body;
  const width = Math.ceil(cutting.width * scale * stretch) + 2 * SIDE_MARGIN;
  const columns = taps(width, SIDE_MARGIN, scale * stretch, cutting.width);
  const rows = taps(HEIGHT, (HEIGHT * (1 - fill)) / 2 - RIM * scale, scale, cutting.height);
  const widened = new Float32Array(width * cutting.height);
  for (let y = 0; y < cutting.height; y++) {
    columns.forEach(({ first, weights }, x) => {
      let sum = 0;
      for (let tap = 0; tap < weights.length; tap++) {
        sum += (weights[tap] ?? 0) * (cutting.cover[y * cutting.width + first + tap] ?? 0);
      }
      widened[y * width + x] = sum;
    });
  }
  const grey = new Uint8ClampedArray(width * HEIGHT);
  rows.forEach(({ first, weights }, y) => {
    for (let x = 0; x < width; x++) {
      let sum = 0;
      for (let tap = 0; tap < weights.length; tap++)
        sum += (weights[tap] ?? 0) * (widened[(first + tap) * width + x] ?? 0);
      grey[y * width + x] = 255 - (sum - 255 * floor) / (1 - floor);
    }
  });
  return { width, height: HEIGHT, grey: new Uint8Array(grey.buffer) };
}

/** For each pixel of the result, the source pixels that make it, by cubic interpolation. */
function taps(count: number, offset: number, scale: number, sourceCount: number) {
  const spread = Math.max(1 / scale, 1);
  return Array.from({ length: count }, (_, index) => {
    const centre = (index + 0.5 - offset) / scale - 0.5;
    const first = Math.max(Math.ceil(centre - 2 * spread), 0);
    const weights: number[] = [];
    for (let source = first; source <= Math.min(centre + 2 * spread, sourceCount - 1); source++) {
      weights.push(catmullRom(Math.abs(source - centre) / spread) / spread);
    }
    return { first, weights };
  });
}

function catmullRom(t: number): number {
  return t < 1 ? (1.5 * t - 2.5) * t * t + 1 : ((-0.5 * t + 2.5) * t - 4) * t + 2;
}
