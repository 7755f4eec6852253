import type { Box } from "../../../model/screen.js";
import { bottom, Grid, grow, median, onOneRow, right } from "../boxes.js";
import { contrastOf, type Mark } from "../pixels/blobs.js";
import { coverAt } from "../pixels/ink.js";
import { lumaAt, type Plane } from "../pixels/plane.js";
import { metricsOf } from "./lines.js";

/** In points. */
const LOWEST = 12;
const TALLEST = 64;
const WIDEST = 3;

/**
 * Paints out text cursors, so that a label reads the same whether or not one is blinking beside it.
 * Returns where they were.
 */
export function eraseCarets(plane: Plane, blobs: Mark[]): Box[] {
  const grid = new Grid(blobs.filter(({ h }) => h <= TALLEST * plane.unit));
  const carets = blobs.flatMap((blob) => {
    const bar = barOf(plane, blob);
    return bar && towersOverText(plane, bar, blob, grid) ? [bar] : [];
  });
  for (const caret of carets) {
    for (let x = Math.max(caret.x - 1, 0); x <= Math.min(right(caret), plane.width - 1); x++) {
      const beside = x < caret.x || x >= right(caret);
      // A caret between two pixels tints the column beside it, from end to end.
      if (
        beside &&
        Math.min(coverAt(plane, caret, x, caret.y + 1), coverAt(plane, caret, x, bottom(caret) - 2)) < 0.04
      )
        continue;
      for (let y = Math.max(caret.y - 1, 0); y <= Math.min(bottom(caret), plane.height - 1); y++) {
        plane.luma[y * plane.width + x] = lumaAt(plane, x, caret.y - 2);
      }
    }
  }
  return carets;
}

/** The thin upright bar that gives a blob its whole height. It may touch a letter. */
function barOf(plane: Plane, blob: Mark): Mark | undefined {
  const { unit } = plane;
  if (blob.h < LOWEST * unit || blob.h > TALLEST * unit || blob.w > blob.h * 2.5) return undefined;
  const columnsAt = (y: number) =>
    Array.from({ length: blob.w }, (_, x) => blob.x + x).filter((x) => coverAt(plane, blob, x, y) >= 0.3);
  const tip = columnsAt(blob.y + 1);
  const [first, last] = [tip[0], tip.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  const bar = { ...blob, x: first, w: last - first + 1 };
  if (bar.w > WIDEST * unit + 0.5 || bar.w * 6.5 > bar.h) return undefined;
  const atEnd = bar.x <= blob.x + 2 || right(bar) >= right(blob) - 2;
  for (let y = bar.y + 1; y < bottom(bar) - 1; y++) {
    if (coverAt(plane, blob, bar.x + bar.w / 2, y) < 0.3) return undefined;
  }
  // A bracket has a foot; so has a letter that the bar is the stem of.
  const foot = columnsAt(bottom(blob) - 2).filter((x) => x < first || x > last);
  return atEnd && foot.length === 0 ? bar : undefined;
}

/** An l or an I stands on the baseline and is as tall as its neighbours. A caret passes both. */
function towersOverText(plane: Plane, bar: Mark, blob: Mark, grid: Grid<Mark>): boolean {
  const letters = grid
    .near(grow(bar, bar.h * 2.5, 0))
    .filter(
      (other) => other !== blob && onOneRow(other, bar) && other.h >= bar.h * 0.18 && other.h <= bar.h * 1.2,
    )
    .filter(
      (other) =>
        other.ink < other.paper === bar.ink < bar.paper && contrastOf(other) > contrastOf(bar) * 0.08,
    );
  if (letters.length === 0) return blob.w <= bar.w + 1 && bar.h >= 14 * plane.unit;
  const { baseline } = metricsOf(letters);
  const top = Math.min(...letters.map(({ y }) => y));
  const [before, after] = [letters.some(({ x }) => x < bar.x), letters.some(({ x }) => x > bar.x)];
  // A "|" between two labels is kept, as it parts them.
  const spaced =
    before &&
    after &&
    grid.near(grow(bar, bar.h * 0.2, 0)).every((other) => other === blob || other.h > bar.h);
  const ownColour = Math.abs(bar.ink - median(letters.map(({ ink }) => ink))) > contrastOf(bar) * 0.3;
  const headroom = ownColour ? 0 : Math.max(bar.h * 0.05, 1);
  return !spaced && bottom(bar) >= baseline + bar.h * 0.11 && bar.y <= top - headroom;
}
