import { groupBy } from "../model/groups.js";
import type { Screen, ScreenElement } from "../model/screen.js";
import { sameBox } from "./find.js";
import { steadyTitle } from "./windows.js";

export type Pair = [before: ScreenElement, after: ScreenElement];

export interface Changes {
  appeared: ScreenElement[];
  gone: ScreenElement[];
  /** The elements that are on both screens. */
  kept: Pair[];
}

/** What makes an element the same one on two readings of a screen. */
export function identity({ role, text, parent }: ScreenElement): string {
  return `${role}\n${text}\n${parent ?? ""}`;
}

/** The screen's elements without the status bar. */
export function content(screen: Screen): ScreenElement[] {
  return screen.elements.filter(({ role }) => role !== "status");
}

export function changesBetween(before: Screen, after: Screen, keyOf = identity): Changes {
  const waiting = groupBy(content(before), keyOf);
  const appeared: ScreenElement[] = [];
  const kept: Pair[] = [];
  for (const element of content(after)) {
    const earlier = waiting.get(keyOf(element))?.shift();
    if (earlier) kept.push([earlier, element]);
    else appeared.push(element);
  }
  return { appeared, gone: [...waiting.values()].flat(), kept };
}

/** Whether its value or state differs. */
export function isAltered([before, after]: Pair): boolean {
  return before.value !== after.value || before.state?.join() !== after.state?.join();
}

export function looksTheSame(before: Screen, after: Screen, keyOf = identity): boolean {
  if (before === after) return true;
  if (before.app !== after.app || before.title !== after.title || before.url !== after.url) return false;
  const { appeared, gone, kept } = changesBetween(before, after, keyOf);
  return appeared.length + gone.length === 0 && kept.every((pair) => !isAltered(pair) && sameBox(...pair));
}

/** Whether two readings are of one app and window, under one title. */
export function isSameTitle(before: Screen, after: Screen): boolean {
  if (before.app !== after.app || before.window?.id !== after.window?.id) return false;
  const titleOf = (screen: Screen) => (screen.window ? steadyTitle(screen) : screen.title);
  return titleOf(before) === titleOf(after);
}

/** Whether two readings show one page of one app, perhaps changed a little or under a dialog. */
export function isSamePlace(before: Screen, after: Screen): boolean {
  if (!isSameTitle(before, after)) return false;
  if (before.url?.split("#")[0] !== after.url?.split("#")[0]) return false;
  const [earlier, later] = [underDialog(before), underDialog(after)];
  const heading = (elements: ScreenElement[]) => elements.find(({ role }) => role === "heading")?.text;
  if (heading(earlier) !== heading(later)) return false;
  const texts = new Set(earlier.map(({ text }) => text));
  const shared = later.filter(({ text }) => texts.has(text)).length;
  return shared * 2 >= Math.min(earlier.length, later.length);
}

function underDialog(screen: Screen): ScreenElement[] {
  const { covered = [], offscreen = [], dialog, window } = screen;
  // A computer's dialog is mostly a window of its own.
  if (dialog !== undefined && (!window || covered.length > 0)) return covered;
  return [...content(screen), ...covered, ...offscreen];
}
