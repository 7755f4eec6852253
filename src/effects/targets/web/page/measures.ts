import type { Geometry } from "./geometry.js";
import type { Tree } from "./tree.js";

export type Measures = ReturnType<typeof createMeasures>;
export type Look = ReturnType<Measures["lookOf"]>;

/** What a walk asks the browser about each node. One read walks a row twice, and asking is most of its cost. */
export function createMeasures(geometry: Geometry, tree: Tree) {
  const range = document.createRange();
  const memories: Map<Node, unknown>[] = [];
  let isStill = false;

  function kept<Subject extends Node, Fact>(measure: (node: Subject) => Fact): (node: Subject) => Fact {
    const memory = new Map<Node, Fact>();
    memories.push(memory);
    return (node) => {
      const fact = memory.get(node) ?? measure(node);
      if (isStill) memory.set(node, fact);
      return fact;
    };
  }

  /** The parts of its style that matter to every element, since a computed style works each out anew. */
  function lookOf(element: Element) {
    const style = getComputedStyle(element);
    const { display, position, visibility, cursor, overflowX, overflowY } = style;
    return {
      ...{ style, display, position, cursor, overflowX, overflowY },
      isShown: visibility === "visible",
      isGone: display === "none" || geometry.isClippedAway(style),
      isTransparent: Number(style.opacity) < 0.05,
      clips: overflowX !== "visible" || overflowY !== "visible",
      holdsFixed: style.transform !== "none",
      skipsContent: style.contentVisibility === "hidden",
    };
  }

  function drawsText(element: Element): boolean {
    const style = getComputedStyle(element);
    return (
      !/^rgba\(.*, 0\)$/.test(style.color) || style.backgroundClip === "text" || style.textShadow !== "none"
    );
  }

  return {
    lookOf: kept(lookOf),
    drawsText: kept(drawsText),
    boxOf: kept<Element, ReturnType<Geometry["boxOf"]>>(geometry.boxOf),
    linesOf: kept((node: Element | Text) => {
      if (!(node instanceof Text)) return geometry.linesOf(node);
      range.selectNodeContents(node);
      return geometry.linesOf(range);
    }),
    hasClickHandler: kept(tree.hasClickHandler),
    /** Answers are kept only while `work` runs, so it must neither wait nor change the page. */
    whileStill<Result>(work: () => Result): Result {
      isStill = true;
      try {
        return work();
      } finally {
        isStill = false;
        for (const memory of memories) memory.clear();
      }
    },
  };
}
