import type { Direction } from "../../model/action.js";
import { stepText, swipeDirection } from "../../model/describe.js";
import { hasState, isControl, type Screen, type ScreenElement } from "../../model/screen.js";
import { isCheck, type Obstacle, type StepOf } from "../../model/step.js";
import { identity, looksTheSame } from "../../screen/changes.js";
import { withoutClocks } from "../../screen/clocks.js";
import { ruleFollowed } from "../../screen/obstacles.js";
import { distanceScrolled } from "../../screen/page.js";
import { isDestructive } from "../../screen/risk.js";
import type { Move } from "../moves.js";
import type { Entry } from "../timeline.js";
import type { IsHovered } from "./hover.js";

/** A move with its screens at hand. */
export interface Scene {
  move: Move;
  before?: Screen;
  after?: Screen;
}

export interface Dropped {
  seq: number;
  step: string;
  why: string;
}

export function dropped({ seq, type, label }: Entry, why: string): Dropped {
  return { seq, step: stepText(type, label), why };
}

/** In steps. Without a bound, each scroll of an endless list would look back over all those before it. */
const LONGEST_TRIP = 100;

/** These may do their work without showing it. */
const committing =
  /\b(save|copy|add|apply|submit|confirm|refresh|sync|start|stop|done|ok|yes|like|vote)\b|^(turn|enable|disable|(de)?activate|accept|approve|mark|set|(un)?(subscribe|follow|mute|block))\b/i;
const declining = /^(cancel|no|not now)$/i;
const retreating = /^(back|go back|[<‹←] ?.*|cancel|close|dismiss|no|not now|[x×✕]|home)$/i;

/** Leaves out failed calls, actions that changed nothing, and trips that came back to where they began. */
export function prune(
  scenes: Scene[],
  isHovered: IsHovered,
  drop: (dropped: Dropped) => void,
  keepsTrips = false,
): Scene[] {
  const effective = scenes.filter((scene, index) => {
    const why = whyIdle(scene, scenes[index + 1]);
    if (why) drop(dropped(scene.move, why));
    return !why;
  });
  if (keepsTrips) return effective;
  const kept: Scene[] = [];
  const detours: Scene[] = [];
  for (const [index, scene] of effective.entries()) {
    const touchedNext = effective[index + 1]?.move.fact.element;
    // The next step may need the pointer where this one left it.
    const length = touchedNext && isHovered(touchedNext) ? 0 : tripLength(kept, scene, isHovered);
    if (length > 0) detours.push(...kept.splice(-length), scene);
    else kept.push(scene);
  }
  // If the trip is all that was done, it is what was meant.
  if (!kept.some(({ move }) => move.fact.actions > 0)) return effective;
  for (const { move } of detours) drop(dropped(move, "a detour that came back to where it began"));
  return kept;
}

/** A dialog may not come next time, so its rule stands for the tap, and the action before leads to what it hid. */
export function withoutDismissals(
  scenes: Scene[],
  obstacles: Obstacle[],
  drop: (dropped: Dropped) => void,
): Scene[] {
  const kept: Scene[] = [];
  for (const scene of scenes) {
    const { move, before, after } = scene;
    const { step, element, status } = move.fact;
    if (step.type !== "tap" || status === "failed" || !ruleFollowed(before, element, obstacles)) {
      kept.push(scene);
      continue;
    }
    drop(dropped(move, "it dismissed an obstacle, which the skill does when that comes"));
    const index = kept.findLastIndex((earlier) => earlier.move.fact.actions > 0);
    const cause = kept[index];
    if (cause) kept[index] = { ...cause, after, move: { ...cause.move, settled: move.settled } };
  }
  return kept;
}

function whyIdle(scene: Scene, next: Scene | undefined): string | undefined {
  const { fact, status, message = "" } = scene.move;
  const { step, element, actions } = fact;
  if (status === "failed") {
    // Even a search that found nothing has moved the list, and the next tap may count on that.
    if (step.type === "scroll_to" && actions > 0 && scene.after && !isUnchanged(scene)) return undefined;
    const hadEffect = actions > 0 && !isUnchanged(scene);
    return `it failed${hadEffect ? ", but may have changed something that later steps need" : ""}: ${message.split("\n")[0]}`;
  }
  if (isCheck(step)) return undefined;
  // A field that has taken the keys may show it only by a caret, which OCR leaves out.
  if (step.type === "tap" && scene.before?.source === "ocr" && next?.move.fact.step.type === "type")
    return undefined;
  // A screen reports the focus of fields only. A tap may place it elsewhere, and most keys move or use it.
  const hasOtherFocus = (scene.before?.url ?? scene.before?.window ?? scene.before?.source) !== undefined;
  if (step.type === "tap" && hasOtherFocus && next?.move.fact.step.type === "press_key") return undefined;
  const showsItsWork =
    step.type === "swipe" ||
    step.type === "wheel" ||
    step.type === "hover" ||
    (step.type === "tap" && !(element && worksUnseen(element))) ||
    (step.type === "press_key" &&
      step.key === "escape" &&
      !element &&
      step.modifiers.length === 0 &&
      next?.move.fact.step.type !== "press_key");
  return showsItsWork && isUnchanged(scene) ? "it changed nothing" : undefined;
}

