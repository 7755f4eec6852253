import type { Sight, StepOutcome, View } from "../model/job.js";
import type { Screen, ScreenElement, Side } from "../model/screen.js";
import { identity, isSamePlace, isSameTitle } from "./changes.js";

/** `by` is set if it is covered, and `side` if it is out of view. */
export type Referable = ScreenElement & { by?: string; side?: Side };

export function refName(ref: number): string {
  return `e${ref}`;
}

/** The elements that have refs, in the order of `View.refs`. */
export function referable(screen: Screen): Referable[] {
  const { elements, covered, offscreen } = screen;
  return covered || offscreen ? [...elements, ...(covered ?? []), ...(offscreen ?? [])] : elements;
}

export function elementOfRef({ screen, refs }: View, ref: string): Referable | undefined {
  return referable(screen)[refs.findIndex((number) => refName(number) === ref)];
}

export function viewOf(sight: Pick<Sight, "views">, target: string): View | undefined {
  return sight.views.find((view) => view.target === target);
}

/**
 * Takes in a new reading. An element keeps its ref only while it is plainly the same element in
 * the same place; a ref is never given out twice, so an old one cannot hit something new.
 */
export function see(
  sight: Sight,
  seen: Omit<View, "refs">,
  leftThePlace: boolean,
  wasScrolled = false,
): [Sight, View] {
  const last = viewOf(sight, seen.target);
  if (last?.id === seen.id) return [sight, last];
  // A window's tree leaves out the texts and headings that have scrolled away, by which its page is known.
  const { window, source, joined } = seen.screen;
  const stays = wasScrolled && window && (source !== "ocr" || joined) ? isSameTitle : isSamePlace;
  const carried =
    last && !leftThePlace && stays(last.screen, seen.screen) ? carriedRefs(last, seen.screen) : [];
  let { nextRef } = sight;
  const refs = referable(seen.screen).map((_, index) => carried[index] ?? nextRef++);
  const view = { target: seen.target, id: seen.id, screen: seen.screen, refs, focus: last?.focus };
  return [withView({ target: sight.target, views: sight.views, nextRef }, view), view];
}

/** What shows after a step. After an action whose result was not seen, the screen from before it would mislead. */
export function viewLeftBy({ before, after, actions }: StepOutcome): View | undefined {
  return after ?? (actions === 0 ? before : undefined);
}

export function withView({ target, views, nextRef }: Sight, view: View): Sight {
  return { target, views: [view, ...views.filter((other) => other.target !== view.target)], nextRef };
}

function carriedRefs(last: View, screen: Screen): (number | undefined)[] {
  const before = referable(last.screen).map(identity);
  const after = referable(screen).map(identity);
  if (before.length === after.length && before.every((key, index) => key === after[index])) return last.refs;
  // Once anything came or went, nothing tells twins apart, so they get new refs.
  const [earlier, later] = [placesOfUniques(before), placesOfUniques(after)];
  return after.map((key) => (later.get(key) === -1 ? undefined : last.refs[earlier.get(key) ?? -1]));
}

/** Each key's index, or -1 where it stands more than once. */
function placesOfUniques(keys: string[]): Map<string, number> {
  const places = new Map<string, number>();
  keys.forEach((key, index) => places.set(key, places.has(key) ? -1 : index));
  return places;
}
