import { touchPoint, type Box, type Point, type Screen, type Side } from "../../../model/screen.js";
import type { Frame } from "./frame.js";
import type { FrameSlot, Item, Reading, Scroller } from "./page/types.js";

const MAX_SHADOW_DEPTH = 10;
const ERROR_PAGE = /^(chrome-error:|about:(neterror|certerror|blocked|httpsonlyerror))/;
const sides: Side[] = ["above", "below", "left", "right"];

/** A document together with the frames in it, all in its own coordinates. */
export interface PageReading extends Omit<Reading, "scrollers"> {
  scrollers: (Scroller & { frame: Frame })[];
}

export async function readPage(frame: Frame, view: Box | null = null): Promise<PageReading> {
  let own = await frame.call("read", view);
  for (let depth = 0; own.suspects > 0 && depth < MAX_SHADOW_DEPTH; depth++) {
    await frame.openClosedRoots();
    const { unsettled } = own;
    own = await frame.call("read", view);
    own.unsettled ||= unsettled;
  }
  const page = { ...own, scrollers: own.scrollers.map((scroller) => ({ ...scroller, frame })) };
  const known = frame.showing;
  const inner = await Promise.all(own.frames.map((slot) => readSlot(frame, slot)));
  frame.showing = inner.flatMap((each) => each?.child ?? []);
  for (const each of inner) {
    if (!each) {
      page.busy ??= "a frame does not answer";
      continue;
    }
    page.items.push(...each.items);
    page.scrollers.push(...each.scrollers);
    page.busy ??= each.busy;
    page.dialog ??= each.dialog;
    page.unsettled ||= each.unsettled || !known.includes(each.child);
  }
  return page;
}

/** Reads a frame, and moves what it shows into the coordinates of the document around it. */
async function readSlot(outer: Frame, slot: FrameSlot) {
  const inner = await outer.inChild(slot.id, async (child) => ({
    child,
    ...(await readPage(child, slot.view)),
  }));
  if (!inner) return undefined;
  const { origin, scale } = slot;
  const movePoint = ({ x, y }: Point) => ({
    x: Math.round(origin.x + x * scale),
    y: Math.round(origin.y + y * scale),
  });
  const moveBox = (box: Box) => ({
    ...movePoint(box),
    w: Math.round(box.w * scale),
    h: Math.round(box.h * scale),
  });
  const items = isErrorPage(inner) ? [] : inner.items;
  const places = [
    ...items.map((item) => ({ box: moveBox(item.box), at: movePoint(touchPoint(item)) })),
    ...inner.scrollers.map(({ box }) => ({ box: moveBox(box), at: movePoint(box) })),
  ];
  const reached = places.length > 0 ? await outer.call("reachInFrame", slot.id, places) : [];
  const moved = items.map(({ at: ownPoint, ...item }, index): Item => {
    const placed = { ...item, box: moveBox(item.box) };
    const { at, by = item.by } = reached[index] ?? {};
    if (by || !at) return { ...placed, by };
    const [middle, wanted] = [touchPoint(placed), movePoint(touchPoint({ ...item, at: ownPoint }))];
    // A point that only the outer document chose is safe if the inner one had no reason to avoid any.
    if (ownPoint && (at.x !== wanted.x || at.y !== wanted.y)) return { ...placed, by: "an overlay" };
    return Math.abs(at.x - middle.x) <= 1 && Math.abs(at.y - middle.y) <= 1 ? placed : { ...placed, at };
  });
  const scrollers = inner.scrollers
    .filter((_, index) => !reached[items.length + index]?.by)
    .map((scroller) => ({ ...scroller, box: moveBox(scroller.box) }));
  return {
    ...inner,
    items: moved,
    scrollers,
    dialog: moved.some((item) => !item.by) ? inner.dialog : undefined,
  };
}

export function isErrorPage({ url }: { url: string }): boolean {
  return ERROR_PAGE.test(url);
}

export function hostOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname || undefined : undefined;
}

export function toScreen(page: PageReading, busy: string | undefined): Screen {
  const items = inReadingOrder(page.items);
  const covered = items.flatMap(({ by, ...element }) => (by ? [{ ...element, by }] : []));
  const more = sides.filter((side) => page.scrollers.some((scroller) => scroller.more.includes(side)));
  const app = hostOf(page.url);
  return {
    ...(app && { app }),
    ...(page.title && { title: page.title }),
    url: page.url,
    size: page.size,
    elements: items.flatMap(({ by, ...element }) => (by ? [] : [element])),
    ...(covered.length > 0 && { covered }),
    ...(page.dialog && { dialog: page.dialog }),
    ...(more.length > 0 && { more }),
    ...(busy && { busy }),
  };
}

/** Line by line from the top, and each line from the left. */
function inReadingOrder(items: Item[]): Item[] {
  const spansMiddle = (a: Box, b: Box) => a.y <= b.y + b.h / 2 && b.y + b.h / 2 < a.y + a.h;
  const lines: Item[][] = [];
  for (const item of items.toSorted((a, b) => a.box.y - b.box.y)) {
    const line = lines.at(-1);
    const sharesLine = (other: Item) => spansMiddle(other.box, item.box) && spansMiddle(item.box, other.box);
    if (line?.some(sharesLine)) line.push(item);
    else lines.push([item]);
  }
  return lines.flatMap((line) => line.sort((a, b) => a.box.x - b.box.x));
}
