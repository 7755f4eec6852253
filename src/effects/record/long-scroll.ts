import { touchPoint, type ScreenElement } from "../../model/screen.js";
import { content } from "../../screen/changes.js";
import { elementAt, shows } from "../../screen/find.js";
import { meantPoint } from "./aim.js";
import type { Deed, Gesture } from "./gather.js";

/** The share of the window that one swipe is sure to cover, and one scroll of a search. */
const REACH = 1 / 3;
const LEAST_SCROLLS = 10;

/**
 * The arguments of a scroll_to for a scroll that went further than a swipe can. Pixels that share
 * nothing with those before them do not show that they scrolled, so an export could not tell.
 */
export async function searchFor(
  { gesture: { dx, dy }, before, after }: Deed & { gesture: Gesture & { kind: "wheel" } },
  { phone, next }: { phone: boolean; next?: Deed },
  signal: AbortSignal,
) {
  const earlier = await before.screen(signal);
  const scrolls = Math.abs(dy) / (earlier.size.h * REACH);
  if (earlier.source !== "ocr" || scrolls <= 1 || Math.abs(dx) > Math.abs(dy)) return undefined;
  const later = await after.screen(signal);
  const offMiddle = (element: ScreenElement) => Math.abs(touchPoint(element).y - later.size.h / 2);
  const candidates = content(later).toSorted((one, other) => offMiddle(one) - offMiddle(other));
  if (next && next.gesture.kind !== "wheel" && "at" in next.gesture) {
    const screen = await next.before.screen(signal);
    const clicked = elementAt(screen, meantPoint(screen, next.gesture.at, phone));
    if (clicked) candidates.unshift(clicked);
  }
  const label = candidates.find(({ text }) => text && shows(later, text) && !shows(earlier, text))?.text;
  const most = Math.min(Math.ceil(scrolls * 2), 1000);
  return label
    ? { label, direction: dy < 0 ? "up" : "down", max_scrolls: most > LEAST_SCROLLS ? most : undefined }
    : undefined;
}
