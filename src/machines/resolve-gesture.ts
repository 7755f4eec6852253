import { fingerMotion, pointsOf, type Action, type Direction } from "../model/action.js";
import type { View } from "../model/job.js";
import type { Size } from "../model/screen.js";
import type { StepOf } from "../model/step.js";
import { outOfView } from "../screen/page.js";
import { misplaced, resolveTap } from "./resolve-tap.js";
import type { Resolution, Situation } from "./resolve.js";

type Gesture = StepOf<
  | "tap"
  | "double_tap"
  | "long_press"
  | "click"
  | "hover"
  | "nudge"
  | "wheel"
  | "drag"
  | "swipe"
  | "touch"
  | "hold_keys"
  | "pinch"
  | "rotate"
>;

/** The steps that put a finger or a pointer down. */
export function resolveGesture(step: Gesture, { tuning, known }: Situation, view: View): Resolution {
  const placed = (action: Action, readOff = known): Resolution =>
    misplaced(pointsOf(action), view.screen, readOff?.screen) ?? { kind: "act", action };
  switch (step.type) {
    case "tap": {
      const { aim } = step;
      const below = "at" in aim && known?.page && outOfView(known.page, known.screen, aim.at);
      return below ? { kind: "errand", element: below } : resolveTap(step, view, known);
    }
    case "double_tap":
      return instead(resolveTap(step, view, known), ({ at }) => ({ kind: "double_tap", at }));
    case "long_press": {
      const { durationMs = tuning.longPressMs } = step;
      return instead(resolveTap(step, view, known), ({ at }) => ({ kind: "long_press", at, durationMs }));
    }
    case "click": {
      const { button, count, holdMs } = step;
      return instead(resolveTap(step, view, known), ({ at }) => ({
        kind: "click",
        at,
        button,
        count,
        holdMs,
      }));
    }
    case "hover":
      return instead(pointAt(step, view, known), ({ at }) => ({ kind: "hover", at }));
    case "nudge":
      return placed({ kind: "nudge", dx: step.dx, dy: step.dy });
    case "wheel": {
      const { over, dx, dy } = step;
      if (!over) return placed({ kind: "wheel", dx, dy });
      if ("at" in over) return placed({ kind: "wheel", at: over.at, dx, dy });
      return instead(pointAt({ aim: over }, view, known), ({ at }) => ({ kind: "wheel", at, dx, dy }));
    }
    case "drag": {
      const { from, to, seek, button, durationMs = tuning.dragMs } = step;
      const start = resolveTap({ aim: from, seek }, view, known);
      const end = resolveTap({ aim: to, seek }, view, known);
      if (end.kind !== "act" || end.action.kind !== "tap") return start.kind === "act" ? end : start;
      const goal = end.action.at;
      return instead(start, ({ at }) => ({ kind: "drag", from: at, to: goal, durationMs, button }));
    }
    case "swipe": {
      const { path, durationMs = tuning.swipeMs } = step;
      if (typeof path !== "string") return placed({ kind: "swipe", ...path, durationMs });
      return placed(
        { kind: "swipe", ...across(view.screen.size, path, tuning.swipeFraction), durationMs },
        view,
      );
    }
    case "touch": {
      const { phase, at, durationMs } = step;
      const action: Action = { kind: "touch", phase, at, durationMs };
      // A finger that is already down must stay in reach, whatever has happened to the window.
      if (phase !== "begin" || !at) return placed(action, view);
      return instead(resolveTap({ aim: { at } }, view, known), () => action);
    }
    case "hold_keys":
      return placed({ kind: step.type, keys: step.keys, durationMs: step.durationMs, drag: step.drag });
    case "pinch":
      return placed({ kind: step.type, at: step.at, scale: step.scale, durationMs: step.durationMs });
    case "rotate":
      return placed({ kind: step.type, at: step.at, degrees: step.degrees, durationMs: step.durationMs });
  }
}

/** The pointer may rest on what is disabled, which often has a tooltip that says why. */
function pointAt(step: Parameters<typeof resolveTap>[0], view: View, known: View | undefined): Resolution {
  const elements = view.screen.elements.map((element) => ({
    ...element,
    state: element.state?.filter((state) => state !== "disabled"),
  }));
  return resolveTap(step, { ...view, screen: { ...view.screen, elements } }, known);
}

function instead(resolution: Resolution, touch: (tap: Action & { kind: "tap" }) => Action): Resolution {
  if (resolution.kind !== "act" || resolution.action.kind !== "tap") return resolution;
  return { ...resolution, action: touch(resolution.action) };
}

/** A path through the middle of the window, over this fraction of it. */
export function across(size: Size, direction: Direction, fraction: number) {
  const { x: dx, y: dy } = fingerMotion[direction];
  const along = (reach: number) => ({
    x: Math.round(size.w * (0.5 + dx * reach)),
    y: Math.round(size.h * (0.5 + dy * reach)),
  });
  return { from: along(-fraction / 2), to: along(fraction / 2) };
}
