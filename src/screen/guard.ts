import { touchPoint, type Point, type Screen, type ScreenElement } from "../model/screen.js";
import { holdsSecret } from "../model/secret.js";
import type { Guard } from "../model/step.js";
import { fold, quote } from "../model/text.js";
import { content } from "./changes.js";
import { withoutClocks } from "./clocks.js";
import { asOcrReads } from "./echo.js";
import { onOneLine } from "./find.js";
import { fnv1a } from "./hash.js";
import { placeText } from "./lines.js";

const MOST_TEXTS = 24;
/** Under the right title, this many other texts show that it is the right screen, whatever data it lists. */
const ENOUGH_TEXTS = 3;
/** In points. Two readings of one screen agree to within this. */
const SAME_PLACE = 4;

/** The form in which two readings of a label are equal. */
export function gistOn({ source }: Screen): (text: string) => string {
  return (text) =>
    source === "ocr" ? asOcrReads(withoutClocks(text)).replaceAll(" ", "") : fold(withoutClocks(text));
}

/** What lies under a dialog still says which screen this is. */
function labelsOf(screen: Screen): string[] {
  const labels = [...content(screen), ...(screen.covered ?? [])].map(({ text }) => text);
  return [...new Set(labels.filter((text) => /[\p{L}\p{N}]{2}|\d/u.test(text) && !holdsSecret(text)))];
}

/** A long number is mostly that of an order or a ticket. */
function isOfOneRun(text: string): boolean {
  return /\d{4}/.test(text) || holdsSecret(text);
}

/** What tells a screen from others, and above all from the one that the action before it started on. */
export function screenGuard(screen: Screen, previous: Screen | undefined): Guard {
  const some = (texts: string[]) => (texts.length > 0 ? texts.slice(0, MOST_TEXTS) : undefined);
  const onlyOn = (one: Screen, other: Screen) => {
    const gist = gistOn(one);
    const shared = new Set(labelsOf(other).map(gist));
    return some(labelsOf(one).filter((text) => !shared.has(gist(text))));
  };
  return {
    dialog: screen.dialog !== undefined && (isOfOneRun(screen.dialog) || screen.dialog),
    texts: some(labelsOf(screen)),
    fresh: previous && onlyOn(screen, previous),
    stale: previous && onlyOn(previous, screen),
  };
}

export function elementGuard(screen: Screen, element: ScreenElement): Guard["element"] {
  const { text, role } = element;
  const twins = twinsOf(screen, text).length;
  return { text, role, parent: ownerOf(screen, element), at: placeIn(screen, element), twins };
}

/** A window may open anywhere on a desktop, and is the same window there. */
export function placeIn({ window }: Screen, element: ScreenElement): Point {
  const { x, y } = touchPoint(element);
  return { x: x - (window?.box.x ?? 0), y: y - (window?.box.y ?? 0) };
}

function twinsOf(screen: Screen, text: string): ScreenElement[] {
  const gist = gistOn(screen);
  return screen.elements.filter((other) => gist(other.text) === gist(text));
}

/** The label of the row that holds an element. Pixels have no rows, so there it is the first word on its line. */
function ownerOf(screen: Screen, element: ScreenElement): string | undefined {
  if (screen.source !== "ocr") return element.parent;
  return labelsOnItsLine(screen, element).find(({ text }) => text !== element.text)?.text;
}

/** What stands to the right of a label is its value, and may change. */
function followsALabel(screen: Screen, element: ScreenElement): boolean {
  return labelsOnItsLine(screen, element).some(({ box }) => box.x < element.box.x);
}

function labelsOnItsLine(screen: Screen, element: ScreenElement): ScreenElement[] {
  return content(screen).filter((other) => /\p{L}{2}/u.test(other.text) && onOneLine(other, element));
}

/** Why this is not the screen that a step was recorded on, if it is not. */
export function screenMismatch(guard: Guard, screen: Screen): string | undefined {
  const { title, texts = [], fresh = [], stale = [], element, varies, repeats } = guard;
  const gist = gistOn(screen);
  const shown = new Set(labelsOf(screen).map(gist));
  const present = (labels: string[]) => labels.filter((label) => shown.has(gist(label)));
  const isTitled =
    title === undefined ||
    gist(title) === gist(screen.title ?? "") ||
    (screen.source === "ocr" && showsAtTop(screen, title));
  if (!isTitled)
    return `This step was recorded on the screen ${quote(title)}, but the screen is ${placeText(screen)}.`;
  const otherDialog = dialogMismatch(guard, screen);
  if (otherDialog) return otherDialog;
  const lingering = present(stale);
  // A screen that may hold other data is the old one only if nearly all of that lingers.
  const isOld =
    texts.length > 0 && !varies
      ? lingering.length > present(fresh).length
      : lingering.length * 5 > stale.length * 4;
  if (
    isOld ||
    (lingering.length > 0 && lingering.length === stale.length && present(fresh).length < fresh.length)
  )
    return `The screen is still the one from before the last action: it shows ${quote(lingering[0] ?? "", 60)}${fresh[0] ? `, and not ${quote(fresh.find((text) => !shown.has(gist(text))) ?? fresh[0], 60)}` : ""}.`;
  // The title may be the whole site's, and the step's own label is what a wrong screen would share.
  const known = new Set([title, element?.text, element?.parent].map((text) => gist(text ?? "")));
  const others = texts.filter((text) => !known.has(gist(text)) && !isOfOneRun(text));
  // What an action brought may be data. But a label that is touched twice running needs a sign of the right page.
  const hasArrived =
    fresh.length === 0 || present(fresh).length > 0 || ((title !== undefined || varies) && !repeats);
  if (hasArrived && present(others).length >= textsNeeded(guard, others.length)) return undefined;
  const missing = [...fresh, ...texts].find((text) => !shown.has(gist(text))) ?? "";
  return `This is not the screen that the step was recorded on, which showed ${quote(missing, 60)}. It is ${placeText(screen)}.`;
}

