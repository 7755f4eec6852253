import { pointText } from "../model/describe.js";
import type { View } from "../model/job.js";
import { touchPoint, type Screen, type ScreenElement } from "../model/screen.js";
import { quote } from "../model/text.js";
import { refName } from "./refs.js";

const LONGEST_TEXT = 300;
const LONGEST_VALUE = 120;

/** One line for each visible element, such as: - "General" at (205, 340) [ref=e7] row */
export function elementLines({ screen, refs }: View): string[] {
  const counts = new Map<string, number>();
  for (const { text } of screen.elements) counts.set(text, (counts.get(text) ?? 0) + 1);
  return screen.elements.map((element, index) => {
    const { text, role, value, state = [], parent } = element;
    const ref = `[ref=${refName(refs[index] ?? 0)}]`;
    if (text === "" && role === "icon")
      return `- Icon at ${pointText(touchPoint(element))}, ~${element.box.w}x${element.box.h}pt ${ref}`;
    return [
      `- ${quote(text, LONGEST_TEXT)} at ${pointText(touchPoint(element))} ${ref}`,
      ...(role === "text" ? [] : [role]),
      ...state,
      ...(value ? [`value=${quote(value, LONGEST_VALUE)}`] : []),
      ...(parent !== undefined && counts.get(text) !== 1 ? [`near ${quote(parent, 60)}`] : []),
    ].join(" ");
  });
}

export function linesOf(view: View, elements: ScreenElement[]): string[] {
  const wanted = new Set(elements);
  const { elements: all } = view.screen;
  return elementLines(view).filter((_, index) => all[index] && wanted.has(all[index]));
}

/** Such as: "About" in Settings. */
export function placeText({ title, app, url }: Screen): string {
  const where = url ?? app;
  if (!title) return where ? quote(where, 120) : "an untitled screen";
  return where && where !== title ? `${quote(title, 80)} in ${quote(where, 120)}` : quote(title, 80);
}
