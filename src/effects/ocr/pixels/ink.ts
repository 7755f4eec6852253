import type { Box, Point } from "../../../model/screen.js";
import { bottom, right } from "../boxes.js";
import type { Mark } from "./blobs.js";
import { colourAt, lumaAt, type Colour, type Plane } from "./plane.js";

/** How much of a pixel a mark's ink covers: 0 on its paper, 1 on its strongest. */
export function coverAt(plane: Plane, { ink, paper }: Mark, x: number, y: number): number {
  return (lumaAt(plane, x, y) - paper) / (ink - paper);
}

export function isInked(plane: Plane, mark: Mark, x: number, y: number): boolean {
  return coverAt(plane, mark, x, y) >= 0.45;
}

/** The share of a box that has the mark's ink. A large one is sampled. */
export function inkShare(plane: Plane, mark: Mark, box: Box = mark): number {
  const [across, down] = [Math.ceil(box.w / 40), Math.ceil(box.h / 40)];
  let [inked, all] = [0, 0];
  for (let y = box.y + (down >> 1); y < bottom(box); y += down) {
    for (let x = box.x + (across >> 1); x < right(box); x += across, all++) {
      if (isInked(plane, mark, x, y)) inked++;
    }
  }
  return inked / Math.max(all, 1);
}

/** A mark's colour as if each pixel were wholly covered, so that thin and bold strokes agree. */
export function inkColour(plane: Plane, mark: Mark): Colour {
  const corners = [mark.x - 1, right(mark)].flatMap((x) =>
    [mark.y - 2, bottom(mark) + 1].map((y) => ({ x, y })),
  );
  const cover = ({ x, y }: Point) => Math.abs(coverAt(plane, mark, x, y));
  const barest = corners.reduce((best, corner) => (cover(corner) < cover(best) ? corner : best));
  const paper = colourAt(plane, barest.x, barest.y);
  let [red, green, blue, weight] = [0, 0, 0, 0];
  for (let y = mark.y; y < bottom(mark); y++) {
    for (let x = mark.x; x < right(mark); x++) {
      const colour = colourAt(plane, x, y);
      red += colour[0] - paper[0];
      green += colour[1] - paper[1];
      blue += colour[2] - paper[2];
      weight += coverAt(plane, mark, x, y);
    }
  }
  const share = 1 / Math.max(weight, 1);
  return [paper[0] + red * share, paper[1] + green * share, paper[2] + blue * share];
}

/** Whether a solid square of this side fits into a mark's ink, as it does in no stroke of a letter. */
export function holdsSquare(plane: Plane, mark: Mark, side: number): boolean {
  let above = new Uint16Array(mark.w + 1);
  for (let y = mark.y; y < bottom(mark); y++) {
    const row = new Uint16Array(mark.w + 1);
    for (let x = 0; x < mark.w; x++) {
      if (coverAt(plane, mark, mark.x + x, y) < 0.75) continue;
      const size = (row[x + 1] = 1 + Math.min(row[x] ?? 0, above[x] ?? 0, above[x + 1] ?? 0));
      if (size >= side) return true;
    }
    above = row;
  }
  return false;
}

/** Whether it has a crisp edge anywhere. Clouds in a wallpaper and text behind frosted glass have none. */
export function isCrisp(plane: Plane, mark: Mark): boolean {
  const reach = plane.unit > 1.4 ? 2 : 1;
  for (let y = mark.y; y < bottom(mark); y++) {
    for (let x = mark.x; x < right(mark); x++) {
      const behind = Math.min(coverAt(plane, mark, x - reach, y), coverAt(plane, mark, x, y - reach));
      if (coverAt(plane, mark, x, y) - behind >= 0.45) return true;
    }
  }
  return false;
}
