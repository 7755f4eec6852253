import type { Action } from "../model/action.js";
import type { Fault, Tuning, View } from "../model/job.js";
import type { Located } from "../model/match.js";
import { hasState, type Screen, type ScreenElement } from "../model/screen.js";
import type { Step, StepOf } from "../model/step.js";
import { fold, plural, quote, tidy } from "../model/text.js";
import { withoutFields } from "../screen/fields.js";
import { findLabel, focusedField, showing, shows } from "../screen/find.js";
import { screenMismatch } from "../screen/guard.js";
import { resolveGesture } from "./resolve-gesture.js";
import { resolveSelector, type Reaching } from "./resolve-selector.js";
import { absence } from "./resolve-tap.js";
import { otherWindow, resolveFocus, strayKeys } from "./resolve-window.js";

/**
 * What a step makes of a screen. An `errand` takes several steps. An `unmet` step may be met by a
 * later screen; an `impossible` one cannot.
 */
export type Resolution =
  | { kind: "act"; action: Action; element?: ScreenElement; provisional?: boolean; aside?: Aside }
  | { kind: "errand"; element?: ScreenElement }
  | { kind: "met"; provisional?: boolean; holds?: boolean }
  | { kind: "unmet" | "impossible"; fault: Fault };

/** An action that only brings a selector's element within reach, after which the step is resolved again. */
type Aside = "reveal" | "scroll" | "dismiss";

export interface Situation {
  step: Step;
  tuning: Tuning;
  /** The last view from before this step: the one that its points were read from. */
  known?: View;
  left?: Screen;
  actions: number;
  patienceMs?: number;
  reaching?: Reaching;
}

export function resolve(situation: Situation, view: View, located?: Located): Resolution {
  const { step, tuning } = situation;
  const { screen } = view;
  const blind = blindAction(step);
  if (blind) return { kind: "act", action: blind };
  const selected = located && resolveSelector(situation, located, screen);
  if (selected) return selected;
  const elsewhere = situation.actions === 0 && (wrongScreen(step, screen) ?? strayKeys(situation, view));
  if (elsewhere) return { kind: "unmet", fault: elsewhere };
  switch (step.type) {
    case "tap":
    case "double_tap":
    case "long_press":
    case "click":
    case "hover":
    case "nudge":
    case "wheel":
    case "drag":
    case "swipe":
    case "touch":
    case "hold_keys":
    case "pinch":
    case "rotate":
      return resolveGesture(step, situation, view);
    case "type": {
      const element = fieldOf(view);
      // A computer's window may take keys with no field, as a calculator does.
      if (element || screen.source === "ocr" || (screen.window && !step.guard?.element))
        return (
          wrongField(step, element, screen) ?? {
            kind: "act",
            action: { kind: "type", text: step.text, paste: step.paste },
            element,
          }
        );
      const message = "No field has the keyboard, so nothing was typed. Tap a field first.";
      return { kind: "unmet", fault: { code: "no_focus", message } };
    }
    case "press_key": {
      const action = { kind: "key", key: step.key, modifiers: step.modifiers, times: step.times } as const;
      return { kind: "act", action, element: fieldOf(view) };
    }
    case "focus":
      return resolveFocus(step, screen);
    case "look":
    case "screenshot": {
      const fault = typeof step.window === "string" && otherWindow(screen, step.window);
      return fault ? { kind: "impossible", fault } : { kind: "met" };
    }
    case "scroll_to":
      return resolveScroll(step, screen, situation.actions, step.maxScrolls ?? tuning.maxScrolls);
    case "back":
    case "shake":
    case "spotlight":
    case "app_switcher":
    case "set_network":
      return { kind: "act", action: { kind: step.type } };
    case "measure":
    case "survey":
    case "clear_field":
      return { kind: "errand" };
    case "condition":
    case "repeat":
      return testOf(step, screen);
    case "wait_for":
      if (step.seek?.contains !== undefined) return expectText(step, step.seek.contains, !step.gone, screen);
      return step.gone
        ? expectAbsent(step.label, step.outsideFields ? withoutFields(screen) : screen)
        : expectShown(step, screen);
    case "assert_visible":
      if (step.seek?.contains !== undefined) return expectText(step, step.seek.contains, true, screen);
      return step.state ? expectState(step.label, step.state, screen) : expectShown(step, screen);
    case "assert_not_visible":
      if (step.seek?.contains !== undefined) return expectText(step, step.seek.contains, false, screen);
      return expectAbsent(step.label, screen);
    default:
      return { kind: "met" };
  }
}

