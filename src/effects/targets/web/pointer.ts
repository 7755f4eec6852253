import { POINTS_PER_NOTCH, sideShownBy, type ActionOf, type Direction } from "../../../model/action.js";
import { middleOf, type Point, type Side, type Size } from "../../../model/screen.js";
import type { Frame } from "./frame.js";
import { readPage } from "./read-page.js";
import type { Tab } from "./tab.js";
import { ignore, within } from "./waiting.js";

const ROUTING_LIMIT_MS = 1000;

/**
 * The browser routes the mouse between processes by the last picture that it composed, which can
 * lag behind the page. Asking for a picture has it compose one.
 */
export async function prepareRouting({ driver, top }: Tab): Promise<void> {
  if (!top.showsOtherProcess()) return;
  await top.inAll((frame) => frame.call("nextFrame"));
  await within(ROUTING_LIMIT_MS, driver.jpeg(0).catch(ignore));
}

export async function swipe({ driver, top }: Tab, from: Point, to: Point): Promise<void> {
  const distance = { deltaX: from.x - to.x, deltaY: from.y - to.y };
  // The wheel is routed by the last frame drawn, and the page hears of it only with the next.
  await top.call("nextFrame");
  await driver.wheel(from, distance);
  await top.call("nextFrame");
}

/** Until it has been anywhere, the pointer is in the middle. */
export function pointerAfter(
  action: ActionOf<"hover" | "nudge" | "wheel">,
  pointer: Point | undefined,
  size: Size,
): Point {
  const from = pointer ?? middleOf({ x: 0, y: 0, ...size });
  if (action.kind !== "nudge") return action.at ?? from;
  const within = (at: number, length: number) => Math.min(Math.max(at, 0), length - 1);
  return { x: within(from.x + action.dx, size.w), y: within(from.y + action.dy, size.h) };
}

export async function hover(tab: Tab, at: Point): Promise<void> {
  tab.pointer = at;
  await tab.driver.mouse({ type: "mouseMoved", ...at, button: "none", clickCount: 0 });
  await tab.top.call("nextFrame");
}

export function wheel(tab: Tab, at: Point, { dx, dy }: ActionOf<"wheel">): Promise<void> {
  return swipe(tab, at, { x: at.x - dx * POINTS_PER_NOTCH, y: at.y - dy * POINTS_PER_NOTCH });
}

export async function scroll({ top }: Tab, direction: Direction, toward: string): Promise<void> {
  const side = sideShownBy[direction];
  for (const exact of toward.trim() ? [true, false] : []) {
    if (await reveal(top, toward, exact, side, true)) return;
  }
  const [largest] = (await readPage(top)).scrollers
    .filter(({ more }) => more.includes(side))
    .sort((a, b) => b.box.w * b.box.h - a.box.w * a.box.h);
  await largest?.frame.call("scrollPage", largest.id, side);
}

async function reveal(
  frame: Frame,
  label: string,
  exact: boolean,
  side: Side,
  inView: boolean,
): Promise<boolean> {
  const { moved, frames } = await frame.call("reveal", label, exact, side, inView);
  if (moved) return true;
  for (const inner of frames) {
    if (await frame.inChild(inner.id, (child) => reveal(child, label, exact, side, inner.inView)))
      return true;
  }
  return false;
}
