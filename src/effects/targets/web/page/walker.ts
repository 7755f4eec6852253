import type { Box, Role } from "../../../../model/screen.js";
import type { Geometry } from "./geometry.js";
import type { Look, Measures } from "./measures.js";
import type { Names } from "./names.js";
import type { Pruning } from "./pruning.js";
import type { Roles } from "./roles.js";
import type { TextRuns } from "./text-runs.js";
import type { Tree } from "./tree.js";
import type { Found, Survey } from "./types.js";

export type Walker = ReturnType<typeof createWalker>;

/** What an element inherits from those around it. */
interface Surroundings {
  clip: Box;
  /** Positioned elements escape the clips between them and their containing block. */
  absoluteClip: Box;
  fixedClip: Box;
  block: Element;
  textRole: Role;
  inControl: boolean;
  hasPointer: boolean;
}

/** Finds the texts, controls, frames and scrolling areas that are drawn within a view. */
export function createWalker(
  geometry: Geometry,
  tree: Tree,
  roles: Roles,
  names: Names,
  measures: Measures,
  startRuns: TextRuns,
  startPruning: Pruning,
) {
  const { plain } = tree;
  const MAX_PLAIN_BUTTON_HEIGHT = 120;
  const unread = new Set(["head", "script", "style", "template", "noscript", "defs", "symbol", "title"]);
  const opaque = new Set([
    "input",
    "textarea",
    "option",
    "img",
    "canvas",
    "video",
    "audio",
    "progress",
    "meter",
  ]);
  const delegating = new Set(["html", "body", "main", "form", "ul", "ol", "table", "tbody", "select"]);

  /** Custom styling often lies under a transparent native control, which still takes the click. */
  const isSeenThrough = (element: Element, style: CSSStyleDeclaration): boolean =>
    style.pointerEvents !== "none" &&
    tree.matches(element, "select, input:is([type=checkbox], [type=radio], [type=file], [type=range])");

  /** The control for which a label stands in, because only the label can be hit. */
  function hiddenControlOf(element: Element): Element | undefined {
    const control = element instanceof HTMLLabelElement ? element.control : null;
    if (!control?.matches("[type=checkbox], [type=radio], [type=file]")) return undefined;
    const style = getComputedStyle(control);
    const box = geometry.boxOf(control);
    const isHidden = box.w < 4 || box.h < 4 || box.x + box.w < 0 || style.visibility !== "visible";
    const takesNoClick = style.pointerEvents === "none" || Number(style.zIndex) < 0;
    return isHidden || takesNoClick || geometry.isClippedAway(style) ? control : undefined;
  }

  function clipsInside(element: Element, box: Box, look: Look, clip: Box, unroll: boolean): Box {
    if (!look.clips) return clip;
    // The root's overflow belongs to the window, and so does the body's unless the root has its own.
    const isWindow =
      element === document.documentElement ||
      (element === document.body && getComputedStyle(document.documentElement).overflow === "visible");
    const hasBox = look.display !== "inline" && look.display !== "contents";
    return isWindow || !hasBox ? clip : geometry.clipContent(clip, box, look.style, unroll);
  }

  /** With `geometry.everywhere` as the view, it also finds what scrolling could bring into view. */
  return function walk(root: Element, view: Box): Survey {
    const survey: Survey = { found: [], frames: [], scrollers: [], dialogs: [] };
    const { found } = survey;
    const runs = startRuns(found);
    const reachesView = startPruning(view);
    const unroll = view === geometry.everywhere;

    function visit(element: Element, around: Surroundings): void {
      if (unread.has(plain(element).localName)) return;
      const box = measures.boxOf(element);
      if (box.w + box.h > 0 && !geometry.overlaps(box, view) && !unroll && !reachesView(element)) return;
      const look = measures.lookOf(element);
      if (look.isGone || (look.isTransparent && !isSeenThrough(element, look.style))) return;
      tree.noteIfSuspect(element);

      const { position, display, isShown, holdsFixed } = look;
      const floats = position === "fixed" || position === "absolute";
      let clip = around.clip;
      if (floats) clip = position === "fixed" ? around.fixedClip : around.absoluteClip;
      if (floats && tree.matches(element, ":modal, :popover-open")) clip = view;
      const partsInView = () => (isShown ? geometry.visibleParts(measures.linesOf(element), clip) : []);

      const source = hiddenControlOf(element);
      const role = roles.controlRole(source ?? element);
      const passive = role || around.inControl ? undefined : roles.passiveRole(element);
      const hasPointer = look.cursor === "pointer";
      const mayBeButton = !role && !around.inControl && isPlainCandidate(element, box);
      const gainsPointer = mayBeButton && hasPointer && !around.hasPointer;
      const isClickable = gainsPointer || (mayBeButton && measures.hasClickHandler(element));
      const isInline = display.startsWith("inline") || display === "contents" || display.startsWith("ruby");
      const standsAlone = !isInline || !!role || isClickable || tree.matches(element, "label, br");
      if (standsAlone) runs.end();
      const start = found.length;

      if (role) add({ node: element, role, source, rects: partsInView() });
      if (passive === "image") addImage(element, partsInView());
      if (isShown && (roles.isDeclaredDialog(element) || (floats && roles.looksLikeDialog(element)))) {
        survey.dialogs.push(element);
      }
      const [part] = roles.isFrame(element) || isScroller(element, look) ? partsInView() : [];
      if (part)
        (roles.isFrame(element) ? survey.frames : survey.scrollers).push({ node: element, box: part });

      if (hasReadableContent(element, role, look)) {
        const inner = clipsInside(element, box, look, clip, unroll);
        visitChildren(element, look, {
          clip: inner,
          absoluteClip: position !== "static" || holdsFixed ? inner : around.absoluteClip,
          fixedClip: holdsFixed ? inner : around.fixedClip,
          block: standsAlone ? element : around.block,
          textRole: passive === "heading" ? passive : around.textRole,
          inControl: around.inControl || !!role,
          hasPointer,
        });
      }
      if (standsAlone) runs.end();
      if (isClickable) promote(element, box, found.slice(start), gainsPointer, partsInView);
    }

    function visitChildren(element: Element, { isShown }: Look, inside: Surroundings): void {
      const isFolded = element instanceof HTMLDetailsElement && !element.open;
      let readsText: boolean | undefined;
      for (const child of tree.children(element)) {
        if (child instanceof Element) {
          if (!isFolded || plain(child).localName === "summary") visit(child, inside);
        } else if (
          child instanceof Text &&
          (readsText ??= !inside.inControl && !isFolded && isShown && measures.drawsText(element))
        ) {
          runs.add(child, inside.block, inside.textRole, inside.clip);
        }
      }
    }

    function add(item: Found): void {
      if (item.rects.length > 0) found.push(item);
    }

    function addImage(node: Element, rects: Box[]): void {
      const text = names.imageName(node);
      if (!text) return;
      runs.end();
      add({ node, role: "image", text, rects });
    }

    /**
     * Makes controls of what a clickable plain element holds. Its texts stay apart, because one
     * handler often serves a whole menu, and the middle of a menu is the wrong place to tap.
     */
    function promote(node: Element, box: Box, held: Found[], hasPointer: boolean, rects: () => Box[]): void {
      const texts = held.filter((item) => roles.isPassive(item.role));
      const isSmall = box.h <= MAX_PLAIN_BUTTON_HEIGHT;
      if (held.length === 0 && isSmall && box.w <= MAX_PLAIN_BUTTON_HEIGHT) {
        add({ node, role: "button", rects: rects() });
      } else if (held.length === 1 && (hasPointer || isSmall)) {
        const isSymbol = !names.hasWords(held[0]?.text ?? "") && !!names.imageName(node);
        for (const item of texts)
          Object.assign(item, { role: "button", source: node }, isSymbol && { text: undefined });
      } else if (hasPointer) {
        for (const item of texts) item.role = "row";
      }
    }

    visit(root, {
      clip: view,
      absoluteClip: view,
      fixedClip: view,
      block: root,
      textRole: "text",
      inControl: false,
      hasPointer: false,
    });
    runs.end();
    return survey;
  };

  function isPlainCandidate(element: Element, box: Box): boolean {
    if (delegating.has(plain(element).localName) || (element instanceof HTMLLabelElement && element.control))
      return false;
    return box.h <= MAX_PLAIN_BUTTON_HEIGHT || box.h < innerHeight / 2;
  }

  function isScroller(element: Element, look: Look): boolean {
    if (!look.clips || element === document.scrollingElement) return false;
    if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible")
      return false;
    return (
      !opaque.has(plain(element).localName) &&
      (geometry.scrolls(look.overflowX) || geometry.scrolls(look.overflowY))
    );
  }

  function hasReadableContent(element: Element, role: Role | undefined, look: Look): boolean {
    if (opaque.has(plain(element).localName) || roles.isFrame(element) || roles.isDropDown(element))
      return false;
    return !roles.holdsText(role) && !look.skipsContent;
  }
}
