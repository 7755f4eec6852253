import type { Box } from "../../../model/screen.js";
import {
  area,
  around,
  bottom,
  cluster,
  gapX,
  gapY,
  grow,
  median,
  middleX,
  middleY,
  quantile,
  right,
} from "../boxes.js";
import { colourAt, lumaAt, saturation, type Plane } from "../pixels/plane.js";

/** In points. */
const CELL = 8;
const STATUS_BAR = 54;
/** White under the lightest veil in use, a fifth of black, is 204. */
const BRIGHTEST_DIMMED = 212;
/** White text on a dark screen, under the half-black veil that such screens use. Grey text is brighter. */
const BRIGHTEST_DIMMED_AT_NIGHT = 138;

/**
 * The dialog or sheet that stands over a dimmed screen, if one plainly does: a centred panel,
 * outside which nothing is as bright as an undimmed screen would be somewhere.
 */
export function findPanel(plane: Plane, phone: boolean, keyboardTop = plane.height): Box | undefined {
  const size = Math.round(CELL * plane.unit);
  const top = phone && plane.height > plane.width ? Math.round(STATUS_BAR * plane.unit) : 0;
  // The home indicator and a window's round corners are not dimmed.
  const floor = Math.min(keyboardTop - size, plane.height - (phone ? 3 * size : 0));
  const cells: Cell[] = [];
  for (let y = top; y + size <= floor; y += size) {
    for (let x = 0; x + size <= plane.width; x += size) cells.push(cellAt(plane, x, y, size));
  }
  const rim = cells.filter(
    ({ x, y }) => y === top || (y < floor / 2 && (x === 0 || x + 2 * size > plane.width)),
  );
  const backdrop = quantile(
    rim.map(({ level }) => level),
    0.6,
  );
  if (backdrop > BRIGHTEST_DIMMED) return undefined;

  const raised = cells.filter(({ level }) => level >= backdrop + 20);
  const panels = cluster(
    raised,
    () => 0,
    (one, other) => gapX(one, other) < 0 || gapY(one, other) < 0,
  )
    .map(withoutSpurs)
    .map((group) => ({ ...around(group), filled: group.length * size * size }))
    .filter((box) => box.w >= 150 * plane.unit && box.h >= 40 * plane.unit && box.filled >= area(box) * 0.7)
    .filter((box) => Math.abs(middleX(box) - plane.width / 2) <= 2 * size);
  const panel = around(panels);
  if (panels.length === 0 || panels.length > 2 || panel.h < 72 * plane.unit) return undefined;
  const isSheet = phone && floor - bottom(panel) <= 5 * size;
  const floats =
    panel.x >= size &&
    panel.y > top &&
    middleY(panel) < floor * 0.66 &&
    middleY(panel) > floor * (phone ? 0.35 : 0.1);
  if (!isSheet && !floats) return undefined;

  const reach = grow(panel, 1.5 * size);
  const outside = cells
    .filter((cell) => gapX(reach, cell) >= 0 || gapY(reach, cell) >= 0)
    .filter((cell) => !isSheet || cell.y < panel.y);
  const tint = median(rim.map(({ x, y }) => saturation(colourAt(plane, x + size / 2, y + size / 2))));
  const paper = quantile(
    outside.map(({ level }) => level),
    0.97,
  );
  const limit = backdrop < 80 ? BRIGHTEST_DIMMED_AT_NIGHT : Math.min(paper + 30, BRIGHTEST_DIMMED + 12);
  // On a dark screen a pale card is no evidence: the panel's own text must outshine all that is outside.
  const inside = cells.filter(
    (cell) => cell.x >= panel.x && right(cell) <= right(panel) && gapY(panel, cell) < 0,
  );
  const peak = inside.reduce((most, { brightest }) => Math.max(most, brightest), 0);
  const dimmed = outside.filter(({ brightest }) => brightest > limit).length <= outside.length * 0.002;
  return dimmed && outside.length > 0 && tint < 30 && peak > limit + 20 ? grow(panel, size / 2) : undefined;
}

interface Cell extends Box {
  /** The brightness of most of it, which text does not change. */
  level: number;
  brightest: number;
}

function cellAt(plane: Plane, x: number, y: number, size: number): Cell {
  const samples = new Uint8Array(16);
  for (let index = 0; index < 16; index++) {
    samples[index] = lumaAt(
      plane,
      x + (((index & 3) + 0.5) * size) / 4,
      y + (((index >> 2) + 0.5) * size) / 4,
    );
  }
  samples.sort();
  return { x, y, w: size, h: size, level: samples[8] ?? 0, brightest: samples[14] ?? 0 };
}

/** Drops what only touches a panel, such as an icon of the screen under it. */
function withoutSpurs(cells: Cell[]): Cell[] {
  const isFull = (axis: "x" | "y") => {
    const counts = new Map<number, number>();
    for (const cell of cells) counts.set(cell[axis], (counts.get(cell[axis]) ?? 0) + 1);
    const most = Math.max(...counts.values());
    return (cell: Cell) => (counts.get(cell[axis]) ?? 0) >= most * 0.7;
  };
  return cells.filter(isFull("x")).filter(isFull("y"));
}
