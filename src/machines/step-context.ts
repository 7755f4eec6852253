import { pointsOf, type CursorMode } from "../model/action.js";
import type { Echo, EffectEvent, PictureFacts } from "../model/effect.js";
import type { Scope } from "../model/exploration.js";
import type { Fault, Sight, StepOutcome, Tuning, View } from "../model/job.js";
import { SELECTOR_WAIT_MS } from "../model/match.js";
import type { Point, Screen, ScreenElement, Source } from "../model/screen.js";
import { isCheck, isPress, type Obstacle, type Step } from "../model/step.js";
import { quote } from "../model/text.js";
import { likelyField } from "../screen/echo.js";
import { withView } from "../screen/refs.js";
import type { Reaching } from "./resolve-selector.js";
import type { Resolution } from "./resolve.js";

export interface StepInput {
  step: Step;
  target: string;
  sight: Sight;
  tuning: Tuning;
  patienceMs: number;
  gated: boolean;
  cursor?: CursorMode;
  scope?: Scope;
  /** The window that keys are still meant for, though the step before brought another app to the front. */
  left?: Screen;
  /** For a part of an errand: the tool that it is done for, and how that reads the screen. */
  under?: string;
  source?: Source;
  /** For a step of a skill: the one after it, the dialogs that may be dismissed, and whether screens may be recalled. */
  next?: Step;
  obstacles?: Obstacle[];
  recall?: boolean;
}

export interface StepOutput {
  outcome: StepOutcome;
  sight: Sight;
  /** The step has only begun, and the errand machine is to carry it out. */
  isErrand?: boolean;
}

export interface StepContext extends StepInput {
  known?: View;
  /** The screen that the step acted on, or the last one that it looked at. */
  before?: View;
  after?: View;
  seen?: EffectEvent & { type: "observed" };
  resolution?: Resolution;
  waitedMs: number;
  actions: number;
  isErrand?: boolean;
  /** The labels that were tapped to get obstacles out of the way. */
  dismissed?: string[];
  reaching?: Reaching;
  /** How often an action came too late for the page that it was meant for. */
  misses?: number;
  healed?: string;
  via?: string[];
  element?: ScreenElement;
  typed?: string;
  echo?: Echo;
  liftedAt?: Point;
  picture?: PictureFacts;
  video?: string;
  note?: string;
  fault?: Fault;
}

/** Whether a later screen could still change what the step does, and there is time to see. */
export function isWorthWaiting(context: StepContext): boolean {
  const { resolution, waitedMs } = context;
  const isUndecided =
    resolution?.kind === "unmet" || (!!resolution && "provisional" in resolution && !!resolution.provisional);
  return isUndecided && waitedMs < timeLimit(context);
}

export function timeLimit({ step, tuning, patienceMs, resolution }: StepContext): number {
  if (resolution?.kind === "act" && !step.seek?.selector) return Math.min(patienceMs, tuning.assertMs);
  const seconds = step.seek?.timeoutSeconds ?? (step.type === "wait_for" ? step.timeoutSeconds : undefined);
  if (seconds !== undefined) return seconds * 1000;
  const isTest = step.type === "condition" || step.type === "repeat";
  if (step.seek?.selector) return isTest ? 0 : SELECTOR_WAIT_MS;
  if (step.type === "wait_for") return tuning.waitMs;
  return isCheck(step) || isTest ? tuning.assertMs : patienceMs;
}

export function unmetFault(context: StepContext): Fault | undefined {
  const { resolution } = context;
  if (!resolution || !("fault" in resolution)) return undefined;
  const limit = resolution.kind === "unmet" ? timeLimit(context) : 0;
  const { code, message } = resolution.fault;
  return { code, message: limit > 0 ? `After ${limit / 1000} s: ${message}` : message };
}

export function targetAfter({ step, target }: StepContext): string {
  return step.type === "target" ? step.name : target;
}

/** On a screen read by OCR, keys are taken to go to what was last touched, until something leads away from it. */
export function focusAfter(
  { step, resolution, before, typed }: StepContext,
  sight: Sight,
  view: View,
): [Sight, View] {
  if (view.screen.source !== "ocr" || resolution?.kind !== "act") return [sight, view];
  const key = step.type === "press_key" ? step.key : undefined;
  const staysInField =
    step.type === "type"
      ? !/[\t\n]/.test(typed ?? "")
      : key !== undefined && key !== "tab" && key !== "return";
  if (staysInField || /^(swipe|scroll_to|wheel|hover|nudge)$/.test(step.type)) return [sight, view];
  const [at] = isPress(step) ? pointsOf(resolution.action) : [];
  const focused = { ...view, focus: at && before && likelyField(before.screen, at) };
  return [withView(sight, focused), focused];
}

export function stepOutput(context: StepContext): StepOutput {
  const { step, target, fault, actions, before, after, typed, picture, video, note, seen, resolution } =
    context;
  return {
    sight: context.sight,
    isErrand: context.isErrand,
    outcome: {
      step,
      target,
      status: fault ? "failed" : step.type === "remember" ? "skipped" : context.healed ? "healed" : "passed",
      fault,
      actions,
      before,
      after,
      element: resolution?.kind === "errand" ? resolution.element : context.element,
      typed,
      picture,
      video,
      note: context.dismissed || context.healed || context.reaching?.dialogs.length ? notesOf(context) : note,
      holds: resolution?.kind === "met" ? resolution.holds : undefined,
      via: context.via,
      durationMs:
        resolution?.kind === "act" && "durationMs" in resolution.action
          ? resolution.action.durationMs
          : undefined,
      liftedAt: context.liftedAt,
      ocr: seen?.ocr,
      sinceActionMs: seen?.sinceActionMs,
      waitedMs: context.waitedMs,
    },
  };
}

function notesOf({ dismissed = [], reaching, healed, note }: StepContext): string {
  const dismissals = dismissed.map((label) => `A dialog was dismissed with ${quote(label, 60)}.`);
  return [...dismissals, ...new Set(reaching?.dialogs), healed, note].filter(Boolean).join(" ");
}
