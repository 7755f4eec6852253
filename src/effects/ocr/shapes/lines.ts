import type { Box } from "../../../model/screen.js";
import { around, bottom, gapX, median, quantile } from "../boxes.js";
import { isDark, type Mark } from "../pixels/blobs.js";

/** Blobs that stand together like the letters of a label. It may turn out to be an icon. */
export interface Line extends Mark {
  /** From left to right. */
  blobs: Mark[];
}

export function lineOf(blobs: Mark[]): Line {
  const tallest = blobs.reduce((most, { h }) => Math.max(most, h), 0);
  const letters = blobs.filter(({ h }) => h >= tallest * 0.4);
  const dark = letters.some(isDark);
  return {
    ...around(blobs),
    // Thin strokes never reach the ink's true colour.
    ink: quantile(
      letters.map(({ ink }) => ink),
      dark ? 0.2 : 0.8,
    ),
    paper: quantile(
      letters.map(({ paper }) => paper),
      dark ? 0.75 : 0.25,
    ),
    blobs: blobs.toSorted((one, other) => one.x - other.x),
  };
}

/** Where a line's letters stand, and how high its capitals are. */
export function metricsOf(blobs: Box[]): { baseline: number; capital: number } {
  const tallest = blobs.reduce((most, { h }) => Math.max(most, h), 0);
  const letters = blobs.filter(({ h }) => h >= tallest * 0.45);
  const baseline = quantile(letters.map(bottom), 0.4);
  return {
    baseline,
    capital: Math.max(
      baseline -
        quantile(
          letters.map(({ y }) => y),
          0.1,
        ),
      1,
    ),
  };
}

/** The step from letter to letter, if the font is monospaced. Its spaces are as wide as a letter. */
export function fixedPitch(blobs: Mark[]): number | undefined {
  const { capital } = metricsOf(blobs);
  const letters = blobs.filter(({ h }) => h >= capital * 0.55);
  const middles = letters.map(({ x, w }) => x + w / 2);
  const steps = middles.slice(1).map((middle, index) => middle - (middles[index] ?? 0));
  const pitch = median(steps);
  if (steps.length < 3 || pitch < capital * 0.7 || pitch > capital * 1.15) return undefined;
  const even = steps.filter(
    (step) => Math.abs(step - Math.round(step / pitch) * pitch) <= pitch * 0.13 + 0.4,
  );
  // Digits have one width in most fonts, so only mixed heights tell.
  const mixed = letters.some(({ h }) => h < capital * 0.85);
  // In a monospaced font even an i is wide.
  const wide = letters.filter(({ w }) => w >= pitch * 0.35);
  return mixed && wide.length >= letters.length * 0.9 && even.length >= steps.length * 0.85
    ? pitch
    : undefined;
}

/** One box for each character, as far as shapes tell: a dot or an accent goes with its letter. */
export function glyphsOf({ blobs }: Line): Box[] {
  const glyphs: Box[] = [];
  for (const blob of blobs) {
    const last = glyphs.at(-1);
    if (last && -gapX(last, blob) >= Math.min(last.w, blob.w) * 0.55)
      glyphs[glyphs.length - 1] = around([last, blob]);
    else glyphs.push(blob);
  }
  return glyphs;
}

/** The room between each box and the next. */
export function gapsOf(boxes: Box[]): number[] {
  return boxes.slice(1).map((box, index) => gapX(box, boxes[index] ?? box));
}
