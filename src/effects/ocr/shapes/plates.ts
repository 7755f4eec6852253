import { bottom, contains, gapX, Grid, grow, middleX, middleY, onOneRow, right } from "../boxes.js";
import { contrastOf, type Mark } from "../pixels/blobs.js";
import { inkShare, isInked } from "../pixels/ink.js";
import type { Plane } from "../pixels/plane.js";

/** In points. */
const TALLEST_LETTER = 90;
const TALLEST_TITLE = 40;
const LOWEST_CHECKBOX = 11;
const LOWEST_PLATE = 14;
const LOWEST_EMPTY_KEY = 26;

/** The blobs that text can stand on or in: buttons, fields, cards, tiles and badges. */
export function findPlates(plane: Plane, blobs: Mark[]): Set<Mark> {
  const plates = new Set(blobs.filter((blob) => looksLikePlate(plane, blob)));
  const grid = new Grid(blobs.filter(({ h }) => h >= 5 * plane.unit && h <= TALLEST_LETTER * plane.unit));
  // A large bold letter is as solid as a badge, but it stands in a word.
  for (let round = 0; round < 3; round++) {
    for (const plate of plates) {
      if (plate.h > TALLEST_LETTER * plane.unit || plate.w > plate.h * 4) continue;
      const beside = grid.near(grow(plate, plate.h * 0.3, 0));
      if (beside.some((other) => !plates.has(other) && isNextLetter(plate, other))) plates.delete(plate);
    }
  }
  return plates;
}

function isNextLetter(one: Mark, other: Mark): boolean {
  const [gap, slack] = [gapX(one, other), one.h * 0.06 + 1];
  if (contrastOf(one) < 35 || Math.abs(one.ink - other.ink) > contrastOf(one) * 0.15) return false;
  if (contains(one, other) || gap < -one.h * 0.2 || other.h > one.h * 1.55 || other.h < one.h * 0.35)
    return false;
  // A part of a Chinese character lines up with nothing, but it is close.
  if (gap <= one.h * 0.2 && onOneRow(one, other)) return true;
  return (
    other.h > one.h * 0.65 &&
    Math.min(Math.abs(bottom(one) - bottom(other)), Math.abs(one.y - other.y)) <= slack
  );
}

function looksLikePlate(plane: Plane, blob: Mark): boolean {
  const [w, h] = [blob.w / plane.unit, blob.h / plane.unit];
  if (h > TALLEST_LETTER) return true;
  if (Math.min(w, h) < LOWEST_CHECKBOX || w < 0.6 * h) return false;
  const share = inkShare(plane, blob);
  if (Math.min(w, h) < LOWEST_PLATE)
    return share > 0.72 && Math.abs(w - h) < 1.5 && outlineShare(plane, blob) > 0.9;
  // A border that runs off the picture or under something else.
  if (w >= 40 && share < (w > 2 * h ? 0.16 : 0.1)) return true;
  const sides = straightSides(plane, blob);
  if (w >= 1.5 * h) return sides.top && sides.low && (share > 0.55 || share < 0.35);
  const boxed = sides.top && sides.low && sides.left && sides.far;
  if (w < 0.9 * h) return boxed && h >= LOWEST_EMPTY_KEY && (share > 0.78 || share < 0.22);
  if (outlineShare(plane, blob) < 0.74) return false;
  if (share >= 0.55) return share > 0.8 || h > TALLEST_TITLE || hasSolidRim(plane, blob);
  return h >= LOWEST_EMPTY_KEY && share < (boxed ? 0.3 : 0.2);
}

/** Which sides of its box are inked all along their middle. */
function straightSides(plane: Plane, blob: Mark) {
  // Round corners take up to half the shorter side.
  const corner = Math.min(blob.w, blob.h) * (blob.w >= 1.5 * blob.h ? 0.45 : 0.3);
  const depths = [0, 1, 2];
  const all = (length: number, inked: (along: number, depth: number) => boolean) => {
    const places = Array.from({ length: 16 }, (_, step) => corner + ((length - 2 * corner) * step) / 16);
    return places.filter((along) => depths.some((depth) => inked(along, depth))).length >= 15;
  };
  const at = (x: number, y: number) => isInked(plane, blob, x, y);
  return {
    top: all(blob.w, (along, depth) => at(blob.x + along, blob.y + depth)),
    low: all(blob.w, (along, depth) => at(blob.x + along, bottom(blob) - 1 - depth)),
    left: all(blob.h, (along, depth) => at(blob.x + depth, blob.y + along)),
    far: all(blob.h, (along, depth) => at(right(blob) - 1 - depth, blob.y + along)),
  };
}

/** The share of its box that its outline encloses: 0.79 for a disc, 1 for a square. */
function outlineShare(plane: Plane, blob: Mark): number {
  const spans = (lines: number, length: number, inked: (line: number, along: number) => boolean) => {
    let sum = 0;
    for (let line = 0; line < lines; line++) {
      let [first, last] = [0, length - 1];
      while (first < length && !inked(line, first)) first++;
      while (last > first && !inked(line, last)) last--;
      sum += last - first + 1;
    }
    return sum / (lines * length);
  };
  return Math.min(
    spans(blob.h, blob.w, (y, x) => isInked(plane, blob, blob.x + x, blob.y + y)),
    spans(blob.w, blob.h, (x, y) => isInked(plane, blob, blob.x + x, blob.y + y)),
  );
}

/** A tile or a badge is unbroken just inside its edge. A bold character is not. */
function hasSolidRim(plane: Plane, blob: Mark): boolean {
  const angles = Array.from({ length: 32 }, (_, step) => (step * Math.PI) / 16);
  const inked = angles.filter((angle) =>
    isInked(
      plane,
      blob,
      middleX(blob) + Math.cos(angle) * blob.w * 0.42,
      middleY(blob) + Math.sin(angle) * blob.h * 0.42,
    ),
  );
  return inked.length >= 30;
}
