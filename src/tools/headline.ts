import { decimalText, pointText, secondsText, stepLabel, stepText } from "../model/describe.js";
import type { StepOutcome } from "../model/job.js";
import { touchPoint, type Point, type ScreenElement } from "../model/screen.js";
import { holdsSecret } from "../model/secret.js";
import type { Aim, StepOf } from "../model/step.js";
import { clip, plural, quote } from "../model/text.js";

/** What a step that passed did, in the first line of its reply. */
export function headline(outcome: StepOutcome): string {
  const { step, element, typed = "", actions, durationMs } = outcome;
  switch (step.type) {
    case "tap":
      return `Tapped${where(step.aim, element)}`;
    case "double_tap":
      return `Double-tapped${where(step.aim, element)}`;
    case "long_press":
      return `Long pressed${where(step.aim, element, ` for ${durationMs}ms`)}`;
    case "drag":
      return `Dragged ${"at" in step.from && "at" in step.to ? pathText(step.from.at, step.to.at) : stepLabel(outcome)} over ${durationMs}ms`;
    case "touch":
      return touchText(step, outcome.liftedAt);
    case "hold_keys": {
      const { keys, drag } = step;
      const dragging = drag
        ? ` while ${drag.button}-dragging from ${pointText(drag.from)} to ${pointText(drag.to)}`
        : "";
      return `Held ${keys.join(", ")} for ${step.durationMs}ms${dragging}`;
    }
    case "pinch":
      return `Pinched at ${pointText(step.at)} to ${decimalText(step.scale)}x over ${step.durationMs}ms`;
    case "rotate":
      return `Rotated at ${pointText(step.at)} by ${decimalText(step.degrees)} degrees over ${step.durationMs}ms`;
    case "shake":
      return "Triggered shake gesture (Ctrl+Cmd+Z)";
    case "spotlight":
      return "Opened Spotlight search";
    case "app_switcher":
      return "Opened App Switcher";
    case "set_network":
      return `${outcome.note ? "Checked" : "Toggled"} ${step.mode}`;
    case "measure":
      return `${step.name}: ${secondsText(outcome.measuredMs ?? 0)}`;
    case "start_recording":
      return "Recording started";
    case "stop_recording":
      return `Recording saved to: ${outcome.video}`;
    case "type":
      return holdsSecret(typed) ? "Typed a secret" : `Typed ${plural([...typed].length, "character")}`;
    case "press_key":
      return `Pressed ${stepLabel(outcome)}`;
    case "swipe":
      if (typeof step.path === "string") return `Swiped ${step.path}`;
      return `Swiped ${pathText(step.path.from, step.path.to)}`;
    case "scroll_to":
      return actions === 0
        ? `'${step.label}' is already visible on screen`
        : `Found '${step.label}' after ${actions} scroll(s)`;
    case "launch":
      return `Launched '${step.name}'${actions > 1 ? " via Spotlight" : ""}`;
    case "reset_app":
      return `Force-quit '${step.name}'`;
    case "open_url":
      return `Opened URL: ${clip(stepLabel(outcome), 300)}`;
    case "back":
      return "Pressed back. The screen changed.";
    case "home":
      return "Pressed Home — navigated to home screen";
    case "target":
      return `Switched active target to '${step.name}'`;
    case "mark":
      return `Marked the start of the task ${quote(step.label)}`;
    default:
      return stepText(step.type, stepLabel(outcome));
  }
}

function where(aim: Aim, element: ScreenElement | undefined, how = ""): string {
  const at = "at" in aim ? aim.at : element && touchPoint(element);
  return `${at ? ` at ${pointText(at)}` : ""}${how}${element?.text ? ` on ${quote(element.text, 80)}` : ""}`;
}

function pathText(...ends: [Point, Point]): string {
  return `from ${ends.map((point) => pointText(point).replace(" ", "")).join(" to ")}`;
}

function touchText({ phase, at }: StepOf<"touch">, liftedAt: Point | undefined): string {
  const point = pointText(at ?? liftedAt ?? { x: 0, y: 0 });
  return {
    begin: `Touch began at ${point} and is held. Move, end or cancel it within 30 s.`,
    move: `Touch moved to ${point} and is held.`,
    end: `Touch ended at ${point}.`,
    cancel: "Touch cancelled: no finger is down.",
  }[phase];
}
