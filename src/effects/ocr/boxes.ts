import type { Box } from "../../model/screen.js";

export const right = (box: Box) => box.x + box.w;
export const bottom = (box: Box) => box.y + box.h;
export const middleX = (box: Box) => box.x + box.w / 2;
export const middleY = (box: Box) => box.y + box.h / 2;
export const area = (box: Box) => box.w * box.h;

/** The room between two boxes, side to side. Where they overlap it is negative, by that much. */
export const gapX = (one: Box, other: Box) => Math.max(one.x, other.x) - Math.min(right(one), right(other));
export const gapY = (one: Box, other: Box) => Math.max(one.y, other.y) - Math.min(bottom(one), bottom(other));

export function around(boxes: Box[]): Box {
  let [x, y, far, low] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    x = Math.min(x, box.x);
    y = Math.min(y, box.y);
    far = Math.max(far, right(box));
    low = Math.max(low, bottom(box));
  }
  return { x, y, w: far - x, h: low - y };
}

export function grow({ x, y, w, h }: Box, across: number, down = across): Box {
  return { x: x - across, y: y - down, w: w + 2 * across, h: h + 2 * down };
}

export function contains(outer: Box, inner: Box): boolean {
  return (
    inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer)
  );
}

/** How much of `inner` lies in `outer`, from 0 to 1. */
export function shareIn(outer: Box, inner: Box): number {
  return (Math.max(-gapX(outer, inner), 0) * Math.max(-gapY(outer, inner), 0)) / Math.max(area(inner), 1);
}

export function onOneRow(one: Box, other: Box): boolean {
  return -gapY(one, other) >= Math.min(one.h, other.h) / 2;
}

export function scaled({ x, y, w, h }: Box, factor: number): Box {
  return { x: x * factor, y: y * factor, w: w * factor, h: h * factor };
}

/** The value that this share of the values lies below. */
export function quantile(values: number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.floor(share * (values.length - 0.01))] ?? 0;
}

export const median = (values: number[]) => quantile(values, 0.5);

/**
 * Parts the items into groups that `joins` links. It is asked only about those that lie within
 * `reach` of each other, so a screen of noise does not cost the square of its specks.
 */
export function cluster<Item extends Box>(
  items: Item[],
  reach: (item: Item) => number,
  joins: (one: Item, other: Item) => boolean,
): Item[][] {
  const leaders = items.map((_, index) => index);
  const leaderOf = (index: number): number => {
    while (leaders[index] !== index) index = leaders[index] = leaders[leaders[index] ?? 0] ?? 0;
    return index;
  };
  const grid = new Grid<{ item: Item; index: number } & Box>();
  items.forEach((item, index) => grid.add({ x: item.x, y: item.y, w: item.w, h: item.h, item, index }));
  items.forEach((item, index) => {
    for (const other of grid.near(grow(item, reach(item)))) {
      if (leaderOf(index) !== leaderOf(other.index) && joins(item, other.item)) {
        leaders[leaderOf(index)] = leaderOf(other.index);
      }
    }
  });
  const groups = new Map<number, Item[]>();
  items.forEach((item, index) => {
    const group = groups.get(leaderOf(index));
    if (group) group.push(item);
    else groups.set(leaderOf(index), [item]);
  });
  return [...groups.values()];
}

const CELL = 48;

/** Finds boxes by where they are. */
export class Grid<Item extends Box> {
  private readonly cells = new Map<number, Item[]>();

  constructor(items: Item[] = []) {
    for (const item of items) this.add(item);
  }

  add(item: Item): void {
    for (const key of cellsOf(item)) {
      const cell = this.cells.get(key);
      if (cell) cell.push(item);
      else this.cells.set(key, [item]);
    }
  }

  /** Those that touch or overlap the box. */
  near(box: Box): Item[] {
    const found = new Set<Item>();
    for (const key of cellsOf(box)) {
      for (const item of this.cells.get(key) ?? []) {
        if (gapX(box, item) <= 0 && gapY(box, item) <= 0) found.add(item);
      }
    }
    return [...found];
  }
}

function cellsOf(box: Box): number[] {
  const keys: number[] = [];
  for (let row = Math.floor(box.y / CELL); row * CELL <= bottom(box); row++) {
    for (let column = Math.floor(box.x / CELL); column * CELL <= right(box); column++) {
      keys.push(row * 4096 + column);
    }
  }
  return keys;
}
