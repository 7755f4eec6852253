import { groupBy } from "../../../model/groups.js";
import type { Box } from "../../../model/screen.js";
import { across, axes, endOf, shared, X, Y, type Axis } from "../boxes.js";
import { nameOf } from "../snapshot.js";
import { causeAt, points, type Flaw } from "./finding.js";
import { inLine, sameSize, typeOf } from "./peers.js";
import { holds, intrinsicLength, isPicture, textBoxOf, type Scene, type Shape } from "./shapes.js";

/** Text for screen readers alone is put at least this far to the left or up. */
const FAR_AWAY = 900;
/** A smaller container is collapsed, or hides its text on purpose. */
const COLLAPSED = 4;

/** A container that loses no more has lost only a part of its margin. What it holds is checked by itself. */
const PADDING = 4.5;

interface Cut {
  shape: Shape;
  /** Absent: the edge of the screen. */
  by?: Shape;
  frame: Box;
  axis: Axis;
  side: 0 | 1;
  lost: number;
  whole: boolean;
  isText: boolean;
}

/** Content that a container cuts or that leaves the screen, and the texts that an ellipsis shortens. */
export function cutOff(scene: Scene): { flaws: Flaw[]; shortened: Shape[] } {
  const cuts: Cut[] = [];
  const shortened: Shape[] = [];
  const hasDialog = scene.shapes.some(({ role }) => role === "dialog");
  for (const shape of scene.shapes) {
    const { exempt, control, role, painted, hasContent, box } = shape;
    if (exempt || !shape.parent || role === "window" || role === "document") continue;
    if (shape.lines.length > 0 && (intrinsicLength(shape, X) ?? 0) > box.w + 1) shortened.push(shape);
    const isThing = control || isPicture(shape, scene) || (painted && hasContent && shape.layer !== shape);
    const text = textBoxOf(shape);
    const cut =
      (text && firstCut(shape, text, true, scene, hasDialog)) ??
      ((painted || hasContent) && box.w * box.h > 0
        ? firstCut(shape, box, false, scene, hasDialog)
        : undefined);
    if (!cut || !(isThing || cut.isText || widensPage(cut, scene))) continue;
    if (cut.by?.data.layout_evidence?.ellipsis) shortened.push(shape);
    else if (!isMeant(cut, scene)) cuts.push(cut);
  }
  const flaws = [...groupBy(cuts, outermostOf).entries()].flatMap(([outermost, [first, ...rest]]) => {
    if (!first) return [];
    const isOne = rest.every(({ shape }) => holds(first.shape, shape));
    return flawOf(first, isOne ? first.shape : outermost, rest);
  });
  return { flaws, shortened };
}

function firstCut(
  shape: Shape,
  box: Box,
  isText: boolean,
  scene: Scene,
  hasDialog: boolean,
): Cut | undefined {
  const free = new Set(axes);
  let pinned = shape.pinned;
  const cutBy = (by: Shape | undefined, frame: Box, axis: Axis): Cut | undefined => {
    // A line's box is taller than its letters.
    const leading = isText && axis === Y && scene.kind === "dom" ? (shape.lines[0]?.h ?? 0) / 4 : 0;
    const beyond = [frame[axis.at] - box[axis.at], endOf(box, axis) - endOf(frame, axis)] as const;
    const side = beyond[0] > beyond[1] ? 0 : 1;
    if (
      beyond[side] <=
      Math.max(leading, isText ? 1.5 : shape.control || shape.role === "image" ? 2.5 : PADDING)
    )
      return undefined;
    const whole = axes.some((each) => shared(box, frame, each) <= 0);
    return { shape, by, frame, axis, side, lost: Math.min(beyond[side], box[axis.length]), whole, isText };
  };
  const screen = { x: 0, y: 0, ...scene.tree.size };
  for (let by = isText && scene.kind === "dom" ? shape : shape.clipper; by; by = by.clipper) {
    if (by !== shape && Math.min(by.box.w, by.box.h) < COLLAPSED) return undefined;
    const isEdge = !by.parent;
    for (const axis of free) {
      const overflow = by.overflow[axis.at];
      if (!overflow) continue;
      const isPage = by.role === "document";
      const scrolls = overflow === "scroll" || (isPage && axis === Y && hasDialog);
      const offset = isPage && pinned ? 0 : (by.data.bounds?.[axis.at] ?? 0);
      // A page is meant to scroll down, and not sideways. Nothing scrolls back past its start.
      const isOpenEnded = scrolls && !(isPage && (pinned || (isEdge && axis === X)));
      const reach = { ...by.box, [axis.at]: by.box[axis.at] - offset };
      if (isOpenEnded) free.delete(axis);
      if (isOpenEnded && !(isPage && axis === Y)) continue;
      const frame = isOpenEnded ? { ...reach, h: Infinity } : scrolls ? reach : by.box;
      const cut = cutBy(isEdge ? undefined : by, frame, axis);
      if (cut) return Math.min(by.box.w, by.box.h) < COLLAPSED ? undefined : cut;
    }
    if (by !== shape) pinned = by.pinned;
    if (isEdge) return undefined;
  }
  return [...free].map((axis) => cutBy(undefined, screen, axis)).find(Boolean);
}

