import type { Point } from "../../../../model/screen.js";
import type { Tree } from "./tree.js";

/** The events of a drag and drop, for a browser whose driven mouse does not make them. */
export function createDropping(tree: Tree) {
  /** Returns false, having done nothing, if what lies at `from` is not dragged by the browser itself. */
  return function drop(from: Point, revealGoal: () => Point | undefined): boolean {
    const source = tree.closest(tree.elementAt(from), (each) => tree.matches(each, '[draggable="true"]'));
    if (!source) return false;
    const dataTransfer = new DataTransfer();
    const isCancelled = (element: Element, type: string, { x, y }: Point) => {
      const event = new DragEvent(type, {
        bubbles: true,
        cancelable: true,
        composed: true,
        clientX: x,
        clientY: y,
      });
      // Firefox would give each event a copy of its own.
      Object.defineProperty(event, "dataTransfer", { value: dataTransfer });
      return !tree.plain(element).dispatchEvent(event);
    };
    if (isCancelled(source, "dragstart", from)) return false;
    const to = revealGoal();
    const goal = to && tree.elementAt(to);
    if (to && goal) {
      isCancelled(goal, "dragenter", to);
      isCancelled(goal, isCancelled(goal, "dragover", to) ? "drop" : "dragleave", to);
    }
    isCancelled(source, "dragend", to ?? from);
    return true;
  };
}
