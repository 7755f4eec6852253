import { groupBy } from "../../../model/groups.js";
import { across, axes, type Axis } from "../boxes.js";
import { Judge, type Slip } from "./alignment-judge.js";
import { familyOf, inLine, laidOut, REACH, typeOf } from "./peers.js";
import { hasState, type Scene, type Shape } from "./shapes.js";

const PEERS_EACH_WAY = 4;

export function misaligned(scene: Scene): Slip[] {
  const before = new Map<Shape, Shape | undefined>();
  for (const { children } of scene.shapes)
    for (const [index, child] of children.entries()) before.set(child, children[index - 1]);
  const judge = new Judge(scene, before);
  const slips = new Map<Shape, Slip>();
  const note = (slip: Slip | undefined) =>
    slip && !slips.has(slip.shapes[0]) && slips.set(slip.shapes[0], slip);
  const families: Shape[][] = [];
  for (const parent of scene.shapes) {
    const items = parent.children.length >= 2 ? laidOut(parent, scene) : [];
    if (items.length < 2) continue;
    for (const axis of axes) {
      const { at } = across(axis);
      const sorted = items.toSorted((one, other) => one.box[at] - other.box[at]);
      for (const [index, shape] of sorted.entries())
        if (!hasState(shape, "selected"))
          note(judge.amongSiblings(shape, peersOf(sorted, index, axis), axis));
    }
    for (const rows of groupBy(items, (item) => `${typeOf(item)} ${familyOf(item)}`).values())
      families.push(rows);
  }
  // The same part of each row of a list should stand at the same place in it.
  for (let rows = families.pop(); rows; rows = families.pop()) {
    if (rows.length < 3) continue;
    const parts = rows.flatMap((row) =>
      laidOut(row, scene).map((shape, index, all) => ({
        shape,
        key: `${index}/${all.length} ${typeOf(shape)}`,
      })),
    );
    for (const group of groupBy(parts, ({ key }) => key).values()) {
      const cousins = group.map(({ shape }) => shape);
      for (const [index, shape] of cousins.entries()) {
        const near = cousins.slice(Math.max(index - PEERS_EACH_WAY, 0), index + PEERS_EACH_WAY + 1);
        const others = near.filter((other) => other !== shape);
        for (const axis of axes) note(judge.amongCousins(shape, others, axis));
      }
      families.push(cousins);
    }
  }
  return [...slips.values()];
}

/** Its nearest siblings in the same column or row. */
function peersOf(sorted: Shape[], index: number, axis: Axis): Shape[] {
  const shape = sorted[index];
  return [-1, 1].flatMap((way) => {
    const peers: Shape[] = [];
    for (let step = 1; step <= REACH && peers.length < PEERS_EACH_WAY; step++) {
      const other = sorted[index + step * way];
      if (!shape || !other) break;
      if (inLine(shape, other, axis) && !inLine(shape, other, across(axis))) peers.push(other);
    }
    return peers;
  });
}
