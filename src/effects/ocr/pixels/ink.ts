import type { Box } from "../../../model/screen.js";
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

/** The marks' colour as if each pixel were wholly covered, so that thin and bold strokes agree. */
export function inkColour(plane: Plane, marks: Mark[], ink: number): Colour {
  const sum: Colour = [0, 0, 0];
  let weight = 0;
  let paper: Colour = [0, 0, 0];
  for (const mark of marks) {
    paper = colourAt(plane, mark.x, mark.y - 2);
    for (let y = mark.y; y < bottom(mark); y++) {
      for (let x = mark.x; x < right(mark); x++) {
        const colour = colourAt(plane, x, y);
        sum[0] += colour[0] - paper[0];
        sum[1] += colour[1] - paper[1];
        sum[2] += colour[2] - paper[2];
        weight += (lumaAt(plane, x, y) - mark.paper) / (ink - mark.paper);
      }
    }
  }
  const share = 1 / Math.max(weight, 1);
  return [paper[0] + sum[0] * share, paper[1] + sum[1] * share, paper[2] + sum[2] * share];
}
