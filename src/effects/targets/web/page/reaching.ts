import type { Box, Point } from "../../../../model/screen.js";
import type { Covering } from "./covering.js";
import type { Geometry } from "./geometry.js";
import type { SelectPopup } from "./select-popup.js";
import type { Tree } from "./tree.js";

export type Reaching = ReturnType<typeof createReaching>;

interface Access {
  at?: Point;
  outside?: true;
  by?: string;
}

/** Whether one element can be touched now, and the scrolling that lets it be. */
export function createReaching(
  geometry: Geometry,
  tree: Tree,
  covering: Covering,
  selectPopup: SelectPopup,
  nameCover: (node: Element, cover: Element) => string,
  nextFrame: () => Promise<void>,
) {
  const { plain } = tree;
  /** A script that moves something does so at least this often. */
  const STIR_MS = 120;
  let stirredAt = -Infinity;
  const stir = () => void (stirredAt = performance.now());
  new MutationObserver(stir).observe(document, { subtree: true, attributeFilter: ["style", "transform"] });
  addEventListener("scroll", stir, { capture: true, passive: true });

  /** An option of an open select is drawn as a row of our list. */
  const standIn = (element: Element): Element => selectPopup.rowOf(element) ?? element;

  /** Frames take longer than all else in a step, so they are awaited only on a page that stirs. */
  async function isMoving(element: Element): Promise<boolean> {
    const animations = [document, ...tree.liveRoots()].flatMap((scope) => scope.getAnimations());
    const isStill = animations.every(({ playState }) => playState !== "running");
    if (isStill && performance.now() - stirredAt > STIR_MS) return false;
    const place = () => JSON.stringify(geometry.boxOf(element));
    const before = place();
    for (let frames = 0; frames < 2 && place() === before; frames++) await nextFrame();
    return place() !== before;
  }

  function linesOf(element: Element): Box[] {
    const own = geometry.linesOf(element);
    if (own.length > 0) return own;
    const content = document.createRange();
    content.selectNodeContents(element);
    return geometry.linesOf(content);
  }

  function isScrolledAway(element: Element, lines: Box[]): boolean {
    return [...tree.lineage(tree.parent(element))].some((around) => {
      if (tree.matches(around, "html, body")) return false;
      const clip = geometry.clipContent(
        geometry.everywhere,
        geometry.boxOf(around),
        getComputedStyle(around),
        false,
      );
      return !lines.some((line) => geometry.overlaps(line, clip));
    });
  }

  function linesInView(element: Element): Box[] {
    return linesOf(element)
      .map((line) => geometry.intersect(line, geometry.viewport()))
      .filter((line) => geometry.area(line) > 0);
  }

  /** A touch may land on anything within the hit, or on what hands it on to its control. */
  function reach(hit: Element, control: Element): Access {
    const element = standIn(hit);
    const lines = linesInView(element);
    if (lines.length === 0) return { outside: true };
    const { at, cover } = covering.reach(element, "area", lines);
    const point = at ?? covering.reach(control, "control", lines).at;
    if (point || !cover) return { at: point };
    return isScrolledAway(element, lines) ? { outside: true } : { by: nameCover(element, cover) };
  }

  /** Returns where it can then be touched, if anywhere. */
  function reveal(hit: Element, control: Element): Point | undefined {
    const element = standIn(hit);
    if (element === hit) selectPopup.close();
    for (const block of ["center", "end", "start", "center"] as const) {
      const { at } = reach(hit, control);
      if (at) return at;
      plain(element).scrollIntoView({ block, inline: block, behavior: "instant" });
    }
    return undefined;
  }

  /** Where a drag onto it ends. What is being dragged may well lie over it. */
  function revealGoal(element: Element): Point | undefined {
    if (reach(element, element).outside)
      plain(element).scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const [line] = linesInView(element);
    return reach(element, element).at ?? (line && geometry.centre(line));
  }

  return { standIn, isMoving, reach, reveal, revealGoal };
}
