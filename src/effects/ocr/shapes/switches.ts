import type { Box } from "../../../model/screen.js";
import { bottom, middleY, right, shareIn } from "../boxes.js";
import type { Mark } from "../pixels/blobs.js";
import { colourAt, colourDistance, lumaAt, saturation, type Colour, type Plane } from "../pixels/plane.js";

export interface Switch extends Box {
  /** Absent where the knob's side and the track's colour disagree. */
  on?: boolean;
}

/** Finds switches as iOS draws them: a white knob at one end of a track with round ends. */
export function findSwitches(plane: Plane, blobs: Mark[]): Switch[] {
  const found: Switch[] = [];
  const sized = blobs.filter(
    ({ w, h }) => h >= 18 * plane.unit && h <= 40 * plane.unit && w >= h * 0.7 && w <= h * 2.5,
  );
  for (const box of [...sized, ...sized.flatMap(tracksAround)]) {
    if (box.w < box.h * 1.5 || found.some((other) => shareIn(other, box) > 0.3)) continue;
    const side = (["left", "right"] as const).find((end) => hasKnobAt(plane, box, end));
    if (!side) continue;
    const tint = saturation(colourAt(plane, box.x + box.w * (side === "left" ? 0.84 : 0.16), middleY(box)));
    const sure = side === "right" ? tint > 50 : tint < 25;
    found.push({ x: box.x, y: box.y, w: box.w, h: box.h, ...(sure && { on: side === "right" }) });
  }
  return found;
}

/** A faint track may show as no blob, or as only the part that the knob leaves free. */
function tracksAround(blob: Mark): Box[] {
  const rim = blob.ink > blob.paper ? blob.h * 0.075 : 0;
  const h = blob.h + 2 * rim;
  return [1.65, 2.25].flatMap((shape) =>
    [blob.x - rim, right(blob) + rim - h * shape].map((x) => ({ x, y: blob.y - rim, w: h * shape, h })),
  );
}

function hasKnobAt(plane: Plane, box: Box, side: "left" | "right"): boolean {
  const { w, h } = box;
  /** `along` counts heights from the knob's end, and `down` heights from the middle. */
  const place = (along: number, down: number) =>
    [side === "left" ? box.x + along * h : right(box) - along * h, middleY(box) + down * h] as const;
  const colours = (spots: number[][]) =>
    spots.map(([along = 0, down = 0]) => colourAt(plane, ...place(along, down)));
  const length = w / h;
  // prettier-ignore
  const knob = [[0.5, 0], [0.25, 0], [0.75, 0], [0.5, -0.27], [0.5, 0.27], [0.35, -0.15], [0.65, 0.15]];
  if (!knob.every(([along = 0, down = 0]) => lumaAt(plane, ...place(along, down)) >= 248)) return false;
  // White that goes on past the knob is a card, with an icon on it.
  const endsToward = (along: number, down: number) =>
    Array.from({ length: 14 }, (_, step) => 0.33 + step * 0.02).some(
      (radius) => lumaAt(plane, ...place(0.5 + along * radius, down * radius)) < 246,
    );
  if (!endsToward(-1, 0) || !endsToward(0, -1) || !endsToward(0, 1) || !endsToward(-0.7, 0.7)) return false;
  // prettier-ignore
  const track = colours([[length - 0.3, 0], [length - 0.14, 0], [length - 0.45, -0.35], [length - 0.45, 0.35], [length - 0.45, 0]]);
  // prettier-ignore
  const outside = colours([[length + 0.14, 0], [length - 0.5, -0.64], [length - 0.5, 0.64], [length - 0.02, -0.48], [-0.25, 0], [0.5, -0.68]]);
  const [trackColour, paper] = [track[0], outside[0]];
  if (!trackColour || !paper || bottom(box) > plane.height) return false;
  const difference = colourDistance(trackColour, paper);
  const isPlain = (some: Colour[], like: Colour) =>
    some.every((colour) => colourDistance(colour, like) <= Math.max(difference * 0.35, 8));
  return (
    difference >= 12 &&
    Math.min(...trackColour) < 242 &&
    isPlain(track, trackColour) &&
    isPlain(outside, paper)
  );
}
