import type { Box, Point } from "../../../../model/screen.js";
import type { Containers } from "./containers.js";
import type { Covering, Reach } from "./covering.js";
import type { Geometry } from "./geometry.js";
import type { Names } from "./names.js";
import type { Roles } from "./roles.js";
import type { Scrolling } from "./scrolling.js";
import type { Tree } from "./tree.js";
import type { Found, FrameSlot, Item, Placed, Scroller } from "./types.js";
import type { Walker } from "./walker.js";

type Reached = Found & Reach;

/** Turns what the walk found into the elements of a screen. */
export function createReader(
  geometry: Geometry,
  tree: Tree,
  roles: Roles,
  names: Names,
  walk: Walker,
  containers: Containers,
  covering: Covering,
  scrolling: Scrolling,
  maxValueLength: number,
) {
  let dialogs: Element[] = [];
  let modal: Element | undefined;

  /** Drops the texts that only repeat the name of a control that is listed too. */
  function withoutLabels(found: Found[]): Found[] {
    const named = new Map<Element, string>();
    for (const item of found) {
      const labellers = item.text === undefined ? names.labellersOf(item.source ?? item.node) : [];
      for (const labeller of labellers) named.set(labeller, containers.textOf(item));
    }
    if (named.size === 0) return found;
    return found.filter(({ node, role, text = "" }) => {
      const labeller = role === "text" ? tree.closest(node, (each) => named.has(each)) : undefined;
      return !labeller || !named.get(labeller)?.includes(text);
    });
  }

  function reach(item: Found): Reached {
    const kind = roles.isPassive(item.role) ? "text" : item.text === undefined ? "control" : "area";
    const middle = geometry.centre(geometry.round(geometry.union(item.rects)));
    const isOnIt = item.rects.some((rect) => geometry.overlaps(rect, { ...middle, w: 1, h: 1 }));
    return { ...item, ...covering.reach(item.node, kind, item.rects, isOnIt ? middle : undefined) };
  }

  /** The dialog in front, if it says that it is modal or leaves no control outside it in reach. */
  function findModal(items: Reached[]): Element | undefined {
    const showing = dialogs.filter((dialog) =>
      items.some((item) => item.at && tree.holds(dialog, item.node)),
    );
    const declared = showing.findLast((dialog) => tree.matches(dialog, ':modal, [aria-modal="true"]'));
    return (
      declared ??
      showing.find((dialog) => {
        const outside = items.filter((item) => !tree.holds(dialog, item.node));
        return (
          outside.some((item) => item.cover) &&
          outside.every((item) => item.cover || roles.isPassive(item.role))
        );
      })
    );
  }

  function describe(item: Reached): Item {
    const { node, role, at, cover, source = node } = item;
    const box = geometry.round(geometry.union(item.rects));
    const described: Item = { ...containers.label(item, dialogs), role, box };
    const middle = geometry.centre(box);
    if (at && (at.x !== middle.x || at.y !== middle.y)) described.at = at;
    if (cover) described.by = covering.nameCover(node, cover, dialogs, modal);
    if (roles.isPassive(role)) return described;
    const value = role === "password" ? undefined : roles.valueOf(source, role);
    if (value) described.value = value.slice(-maxValueLength).replace(/^[\udc00-\udfff]/, "");
    else if (value === "") described.value = value;
    const state = roles.statesOf(source, role);
    if (state.length > 0) described.state = state;
    const href = addressOf(source);
    if (href) described.href = href;
    return described;
  }

  /** None for a link that only runs a script. A download is marked, as its address may look like any page's. */
  function addressOf(element: Element): string | undefined {
    if (
      !(element instanceof HTMLAnchorElement) ||
      /^\s*(#?\s*$|javascript:)/i.test(element.getAttribute("href") ?? "")
    )
      return undefined;
    return element.hasAttribute("download") || /^(data|blob):/.test(element.href)
      ? "download:"
      : element.href.slice(0, maxValueLength);
  }

  function slotOf({ node, box }: Placed): FrameSlot {
    const whole = geometry.boxOf(node);
    const scale = node instanceof HTMLElement && node.offsetWidth > 0 ? whole.w / node.offsetWidth : 1;
    const { paddingLeft, paddingTop } = getComputedStyle(node);
    const origin = {
      x: whole.x + (node.clientLeft + parseFloat(paddingLeft)) * scale,
      y: whole.y + (node.clientTop + parseFloat(paddingTop)) * scale,
    };
    const view = {
      x: (box.x - origin.x) / scale,
      y: (box.y - origin.y) / scale,
      w: box.w / scale,
      h: box.h / scale,
    };
    return { id: tree.idOf(node), origin, scale, view };
  }

  function scrollersIn(inner: Placed[], view: Box): Scroller[] {
    const root = document.scrollingElement;
    const page = root && !modal ? [{ node: root, box: view }] : [];
    return [...page, ...inner].flatMap(({ node, box }) => {
      const more = scrolling.sidesWithMore(node);
      const isUsable = more.length > 0 && (node === root || covering.reach(node, "area", [box]).at);
      return isUsable ? [{ id: tree.idOf(node), box, more }] : [];
    });
  }

  function read(within: Box | null) {
    const view = geometry.intersect(geometry.viewport(), within ?? geometry.everywhere);
    containers.forget();
    const root = document.firstElementChild;
    const survey = root ? walk(root, view) : { found: [], frames: [], scrollers: [], dialogs: [] };
    const reached = withoutLabels(survey.found).map(reach);
    dialogs = survey.dialogs;
    modal = findModal(reached);
    return {
      items: reached.map(describe),
      frames: survey.frames.map(slotOf),
      scrollers: scrollersIn(survey.scrollers, view),
      dialog: modal && (containers.titleOf(modal) || "Dialog"),
    };
  }

  const nameCover = (node: Element, cover: Element) => covering.nameCover(node, cover, dialogs, modal);

  /** Tests places inside a frame against whatever this document lays over the frame. */
  function reachInFrame(id: number, places: { box: Box; at: Point }[]): { at?: Point; by?: string }[] {
    const frame = tree.byId(id);
    return places.map(({ box, at }) => {
      if (!frame) return { by: "an overlay" };
      const reached = covering.reach(frame, "area", [box], at);
      return reached.cover ? { by: nameCover(frame, reached.cover) } : reached;
    });
  }

  return { read, reachInFrame, nameCover };
}
