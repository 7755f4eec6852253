import type { Page } from "../model/job.js";
import { touchPoint, type Point, type Screen, type ScreenElement } from "../model/screen.js";
import { content } from "./changes.js";
import { elementAt } from "./find.js";

/** Two readings put the same line this many points apart at most. */
const JITTER = 4;

/** How far the content moved up between two screens, or undefined if they share nothing that could tell. */
export function distanceScrolled(before: Screen, after: Screen): number | undefined {
  const earlier = uniques(before);
  const moves = [...uniques(after)].flatMap(([text, y]) => {
    const was = earlier.get(text);
    return was === undefined ? [] : [was - y];
  });
  const moved = moves.filter((move) => Math.abs(move) > JITTER).sort((one, other) => one - other);
  // Bars stay where they are, so they say that nothing moved only when they are most of the screen.
  return moved[moved.length >> 1] ?? (moves.length * 2 >= earlier.size ? 0 : undefined);
}

function uniques(screen: Screen): Map<string, number> {
  const elements = content(screen);
  const counts = new Map<string, number>();
  for (const { text } of elements) counts.set(text, (counts.get(text) ?? 0) + 1);
  const single = elements.filter(({ text }) => text !== "" && counts.get(text) === 1);
  return new Map(single.map(({ text, box }) => [text, box.y + box.h]));
}

/** The page's elements, with those that a scroll to `offset` has brought into view. */
export function extended(page: ScreenElement[], before: Screen, after: Screen, offset: number) {
  const isBar = (element: ScreenElement) =>
    element.box.y > after.size.h * 0.85 && before.elements.some((other) => isSame(other, element));
  const fresh = content(after)
    .filter((element) => !isBar(element) && !isTitle(element, after, page))
    .map((element) => lowered(element, offset))
    .filter((element) => !page.some((known) => isSame(known, element)));
  return [...page, ...fresh];
}

function isTitle({ text, box }: ScreenElement, screen: Screen, page: ScreenElement[]): boolean {
  return box.y < screen.size.h * 0.15 && page.some((known) => known.text === text);
}

function isSame(one: ScreenElement, other: ScreenElement): boolean {
  const apart = Math.abs(touchPoint(one).y - touchPoint(other).y);
  return (
    one.text === other.text && Math.abs(one.box.x - other.box.x) <= JITTER && apart <= one.box.h / 2 + JITTER
  );
}

export function lowered(element: ScreenElement, by: number): ScreenElement {
  const { box, at } = element;
  return { ...element, box: { ...box, y: box.y + by }, at: at && { x: at.x, y: at.y + by } };
}

/** What a point that was read off the page means, if that is out of view now. */
export function outOfView({ elements }: Page, screen: Screen, at: Point): ScreenElement | undefined {
  if (at.y < 0 || at.y > screen.size.h) return elementAt({ ...screen, elements }, at);
  const meant = elements.find((element) => touchPoint(element).x === at.x && touchPoint(element).y === at.y);
  return meant?.text === elementAt(screen, at)?.text ? undefined : meant;
}
