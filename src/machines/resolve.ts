import type { Action, Direction } from "../model/action.js";
import { pointText } from "../model/describe.js";
import type { Fault, Tuning, View } from "../model/job.js";
import { hasState, type Screen, type ScreenElement, type Size } from "../model/screen.js";
import { startsAfresh, type Step, type StepOf } from "../model/step.js";
import { fold, plural, quote } from "../model/text.js";
import { withoutClocks } from "../screen/clocks.js";
import { findLabel, focusedField, showing, shows } from "../screen/find.js";
import { placeText } from "../screen/lines.js";
import { absence, resolveTap } from "./resolve-tap.js";

/** What a step makes of a screen. An `unmet` step may be met by a later screen; an `impossible` one cannot. */
export type Resolution =
  | { kind: "act"; action: Action; element?: ScreenElement }
  | { kind: "met"; provisional?: boolean }
  | { kind: "unmet" | "impossible"; fault: Fault };

export interface Situation {
  step: Step;
  tuning: Tuning;
  /** The last view from before this step: the one that its points were read from. */
  known?: View;
  actions: number;
}

export function resolve(situation: Situation, view: View): Resolution {
  const { step, tuning } = situation;
  const { screen } = view;
  if (startsAfresh(step)) return freshStart(step);
  const elsewhere = situation.actions === 0 && wrongScreen(step, screen);
  if (elsewhere) return { kind: "unmet", fault: elsewhere };
  switch (step.type) {
    case "tap":
      return resolveTap(step, view, situation.known);
    case "type": {
      const element = focusedField(screen);
      if (element) return { kind: "act", action: { kind: "type", text: step.text }, element };
      const message = "No field has the keyboard, so nothing was typed. Tap a field first.";
      return { kind: "unmet", fault: { code: "no_focus", message } };
    }
    case "press_key": {
      const action = { kind: "key", key: step.key, modifiers: step.modifiers } as const;
      return { kind: "act", action, element: focusedField(screen) };
    }
    case "swipe":
      return resolveSwipe(step, screen.size, tuning);
    case "scroll_to":
      return resolveScroll(step, screen, situation.actions, step.maxScrolls ?? tuning.maxScrolls);
    case "back":
      return { kind: "act", action: { kind: "back" } };
    case "wait_for":
      return step.gone ? expectAbsent(step.label, screen) : expectShown(step.label, screen);
    case "assert_visible":
      return step.state ? expectState(step.label, step.state, screen) : expectShown(step.label, screen);
    case "assert_not_visible":
      return expectAbsent(step.label, screen);
    default:
      return { kind: "met" };
  }
}

/** These need no screen, so they also work on a target whose screen cannot be read. */
export function freshStart(step: StepOf<"launch" | "reset_app" | "open_url" | "home">): Resolution {
  switch (step.type) {
    case "launch":
      return { kind: "act", action: { kind: "launch", name: step.name } };
    case "reset_app":
      return { kind: "act", action: { kind: "reset", name: step.name } };
    case "open_url":
      return { kind: "act", action: { kind: "open", url: step.url } };
    case "home":
      return { kind: "act", action: { kind: "home" } };
  }
}

function wrongScreen({ guard }: Step, screen: Screen): Fault | undefined {
  if (guard?.title === undefined) return undefined;
  if (fold(withoutClocks(guard.title)) === fold(withoutClocks(screen.title ?? ""))) return undefined;
  const message = `This step was recorded on the screen ${quote(guard.title)}, but the screen is ${placeText(screen)}. Nothing was touched.`;
  return { code: "wrong_screen", message };
}

const fingerMotion: Record<Direction, [number, number]> = {
  up: [0, -1],
  down: [0, 1],
  left: [-1, 0],
  right: [1, 0],
};

function resolveSwipe({ path, durationMs }: StepOf<"swipe">, size: Size, tuning: Tuning): Resolution {
  const along = (direction: Direction, sign: number) => {
    const [dx, dy] = fingerMotion[direction];
    const reach = (sign * tuning.swipeFraction) / 2;
    return { x: Math.round(size.w * (0.5 + dx * reach)), y: Math.round(size.h * (0.5 + dy * reach)) };
  };
  const { from, to } = typeof path === "string" ? { from: along(path, -1), to: along(path, 1) } : path;
  const stray = [from, to].find(({ x, y }) => x < 0 || y < 0 || x > size.w || y > size.h);
  if (stray) {
    const message = `${pointText(stray)} is outside the window, which is ${size.w}x${size.h} points.`;
    return { kind: "impossible", fault: { code: "outside", message } };
  }
  return { kind: "act", action: { kind: "swipe", from, to, durationMs: durationMs ?? tuning.swipeMs } };
}

/** A label that only a banner or the keyboard hides is not reached yet, whatever else mentions it. */
export function isReached(screen: Screen, label: string): boolean {
  const { kind } = findLabel(screen, { text: label });
  return kind === "missing" ? shows(screen, label) : kind !== "covered";
}

function resolveScroll(
  step: StepOf<"scroll_to">,
  screen: Screen,
  scrolls: number,
  limit: number,
): Resolution {
  if (isReached(screen, step.label)) return { kind: "met" };
  if (scrolls < limit)
    return { kind: "act", action: { kind: "scroll", direction: step.direction, toward: step.label } };
  const message = `'${step.label}' not found after ${scrolls} scroll(s). ${absence(screen, step.label)}`;
  return { kind: "impossible", fault: { code: "missing", message } };
}

function expectShown(label: string, screen: Screen): Resolution {
  if (shows(screen, label)) return { kind: "met" };
  const finding = findLabel(screen, { text: label });
  const why = finding.kind === "covered" ? `It lies under ${finding.by}.` : absence(screen, label);
  return { kind: "unmet", fault: { code: "unmet", message: `${quote(label)} is not visible. ${why}` } };
}

function expectAbsent(label: string, screen: Screen): Resolution {
  const [shown] = showing(screen, label);
  // A screen that is still loading may yet show it.
  if (!shown) return { kind: "met", provisional: screen.busy !== undefined };
  const where = shown.text === label ? "" : `, in ${quote(shown.text)}`;
  return { kind: "unmet", fault: { code: "unmet", message: `${quote(label)} is visible${where}.` } };
}

function expectState(label: string, state: "checked" | "unchecked" | "selected", screen: Screen): Resolution {
  const finding = findLabel(screen, { text: label });
  if (finding.kind === "found" && hasState(finding.element, state)) return { kind: "met" };
  const why =
    finding.kind === "found"
      ? `It is ${finding.element.state?.join(", ") ?? `a ${finding.element.role} with no state`}.`
      : "matches" in finding
        ? `${plural(finding.matches.length, "element")} have that label.`
        : `It is not visible. ${absence(screen, label)}`;
  return { kind: "unmet", fault: { code: "unmet", message: `${quote(label)} is not ${state}. ${why}` } };
}
