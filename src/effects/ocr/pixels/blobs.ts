import type { Box } from "../../../model/screen.js";
import { lumaAt, surroundings, type Plane } from "./plane.js";

/** Something drawn on a background. */
export interface Mark extends Box {
  /** The brightness of its strongest pixel. */
  ink: number;
  /** The brightness around it. */
  paper: number;
}

export const contrastOf = ({ ink, paper }: Mark) => Math.abs(ink - paper);
export const isDark = ({ ink, paper }: Mark) => ink < paper;

/** A switch that is off, and the palest placeholders, differ from white by about 20. */
const LEAST_CONTRAST = 15;
const DARK = 1;
const LIGHT = 2;

/**
 * Finds every connected shape, dark or light: letters, parts of icons, buttons, borders.
 *
 * Near an edge, a pixel is on its dark or its light side, whatever the colours are. Each side's
 * pixels join into shapes. One is the thing drawn; the other is the background's halo around it,
 * which looks like its own surroundings and is dropped.
 */
export function findBlobs(plane: Plane): Mark[] {
  const blobs: Mark[] = [];
  for (const { x, y, w, h, side, ink, mean } of connect(plane, sidesOf(plane))) {
    const blob = { x, y, w, h, ink, paper: 0 };
    const samples = surroundings(plane, blob, 2);
    // Neighbouring letters and underlines take up a part of the surroundings.
    const paper = (blob.paper = samples[Math.floor(samples.length * (side === DARK ? 0.64 : 0.36))] ?? 0);
    const sign = side === DARK ? -1 : 1;
    if (sign * (ink - paper) >= LEAST_CONTRAST && sign * (mean - paper) >= LEAST_CONTRAST * 0.6)
      blobs.push(trimmed(plane, blob));
  }
  return blobs;
}

/** Beside a shadow or a border, the background counts as a light side too, and widens a light shape. */
function trimmed(plane: Plane, blob: Mark): Mark {
  if (Math.min(blob.w, blob.h) < 14) return blob;
  const isBare = (x: number, y: number, across: number, down: number) => {
    for (let step = 0; step < (across ? blob.w : blob.h); step++) {
      if ((lumaAt(plane, x + step * across, y + step * down) - blob.paper) / (blob.ink - blob.paper) >= 0.25)
        return false;
    }
    return true;
  };
  const depth = (isBareAt: (depth: number) => boolean) => [0, 1, 2, 3].find((one) => !isBareAt(one)) ?? 0;
  const { x, y, w, h } = blob;
  const [left, far] = [
    depth((one) => isBare(x + one, y, 0, 1)),
    depth((one) => isBare(x + w - 1 - one, y, 0, 1)),
  ];
  const [top, low] = [
    depth((one) => isBare(x, y + one, 1, 0)),
    depth((one) => isBare(x, y + h - 1 - one, 1, 0)),
  ];
  return { ...blob, x: x + left, y: y + top, w: w - left - far, h: h - top - low };
}

/** Compares each pixel with the middle of the darkest and the lightest in the 5 x 5 around it. */
function sidesOf({ width, height, luma }: Plane): Uint8Array {
  const [least, most] = [new Uint8Array(luma), new Uint8Array(luma)];
  for (let y = 0; y < height; y++) {
    const row = y * width;
    let a = luma[row] ?? 0;
    let [b, c, d] = [a, a, luma[row + Math.min(1, width - 1)] ?? 0];
    for (let x = 0; x < width; x++) {
      const e = luma[row + (x + 2 < width ? x + 2 : width - 1)] ?? 0;
      if (a !== e || b !== e || c !== e || d !== e) {
        least[row + x] = Math.min(a, b, c, d, e);
        most[row + x] = Math.max(a, b, c, d, e);
      }
      a = b;
      b = c;
      c = d;
      d = e;
    }
  }
  const sides = new Uint8Array(luma.length);
  for (let y = 0; y < height; y++) {
    const rowAt = (offset: number) => Math.min(Math.max(y + offset, 0), height - 1) * width;
    const [a, b, c, d, e] = [rowAt(-2), rowAt(-1), rowAt(0), rowAt(1), rowAt(2)];
    for (let x = 0; x < width; x++) {
      const low = Math.min(
        least[a + x] ?? 0,
        least[b + x] ?? 0,
        least[c + x] ?? 0,
        least[d + x] ?? 0,
        least[e + x] ?? 0,
      );
      const high = Math.max(
        most[a + x] ?? 0,
        most[b + x] ?? 0,
        most[c + x] ?? 0,
        most[d + x] ?? 0,
        most[e + x] ?? 0,
      );
      if (high - low >= LEAST_CONTRAST) sides[c + x] = 2 * (luma[c + x] ?? 0) < low + high ? DARK : LIGHT;
    }
  }
  return sides;
}

/** Pixels of one side, next to each other in a row. The first run of a shape holds its totals. */
interface Run {
  from: number;
  to: number;
  side: number;
  joined: Run | undefined;
  left: number;
  top: number;
  far: number;
  low: number;
  ink: number;
  sum: number;
  count: number;
}

function connect({ width, height, luma }: Plane, sides: Uint8Array) {
  const firsts: Run[] = [];
  let above: Run[] = [];
  for (let y = 0; y < height; y++) {
    const runs: Run[] = [];
    const row = y * width;
    let next = 0;
    for (let x = 0; x < width;) {
      const side = sides[row + x] ?? 0;
      if (side === 0) {
        x++;
        continue;
      }
      const from = x;
      let [ink, sum] = [luma[row + x] ?? 0, 0];
      for (; x < width && sides[row + x] === side; x++) {
        const value = luma[row + x] ?? 0;
        sum += value;
        if (side === DARK ? value < ink : value > ink) ink = value;
      }
      const run: Run = {
        from,
        to: x,
        side,
        joined: undefined,
        left: from,
        top: y,
        far: x,
        low: y + 1,
        ink,
        sum,
        count: x - from,
      };
      while ((above[next]?.to ?? Infinity) < from) next++;
      for (let index = next, other; (other = above[index]) && other.from <= x; index++) {
        if (other.side === side) join(firstOf(other), firstOf(run));
      }
      runs.push(run);
      if (!run.joined) firsts.push(run);
    }
    above = runs;
  }
  return firsts
    .filter(({ joined }) => !joined)
    .map(({ left, top, far, low, side, ink, sum, count }) => {
      return { x: left, y: top, w: far - left, h: low - top, side, ink, mean: sum / count };
    });
}

function firstOf(run: Run): Run {
  let first = run;
  while (first.joined) first = first.joined;
  if (first !== run) run.joined = first;
  return first;
}

function join(kept: Run, added: Run): void {
  if (kept === added) return;

  added.joined = kept;
  kept.left = Math.min(kept.left, added.left);
  kept.top = Math.min(kept.top, added.top);
  kept.far = Math.max(kept.far, added.far);
  kept.low = Math.max(kept.low, added.low);
  kept.ink = kept.side === DARK ? Math.min(kept.ink, added.ink) : Math.max(kept.ink, added.ink);
  kept.sum += added.sum;
  kept.count += added.count;
}
