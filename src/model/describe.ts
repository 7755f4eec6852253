import type { Sealable } from "./action.js";
import type { Point, ScreenElement } from "./screen.js";
import type { Aim, Step } from "./step.js";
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
    case "double_tap":
    case "long_press":
    case "hover":
      return element?.text || aimText(step.aim);
    case "click":
      return `${element?.text || aimText(step.aim)} (${step.button}${step.count > 1 ? `, ${step.count} times` : ""})`;
    case "nudge":
    case "wheel":
      return `${step.dx}, ${step.dy}`;
    case "drag":
      return `${aimText(step.from)} to ${aimText(step.to)}`;
    case "touch":
      return step.phase;
    case "hold_keys":
      return step.keys.join(", ");
    case "pinch":
      return `${step.scale}x`;
    case "rotate":
      return `${step.degrees} degrees`;
    case "set_network":
      return step.mode;
    case "type":
    case "prose":
    case "remember":
      return opened(step.text);
    case "press_key":
      return [...step.modifiers, opened(step.key)].join("+") + (step.times ? ` ${step.times} times` : "");
    case "swipe":
      return typeof step.path === "string" ? step.path : swipeDirection(step.path);
    case "open_url":
      return opened(step.url);
    case "launch":
    case "reset_app":
    case "focus":
    case "target":
    case "screenshot":
    case "measure":
      return step.name ?? "";
    case "spawn":
    case "kill":
    case "assert_log_clean":
      return step.id;
    case "wait_port":
      return `${step.port}${step.expect === "closed" ? " closed" : ""}`;
    case "assert_log":
      return `${step.id}: ${step.pattern}`;
    case "http":
      return `${step.method} ${step.url}`;
    case "judge":
      return step.signal ?? step.profile;
    case "cross_surface":
      return step.files.map(fileName).join(", ");
    case "report":
      return step.verdict;
    case "scene":
      return step.skill;
    case "repeat":
      return step.label ?? `${step.max} times`;
    default:
      return "label" in step ? step.label : "";
  }
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

function aimText(aim: Aim): string {
  return "text" in aim ? aim.text : "ref" in aim ? aim.ref : pointText(aim.at);
}

export function secondsText(ms: number): string {
  return `${(ms / 1000).toFixed(3)}s`;
}

/** A time since the start, such as 1:02.5. */
export function clockText(ms: number): string {
  const [hours, minutes, seconds] = [
    Math.floor(ms / 3_600_000),
    Math.floor(ms / 60_000) % 60,
    (ms % 60_000) / 1000,
  ];
  const rest = `${String(minutes).padStart(hours ? 2 : 1, "0")}:${(Math.floor(seconds * 10) / 10).toFixed(1).padStart(4, "0")}`;
  return hours ? `${hours}:${rest}` : rest;
}

/** A whole number keeps one decimal, as in 2.0x. */
export function decimalText(value: number): string {
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

/** Such as: tap "General". */
export function stepText(type: string, label: string): string {
  return label ? `${type} ${quote(label, 80)}` : type;
}

export function playedText(played: PlayedStep): string {
  return stepText(played.step.type, stepLabel(played));
}

export function swipeDirection({ from, to }: { from: Point; to: Point }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  if (Math.abs(dx) > Math.abs(dy)) return dx < 0 ? "left" : "right";
  return dy < 0 ? "up" : "down";
}
