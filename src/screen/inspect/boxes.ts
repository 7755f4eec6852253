import type { Box } from "../../model/screen.js";
import type { Rect } from "../../model/snapshot.js";

export interface Axis {
  at: "x" | "y";
  length: "w" | "h";
  /** The names of its first and last edge. */
  edges: readonly [string, string];
  /** Where those edges stand in a list of top, right, bottom and left. */
  sides: readonly [number, number];
}

export const X: Axis = { at: "x", length: "w", edges: ["left", "right"], sides: [3, 1] };
export const Y: Axis = { at: "y", length: "h", edges: ["top", "bottom"], sides: [0, 2] };
export const axes = [X, Y];

export const across = (axis: Axis): Axis => (axis === X ? Y : X);
export const endOf = (box: Box, axis: Axis): number => box[axis.at] + box[axis.length];
export const middleOf = (box: Box, axis: Axis): number => box[axis.at] + box[axis.length] / 2;
export const areaOf = ({ w, h }: Box): number => w * h;

/** To two decimals, and never -0. */
export const rounded = (value: number): number => Math.round(value * 100) / 100 + 0;

export function boxOf({ x, y, width, height }: Rect): Box {
  return { x, y, w: width, h: height };
}

export function rectOf({ x, y, w, h }: Box): Rect {
  return { x: rounded(x), y: rounded(y), width: rounded(w), height: rounded(h) };
}

/** How much of the axis both take up. Negative: the gap between them. */
export function shared(one: Box, other: Box, axis: Axis): number {
  return Math.min(endOf(one, axis), endOf(other, axis)) - Math.max(one[axis.at], other[axis.at]);
}

export function common(one: Box, other: Box): Box {
  const [w, h] = [Math.max(shared(one, other, X), 0), Math.max(shared(one, other, Y), 0)];
  return { x: Math.max(one.x, other.x), y: Math.max(one.y, other.y), w, h };
}

export function around(one: Box, other: Box): Box {
  const [x, y] = [Math.min(one.x, other.x), Math.min(one.y, other.y)];
  const [right, bottom] = axes.map((axis) => Math.max(endOf(one, axis), endOf(other, axis)));
  return { x, y, w: (right ?? x) - x, h: (bottom ?? y) - y };
}

export function encloses(outer: Box, inner: Box, slack = 1): boolean {
  return axes.every(
    (axis) => inner[axis.at] >= outer[axis.at] - slack && endOf(inner, axis) <= endOf(outer, axis) + slack,
  );
}

const BAND = 64;
const MOST_BANDS = 200;

/** Finds what lies at the height of a box without looking at everything. */
export class Bands<Item> {
  private readonly bands = new Map<number, Item[]>();
  private readonly tall: Item[] = [];

  add(box: Box, item: Item): void {
    if (box.h > BAND * MOST_BANDS) return void this.tall.push(item);
    for (const band of bandsOf(box)) {
      const items = this.bands.get(band);
      if (items) items.push(item);
      else this.bands.set(band, [item]);
    }
  }

  near(box: Box): Set<Item> {
    const items = new Set(this.tall);
    for (const band of bandsOf(box)) for (const item of this.bands.get(band) ?? []) items.add(item);
    return items;
  }
}

function bandsOf({ y, h }: Box): number[] {
  const first = Math.floor(y / BAND);
  const length = Math.min(Math.floor((y + h) / BAND) - first, MOST_BANDS) + 1;
  return Array.from({ length }, (_, index) => first + index);
}