function textsNeeded({ title, varies }: Guard, recorded: number): number {
  if (varies) return recorded < ENOUGH_TEXTS ? 0 : 1;
  return title === undefined ? recorded / 2 : Math.min(recorded / 3, ENOUGH_TEXTS);
}

/** A dialog may offer the very label that a step asks for, and takes the keys as well. */
function dialogMismatch({ dialog, texts = [] }: Guard, screen: Screen): string | undefined {
  if (dialog === undefined || dialog === true) return undefined;
  const gist = gistOn(screen);
  const inFront = screen.dialog;
  // OCR may see a panel in one reading and miss it in another, so there the words decide.
  const isAmong = (text: string, labels: string[]) =>
    screen.source === "ocr" && labels.some((label) => gist(label) === gist(text));
  if (dialog === false)
    return inFront === undefined || isAmong(inFront, texts)
      ? undefined
      : `The screen is covered by the dialog ${quote(inFront, 60)}, which was not there when this step was recorded.`;
  if (inFront === undefined ? isAmong(dialog, labelsOf(screen)) : gist(inFront) === gist(dialog))
    return undefined;
  const now = inFront === undefined ? "there is none" : `${quote(inFront, 60)} is in front`;
  return `This step was recorded on the dialog ${quote(dialog, 60)}, but ${now}.`;
}

/** OCR may miss that a text is the title. */
function showsAtTop(screen: Screen, title: string): boolean {
  const gist = gistOn(screen);
  return (
    screen.title === undefined &&
    screen.elements.some(({ text, box }) => gist(text) === gist(title) && box.y < screen.size.h * 0.17)
  );
}

/** Why the element that a label found is not the one that was recorded, if it is not. */
export function elementMismatch(
  guard: Guard,
  found: ScreenElement,
  screen: Screen,
  byIndex: boolean,
): string | undefined {
  const gist = gistOn(screen);
  const { element: was, role = was?.role } = guard;
  const name = quote(was?.text ?? found.text);
  if (role !== undefined && role !== found.role && screen.source !== "ocr")
    return `${name} was a ${role} when this step was recorded, and is now a ${found.role}.`;
  if (!was) return undefined;
  // A badge's count may change; any other word makes it another label.
  const withoutCount = (text: string) => gist(text.replace(/\s*\(\d+\)$/, ""));
  if (withoutCount(was.text) !== withoutCount(found.text))
    return `${name} is gone. ${quote(found.text)} is like it, but is another label.`;
  const isInRow = (element: ScreenElement) => gist(ownerOf(screen, element) ?? "") === gist(was.parent ?? "");
  const isOwned = screen.source !== "ocr" || followsALabel(screen, found);
  // With no twin, the row's label is all that may be other data.
  const mayDiffer = was.twins < 2 && (guard.varies || isOfOneRun(was.parent ?? ""));
  const needsItsRow = byIndex || (isOwned && !mayDiffer);
  if (needsItsRow && was.parent !== undefined && !isInRow(found))
    return `The ${name} of ${quote(was.parent)} was recorded, and this is that of ${quote(ownerOf(screen, found) ?? "")}.`;
  const twins = twinsOf(screen, was.text);
  const isUnsure =
    byIndex &&
    (was.parent === undefined || twins.filter(isInRow).length > 1) &&
    (hasMoved(guard, found, screen) || twins.length !== was.twins || (guard.pictured && !screen.recalled));
  return isUnsure
    ? `${name} was one of several when this step was recorded, and the screen has changed since.`
    : undefined;
}

export function hasMoved({ element }: Guard, found: ScreenElement, screen: Screen): boolean {
  const { x, y } = placeIn(screen, found);
  return element !== undefined && Math.hypot(element.at.x - x, element.at.y - y) > SAME_PLACE;
}

/** A short sign of all that a screen says. */
export function screenGist(screen: Screen): string {
  const gist = gistOn(screen);
  const lines = content(screen).map(
    ({ text, value = "", state = [] }) => `${gist(text)} ${gist(value)} ${state.join()}`,
  );
  const hash = fnv1a([gist(screen.title ?? ""), ...lines].join("\n"));
  return `${lines.length}-${hash.toString(16)}`;
}

/** The label before an element, in reading order. */
export function predecessor(screen: Screen, element: ScreenElement): string {
  const above = content(screen).filter(
    ({ box, text }) => /\p{L}/u.test(text) && box.y + box.h <= element.box.y + 2,
  );
  return above.at(-1)?.text ?? "";
}