/** The action of a step that needs no screen, and so also works where the screen cannot be read. */
export function blindAction(step: Step): Action | undefined {
  switch (step.type) {
    case "launch":
      return { kind: "launch", name: step.name };
    case "reset_app":
      return { kind: "reset", name: step.name };
    case "open_url":
      return { kind: "open", url: step.url, patient: step.seek?.selector };
    case "home":
      return { kind: "home" };
    case "touch":
      return step.phase === "cancel" ? { kind: "touch", phase: "cancel" } : undefined;
    default:
      return undefined;
  }
}

function fieldOf({ screen, focus }: View): ScreenElement | undefined {
  return screen.source === "ocr" ? focus : focusedField(screen);
}

function wrongScreen({ guard }: Step, screen: Screen): Fault | undefined {
  const mismatch = guard && screenMismatch(guard, screen);
  return mismatch ? { code: "wrong_screen", message: `${mismatch} Nothing was touched.` } : undefined;
}

function wrongField(
  { guard }: Step,
  field: ScreenElement | undefined,
  { source }: Screen,
): Resolution | undefined {
  const was = guard?.element?.text;
  if (was === undefined || source === "ocr" || !field || fold(was) === fold(field.text)) return undefined;
  const message = `This step was recorded in the field ${quote(was)}, but ${quote(field.text)} has the keyboard. Nothing was typed.`;
  return { kind: "unmet", fault: { code: "wrong_screen", message } };
}

function testOf({ label, negated = false }: StepOf<"condition" | "repeat">, screen: Screen): Resolution {
  if (label === undefined) return { kind: "met", holds: true };
  if (screen.blank) return expectAbsent(label, screen);
  const isShown = shows(screen, label);
  return { kind: "met", holds: isShown !== negated, provisional: !isShown && screen.busy !== undefined };
}

/** A label that only a banner or the keyboard hides is not reached yet, whatever else mentions it. */
export function isReached(screen: Screen, label: string): boolean {
  const isLabel = ({ text }: ScreenElement) => fold(text) === fold(label);
  if (screen.offscreen?.some(isLabel) && !screen.elements.some(isLabel)) return false;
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

function expectShown(
  { label, outsideFields }: StepOf<"wait_for" | "assert_visible">,
  screen: Screen,
): Resolution {
  if (shows(outsideFields ? withoutFields(screen) : screen, label)) return { kind: "met" };
  if (shows(screen, label))
    return {
      kind: "unmet",
      fault: { code: "unmet", message: `${quote(label)} is visible only in a field.` },
    };
  const finding = findLabel(screen, { text: label });
  const why = finding.kind === "covered" ? `It lies under ${finding.by}.` : absence(screen, label);
  return { kind: "unmet", fault: { code: "unmet", message: `${quote(label)} is not visible. ${why}` } };
}

function expectAbsent(label: string, screen: Screen): Resolution {
  if (screen.blank) {
    const message = `The screen is blank, so nothing can be said of ${quote(label)}. It may be locked or protected.`;
    return { kind: "unmet", fault: { code: "unmet", message } };
  }
  const [shown] = showing(screen, label);
  // A screen that is still loading may yet show it.
  if (!shown) return { kind: "met", provisional: screen.busy !== undefined };
  const where = shown.text === label ? "" : `, in ${quote(shown.text)}`;
  return { kind: "unmet", fault: { code: "unmet", message: `${quote(label)} is visible${where}.` } };
}

/** Whether what shows a label also has this text, in its own words or as its value. */
function expectText(
  step: StepOf<"wait_for" | "assert_visible" | "assert_not_visible">,
  text: string,
  isWanted: boolean,
  screen: Screen,
): Resolution {
  const { label, seek } = step;
  const matches = showing(screen, label).slice(seek?.last ? -1 : 0);
  if (matches.length === 0) return expectShown({ type: "assert_visible", label }, screen);
  const texts = matches.map((element) => tidy(`${element.text} ${element.value ?? ""}`));
  const holder = texts.find((each) => each.includes(tidy(text)));
  if ((holder !== undefined) === isWanted)
    return { kind: "met", provisional: !isWanted && screen.busy !== undefined };
  const message = `${quote(label)} ${isWanted ? "does not contain" : "contains"} ${quote(text)}. Its text is ${quote(holder ?? texts.join(" | "))}.`;
  return { kind: "unmet", fault: { code: "unmet", message } };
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
