import type { Modifier } from "../model/action.js";
import { touchPoint, type ScreenElement } from "../model/screen.js";
import type { Step } from "../model/step.js";

export const LOOK: Step = { type: "look", picture: false };

export function key(name: string, ...modifiers: Modifier[]): Step {
  return { type: "press_key", key: name, modifiers };
}

/** By its point, which the step refuses if something else has come to lie there. */
export function tapOn(element: ScreenElement | undefined): Step {
  if (!element) throw new Error("A machine came to tap what it had not found.");
  return { type: "tap", aim: { at: touchPoint(element) } };
}
