import {
  holdsPoint,
  isControl,
  touchPoint,
  type Point,
  type Screen,
  type ScreenElement,
} from "../../model/screen.js";
import { isPress } from "../../model/step.js";
import { identity } from "../../screen/changes.js";
import { onOneLine } from "../../screen/find.js";
import type { Scene } from "./prune.js";

/** In points. A row is this much taller, on each side, than the controls in it. */
const ROW_PADDING = 14;

export type IsHovered = (element: ScreenElement) => boolean;

/**
 * Finds the controls that a page shows only under the pointer. No screen says which they are, so
 * they are taken to be those of a row that were never seen with the pointer off that row.
 */
export function hoveredIn(scenes: Scene[]): IsHovered {
  const [onRow, offRow] = [new Set<string>(), new Set<string>()];
  const isHovered: IsHovered = (element) => onRow.has(identity(element)) && !offRow.has(identity(element));
  let pointer: Point | undefined;
  const sort = (screen: Screen | undefined, isResult: IsHovered = () => false) => {
    if (screen?.url === undefined) return;
    for (const element of screen.elements.filter(isControl)) {
      const mayHover = pointer && sharesRow(pointer, element, screen) && !isResult(element);
      (mayHover ? onRow : offRow).add(identity(element));
    }
  };
  for (const [index, { move, before, after }] of scenes.entries()) {
    const { step, element, actions } = move.fact;
    if (index === 0) sort(before);
    if (!isPress(step) || actions === 0) {
      sort(after);
      continue;
    }
    const at = "at" in step.aim ? step.aim.at : element && touchPoint(element);
    pointer = at;
    // What takes the place of a lasting control, as Unfollow does, is the tap's result.
    const wasLasting = element !== undefined && !isHovered(element);
    sort(after, ({ box }) => wasLasting && at !== undefined && holdsPoint(box, at));
  }
  return isHovered;
}

function sharesRow({ y }: Point, element: ScreenElement, screen: Screen): boolean {
  const { role, box, parent } = element;
  if (y < box.y - ROW_PADDING || y > box.y + box.h + ROW_PADDING) return false;
  if (parent !== undefined && parent !== screen.dialog) return role === "button" || role === "link";
  return (
    role === "button" && screen.elements.some((other) => other.role === "text" && onOneLine(other, element))
  );
}
