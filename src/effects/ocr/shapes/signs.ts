import { bottom, right } from "../boxes.js";
import type { Mark } from "../pixels/blobs.js";
import { coverAt, inkShare, isInked } from "../pixels/ink.js";
import type { Plane } from "../pixels/plane.js";

export type Sign = "<" | ">" | "←" | "⌄" | "⌃" | "+" | "×" | "=" | "÷" | "−";

/** From one point to another, in a box whose sides are 1. */
type Stroke = [number, number, number, number];

interface Figure {
  sign: Sign;
  /** The least and the most of width ÷ height. */
  shape: [number, number];
  strokes: Stroke[];
}

/** OCR is trained on running text and misreads these when they stand alone, but they are easy to draw. */
// prettier-ignore
const FIGURES: Figure[] = [
  { sign: "<", shape: [0.4, 1.15], strokes: [[1, 0, 0, 0.5], [0, 0.5, 1, 1]] },
  { sign: ">", shape: [0.4, 1.15], strokes: [[0, 0, 1, 0.5], [1, 0.5, 0, 1]] },
  { sign: "←", shape: [0.9, 1.6], strokes: [[0.45, 0, 0, 0.5], [0, 0.5, 0.45, 1], [0, 0.5, 1, 0.5]] },
  { sign: "⌄", shape: [1.35, 2.4], strokes: [[0, 0, 0.5, 1], [0.5, 1, 1, 0]] },
  { sign: "⌃", shape: [1.35, 2.4], strokes: [[0, 1, 0.5, 0], [0.5, 0, 1, 1]] },
  { sign: "+", shape: [0.8, 1.25], strokes: [[0, 0.5, 1, 0.5], [0.5, 0, 0.5, 1]] },
  { sign: "×", shape: [0.8, 1.25], strokes: [[0, 0, 1, 1], [0, 1, 1, 0]] },
  { sign: "=", shape: [1.15, 3.2], strokes: [[0, 0, 1, 0], [0, 1, 1, 1]] },
  { sign: "÷", shape: [0.8, 1.45], strokes: [[0, 0.5, 1, 0.5], [0.5, 0, 0.5, 0.04], [0.5, 0.96, 0.5, 1]] },
];

/** The sign that a mark is, if it is plainly one. */
export function signOf(plane: Plane, mark: Mark): Sign | undefined {
  const { w, h } = mark;
  if (Math.max(w, h) < 5 || Math.max(w, h) > 48 * plane.unit) return undefined;
  if (w >= h * 3.3 && w <= 20 * plane.unit && h <= 3 * plane.unit)
    return inkShare(plane, mark) > 0.7 ? "−" : undefined;
  const figures = FIGURES.filter(({ shape: [least, most] }) => w / h >= least && w / h <= most);
  if (figures.length === 0) return undefined;
  const pixels: [number, number][] = [];
  let cover = 0;
  for (let y = mark.y; y < bottom(mark); y++) {
    for (let x = mark.x; x < right(mark); x++) {
      cover += Math.min(Math.max(coverAt(plane, mark, x, y), 0), 1);
      if (isInked(plane, mark, x, y)) pixels.push([x + 0.5, y + 0.5]);
    }
  }
  return figures.find((figure) => fits(plane, mark, figure, pixels, cover))?.sign;
}

/** All the ink lies along the strokes, and all the strokes have ink. */
function fits(
  plane: Plane,
  mark: Mark,
  { sign, strokes }: Figure,
  pixels: [number, number][],
  cover: number,
): boolean {
  const length = strokes.reduce(
    (sum, [a, b, c, d]) => sum + Math.hypot((c - a) * mark.w, (d - b) * mark.h),
    0,
  );
  const pen = sign === "÷" ? cover / (mark.w * 1.5) : (cover / length) * 1.15;
  if (pen > Math.max(mark.w, mark.h) * 0.3) return false;
  const inset = Math.max(pen * 0.45, 0.5);
  const across = (share: number) => mark.x + inset + share * (mark.w - 2 * inset);
  const down = (share: number) => mark.y + inset + share * (mark.h - 2 * inset);
  const placed = strokes.map(([a, b, c, d]): Stroke => [across(a), down(b), across(c), down(d)]);
  const reach = pen * (sign === "÷" ? 0.9 : 0.55) + 0.55;
  const along = pixels.filter(([x, y]) => placed.some((stroke) => distanceTo(stroke, x, y) <= reach));
  if (along.length < pixels.length * 0.94) return false;
  if (sign === "=" && inkShare(plane, mark, { ...mark, y: mark.y + (mark.h >> 1) - 1, h: 2 }) > 0.6)
    return false;
  const coverNear = (x: number, y: number) =>
    Math.max(coverAt(plane, mark, x - 0.3, y - 0.3), coverAt(plane, mark, x + 0.3, y + 0.3));
  const steps = [0.05, 0.15, 0.25, 0.32, 0.4, 0.5, 0.6, 0.68, 0.75, 0.85, 0.95];
  return placed.every(([a, b, c, d]) =>
    steps.every((t) => coverNear(a + (c - a) * t, b + (d - b) * t) >= 0.33),
  );
}

function distanceTo([a, b, c, d]: Stroke, x: number, y: number): number {
  const share = Math.min(
    Math.max(((x - a) * (c - a) + (y - b) * (d - b)) / ((c - a) ** 2 + (d - b) ** 2 || 1), 0),
    1,
  );
  return Math.hypot(x - a - share * (c - a), y - b - share * (d - b));
}