function worksUnseen(element: ScreenElement): boolean {
  const { text, role } = element;
  return (
    role === "field" ||
    role === "password" ||
    isDestructive(text, role) ||
    ((role === "button" || role === "text") && committing.test(text))
  );
}

function isUnchanged({ move, before, after }: Scene): boolean {
  if (!before || !after || move.fact.repainted) return false;
  // A control that changes only a time may be a time picker.
  const { element } = move.fact;
  return element && isControl(element) ? looksTheSame(before, after) : looksAlike(before, after);
}

function looksAlike(before: Screen, after: Screen, isHovered?: IsHovered): boolean {
  const unclocked = (screen: Screen): Screen => ({
    ...screen,
    url: screen.url?.replace(/#\/?$/, ""),
    elements: screen.elements
      .filter((element) => !isHovered?.(element))
      .map((element) => {
        const text = withoutClocks(element.text);
        const state = element.state?.filter((name) => name !== "focused");
        // A clock's width follows its digits.
        const box = text === element.text ? element.box : { x: 0, y: 0, w: 0, h: 0 };
        return { ...element, text, box, state: state?.length ? state : undefined };
      }),
  });
  return looksTheSame(unclocked(before), unclocked(after), identity);
}

/** How many of the last kept scenes this one undoes, or 0. */
function tripLength(kept: Scene[], last: Scene, isHovered: IsHovered): number {
  if (!last.after || !isWayBack(last)) return 0;
  for (let length = 1; length <= Math.min(kept.length, LONGEST_TRIP); length++) {
    const scene = kept[kept.length - length];
    const next = kept[kept.length - length + 1] ?? last;
    if (!scene?.before || !onlyNavigates(scene, next, last.after)) return 0;
    // Two items can lead to screens that look alike, so going back and in again is not a round trip.
    if (looksAlike(scene.before, last.after, isHovered)) return isRetreat(scene) ? 0 : length;
  }
  return 0;
}

function isRetreat({ move }: Scene): boolean {
  const { step, element } = move.fact;
  if (step.type === "tap") return element !== undefined && retreating.test(element.text);
  return step.type === "back" || step.type === "home" || (step.type === "press_key" && step.key === "escape");
}

function isWayBack(scene: Scene): boolean {
  const { step, element } = scene.move.fact;
  const crossesOver =
    step.type === "tap" && element !== undefined && (element.role === "tab" || isLink(element));
  return crossesOver || isRetreat(scene) || isScroll(scene);
}

function doesWork({ role, text }: ScreenElement): boolean {
  return committing.test(text) || isDestructive(text, role);
}

function isLink(element: ScreenElement): boolean {
  return element.role === "link" && !doesWork(element);
}

/** `end` is the screen that the trip came back to. */
function onlyNavigates(scene: Scene, next: Scene, end: Screen): boolean {
  const { move, before, after } = scene;
  const { step, element } = move.fact;
  if (step.type !== "tap") return step.type === "launch" || isRetreat(scene) || isScroll(scene);
  if (!element || !before || !after) return false;
  // A dialog that is only closed may have told of work that was done, such as "Saved".
  if (before.dialog === undefined && after.dialog !== undefined)
    return !doesWork(element) || declining.test(next.move.fact.element?.text ?? "");
  if (before.dialog !== undefined && isRetreat(scene)) return true;
  if (hasSameName(before, after)) {
    // What changes a page is work. A filter or a tab is not, if the trip's end shows it undone.
    const isChosen = after.elements.some(
      (other) => other.text === element.text && hasState(other, "selected"),
    );
    return (element.role === "tab" || (isLink(element) && isChosen)) && hasSameName(before, end);
  }
  if (isRetreat(scene) || element.role === "tab") return true;
  return element.role !== "button" && !doesWork(element);
}

/** Whether two screens have one title and one heading, whatever their addresses. */
function hasSameName(one: Screen, other: Screen): boolean {
  const heading = ({ dialog, elements, covered = [] }: Screen) =>
    (dialog === undefined ? elements : covered).find(({ role }) => role === "heading")?.text;
  return one.app === other.app && one.title === other.title && heading(one) === heading(other);
}

/** The way that a finger would move to do the same. */
export function fingerOf(step: StepOf<"swipe" | "wheel">): Direction {
  if (step.type === "wheel") return swipeDirection({ from: { x: step.dx, y: step.dy }, to: { x: 0, y: 0 } });
  return typeof step.path === "string" ? step.path : swipeDirection(step.path);
}

/** A scroll_to, or a swipe along a list that had more to show. */
export function isScroll({ move, before, after }: Scene): boolean {
  const { step } = move.fact;
  if (step.type !== "swipe" && step.type !== "wheel") return step.type === "scroll_to";
  if (!before || before.title !== after?.title || before.app !== after?.app) return false;
  const direction = fingerOf(step);
  return (
    (direction === "up" || direction === "down") &&
    (before.source === "ocr"
      ? !!after && !!distanceScrolled(before, after)
      : !!before.more?.includes(direction === "up" ? "below" : "above"))
  );
}
