import type { Box } from "../model/screen.js";

/** What is left of these boxes once `hole` is cut out. */
function subtract(boxes: Box[], hole: Box): Box[] {
  return boxes.flatMap((box) => {
    const [left, right] = [Math.max(box.x, hole.x), Math.min(box.x + box.w, hole.x + hole.w)];
    const [top, bottom] = [Math.max(box.y, hole.y), Math.min(box.y + box.h, hole.y + hole.h)];
    if (left >= right || top >= bottom) return [box];
    return [
      { ...box, h: top - box.y },
      { ...box, y: bottom, h: box.y + box.h - bottom },
      { x: box.x, y: top, w: left - box.x, h: bottom - top },
      { x: right, y: top, w: box.x + box.w - right, h: bottom - top },
    ].filter(({ w, h }) => w > 0 && h > 0);
  });
}

export function subtractAll(boxes: Box[], holes: Box[]): Box[] {
  return holes.reduce(subtract, boxes);
}
