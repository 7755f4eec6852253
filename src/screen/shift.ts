import type { View } from "../model/job.js";
import { touchPoint } from "../model/screen.js";
import { isAltered } from "./changes.js";

/** Fewer than this are as quickly read line by line. */
const LEAST_IN_SHIFT = 12;

export interface Shift {
  down: number;
  /** Into the later screen's elements. */
  indexes: Set<number>;
}

/** The largest group of elements that moved up or down together, as rows do when one above them comes or goes. */
export function commonShift(before: View, after: View): Shift | undefined {
  const earlier = new Map(before.screen.elements.map((element, index) => [before.refs[index], element]));
  const groups = new Map<number, Set<number>>();
  for (const [index, element] of after.screen.elements.entries()) {
    const was = earlier.get(after.refs[index]);
    if (!was || isAltered([was, element])) continue;
    const [from, to] = [touchPoint(was), touchPoint(element)];
    const down = to.y - from.y;
    if (down !== 0 && from.x === to.x) groups.set(down, (groups.get(down) ?? new Set()).add(index));
  }
  const [largest] = [...groups].sort(([, one], [, other]) => other.size - one.size);
  return largest && largest[1].size >= LEAST_IN_SHIFT ? { down: largest[0], indexes: largest[1] } : undefined;
}