/** Whatever it is, it gives the page a sideways scroll bar. */
function widensPage({ shape, by, axis, side }: Cut, { kind, shapes: [page] }: Scene): boolean {
  return kind === "dom" && !by && axis === X && side === 1 && !shape.pinned && page?.overflow.x === "scroll";
}

/** From the shape up to what cuts it. */
function pathOf({ shape, by }: Cut): Shape[] {
  const path = [];
  for (let each: Shape | undefined = shape; each && each !== by; each = each.parent) path.push(each);
  return path;
}

/** The outermost container that sticks out as well, which is the one to move. */
function outermostOf(cut: Cut): Shape {
  const { frame, axis, side } = cut;
  const sticksOut = ({ box, parent }: Shape) =>
    parent && (side === 0 ? box[axis.at] < frame[axis.at] - 1 : endOf(box, axis) > endOf(frame, axis) + 1);
  return pathOf(cut).findLast(sticksOut) ?? cut.shape;
}

function isMeant(cut: Cut, scene: Scene): boolean {
  const { shape, by, frame, axis, side, whole } = cut;
  const path = pathOf(cut);
  const start = (textBoxOf(shape) ?? shape.box)[axis.at];
  if (whole && side === 0 && (frame[axis.at] - start >= FAR_AWAY || (shape.role === "link" && !by)))
    return true;
  // A picture or a backdrop that fills its frame is cropped by design, and so is a label pushed out for an icon.
  const fills = shape.box[axis.length] >= frame[axis.length] && !shape.control && shape.lines.length === 0;
  if ((by && fills) || (whole && (by?.control || axes.every((each) => shared(shape.box, frame, each) > 0))))
    return true;
  return path.some((each) => isParked(each, cut, scene) || isSlide(each, cut, scene));
}

/** A drawer or a sheet that waits beyond an edge. */
function isParked({ box, data, children }: Shape, { frame, axis }: Cut, { tree }: Scene): boolean {
  const { length } = across(axis);
  const spans = box[length] >= Math.min(frame[length], tree.size[length]) * (axis === X ? 0.5 : 0.85);
  const isPanel = children.length > 0 && spans;
  const { transform, position } = data.layout_evidence ?? {};
  const isInFlow = data.layout_evidence?.display !== undefined && position === undefined;
  const slidAway = transform !== undefined && (children.length > 0 || position === "fixed");
  return shared(box, frame, axis) <= 1 && (slidAway || (isPanel && (!isInFlow || axis === X)));
}

/** One of a carousel's pages. */
function isSlide(shape: Shape, { by, frame, axis }: Cut, scene: Scene): boolean {
  const { box, parent, control } = shape;
  const isPage = box[axis.length] >= frame[axis.length] * 0.75;
  const isMoved = parent?.data.layout_evidence?.transform !== undefined;
  if (!by || !(isPage || isMoved || (axis === X && !control && box.w * 5 >= frame.w))) return false;
  const others = (parent?.children ?? []).filter(
    (other) =>
      typeOf(other) === typeOf(shape) && sameSize(other, shape, scene) && inLine(other, shape, across(axis)),
  );
  return others.length >= 2 && (isMoved || others.some((other) => shared(other.box, frame, axis) <= 1));
}

function flawOf(cut: Cut, culprit: Shape, rest: Cut[]): Flaw {
  const { shape, by, axis, side, whole } = cut;
  const edge = axis.edges[side];
  const lost = Math.max(cut.lost, ...rest.slice(0, 1000).map((other) => other.lost));
  const shapes = [...new Set([by, shape, ...rest.slice(0, 5).map((other) => other.shape)])].filter(
    (other): other is Shape => other !== undefined && other !== culprit,
  );
  const owner = by === culprit ? "its own" : "the";
  const where = `${owner} ${edge} edge${by === culprit ? "" : ` of ${by ? nameOf(by.node) : "the screen"}`}`;
  const fate =
    whole && culprit === shape ? `lies wholly beyond ${where}` : `loses ${points(lost)} at ${where}`;
  const says = `${by ? "is clipped" : "is off the screen"}: it ${fate}.${causeAt(culprit, edge)}`;
  return {
    kind: by ? "clipped" : "off_screen",
    shapes: [culprit, ...shapes],
    says,
    cause: by && `${by.order} ${edge}`,
  };
}
