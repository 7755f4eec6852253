import type { Box } from "../../../../model/screen.js";
import type { Geometry } from "./geometry.js";
import type { Tree } from "./tree.js";

export type Pruning = ReturnType<typeof createPruning>;

/**
 * Decides whether an element that is out of view can be skipped whole. It cannot when something in
 * it is placed back in view, as a fixed dialog in a footer is.
 */
export function createPruning(geometry: Geometry, tree: Tree) {
  /** How many elements one walk measures before it samples the window instead. */
  const MEASURING_BUDGET = 2500;
  const SAMPLES_PER_SIDE = 5;

  function sampleWindow(): Set<Element> {
    const drawn = [...document.querySelectorAll("dialog[open], :popover-open, [role$=dialog], [role=alert]")];
    const along = (length: number, step: number) => 12 + ((length - 24) * step) / (SAMPLES_PER_SIDE - 1);
    for (let row = 0; row < SAMPLES_PER_SIDE; row++) {
      for (let column = 0; column < SAMPLES_PER_SIDE; column++) {
        const hit = tree.elementAt({ x: along(innerWidth, column), y: along(innerHeight, row) });
        if (hit) drawn.push(hit);
      }
    }
    return new Set(drawn.flatMap((element) => [...tree.lineage(element)]));
  }

  return function startPruning(view: Box) {
    let budget = MEASURING_BUDGET;
    let sampled: Set<Element> | undefined;

    return function reachesView(element: Element): boolean {
      if (budget <= 0) return (sampled ??= sampleWindow()).has(element);
      for (const child of tree.children(element)) {
        if (!(child instanceof Element)) continue;
        if (--budget <= 0) return reachesView(element);
        if (geometry.overlaps(geometry.boxOf(child), view) || reachesView(child)) return true;
      }
      return budget <= 0 && reachesView(element);
    };
  };
}
