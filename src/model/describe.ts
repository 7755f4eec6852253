import type { Sealable } from "./action.js";
import type { Point, ScreenElement } from "./screen.js";
import type { Step } from "./step.js";
import { quote } from "./text.js";

export function pointText({ x, y }: Point): string {
  return `(${Math.trunc(x)}, ${Math.trunc(y)})`;
}

/** A step with what playing it showed. */
export interface PlayedStep {
  step: Step;
  element?: ScreenElement;
  typed?: string;
}

/** A step's main value, in the words of the screen where it named only a point or a ref. */
export function stepLabel({ step, element, typed }: PlayedStep): string {
  const opened = (text: Sealable) => typed ?? (typeof text === "string" ? text : "…");
  switch (step.type) {
    case "tap":
      if (element) return element.text;
      return "text" in step.aim ? step.aim.text : "ref" in step.aim ? step.aim.ref : pointText(step.aim.at);
    case "type":
    case "prose":
      return opened(step.text);
    case "press_key":
      return [...step.modifiers, opened(step.key)].join("+");
    case "swipe":
      return typeof step.path === "string" ? step.path : swipeDirection(step.path);
    case "open_url":
      return opened(step.url);
    case "launch":
    case "reset_app":
    case "target":
    case "screenshot":
      return step.name ?? "";
    case "back":
    case "home":
    case "look":
      return "";
    default:
      return step.label;
  }
}

/** Such as: tap "General". */
export function stepText(type: string, label: string): string {
  return label ? `${type} ${quote(label, 80)}` : type;
}

export function swipeDirection({ from, to }: { from: Point; to: Point }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  if (Math.abs(dx) > Math.abs(dy)) return dx < 0 ? "left" : "right";
  return dy < 0 ? "up" : "down";
}
