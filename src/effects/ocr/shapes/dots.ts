import { cluster, gapX, middleY, right } from "../boxes.js";
import { contrastOf, type Mark } from "../pixels/blobs.js";
import { inkShare, isInked } from "../pixels/ink.js";
import type { Plane } from "../pixels/plane.js";
import { lineOf, type Line } from "./lines.js";

/** Whether a line is the row of dots that stands for a password. */
function isDotted(plane: Plane, { blobs }: Line): boolean {
  const [first] = blobs;
  if (!first || blobs.length < 2 || !blobs.every((blob) => isDot(plane, blob) && areTwins(first, blob)))
    return false;
  const gaps = blobs.slice(1).map((blob, index) => blob.x - right(blobs[index] ?? blob));
  // A bold ellipsis is smaller.
  if (blobs.length < 4 && first.h < 4.5 * plane.unit) return false;
  // The dots of a "more" button or a page control are further apart.
  const widest = first.w * (blobs.length > 3 ? 1.3 : 0.7);
  return gaps.every((gap) => gap <= widest && Math.abs(gap - (gaps[0] ?? 0)) <= 2);
}

export function findDotRows(plane: Plane, lines: Line[]): Line[] {
  const dots = lines
    .filter(({ blobs }) => blobs.every((blob) => isDot(plane, blob)))
    .flatMap(({ blobs }) => blobs);
  return cluster(
    dots,
    ({ w }) => w * 1.5,
    (one, other) => areTwins(one, other) && gapX(one, other) <= one.w * 1.5,
  )
    .map(lineOf)
    .filter((row) => isDotted(plane, row));
}

function isDot(plane: Plane, blob: Mark): boolean {
  const { x, y, w, h } = blob;
  if (h < Math.max(3, 3 * plane.unit) || h > 16 * plane.unit) return false;
  // A caret may have taken a slice off the last one.
  if (w > h * 1.1 + 1 || w < h * 0.65) return false;
  return inkShare(plane, blob) >= 0.6 && isInked(plane, blob, x + w / 2, y + h / 2);
}

function areTwins(one: Mark, other: Mark): boolean {
  return (
    Math.abs(middleY(one) - middleY(other)) <= 1 &&
    Math.abs(one.h - other.h) <= 1 &&
    Math.abs(one.ink - other.ink) <= contrastOf(one) * 0.25
  );
}
