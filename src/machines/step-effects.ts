import type { Effect, EffectOf } from "../model/effect.js";
import { SELECTOR_WAIT_MS, STILL_LOADING } from "../model/match.js";
import type { Source, WhichWindow } from "../model/screen.js";
import { aimOfStep, toolOfStep, type Step } from "../model/step.js";
import { isWithinWindow } from "../screen/windows.js";
import { queriesOf } from "./resolve-selector.js";
import { timeLimit, type StepContext } from "./step-context.js";

const STILL_MS = 200;

/** A ref or a point means what it meant in the reading that it came from. */
function sourceOf(context: StepContext): Source | undefined {
  const { step, known, source } = context;
  if (step.type === "look" || step.type === "survey") return step.source ?? source;
  const aim = aimOfStep(step);
  const own = known?.screen.joined ? "both" : known?.screen.source;
  // On a computer a point may lie in another window, which is read as suits it.
  const isOwn = aim && ("ref" in aim || ("at" in aim && (!known || isWithinWindow(known.screen, aim.at))));
  return source ?? sightings(context) ?? (isOwn ? own : undefined);
}

/** On a computer, a ref is looked for in the window that it was read in, and a point in the window that is there. */
function windowOf({ step, known }: StepContext): WhichWindow | undefined {
  if ("window" in step) return step.window;
  const read = known?.screen.window;
  const aim = step.type === "drag" ? step.from : aimOfStep(step);
  if (!read) return undefined;
  if (aim && "at" in aim) return aim.at;
  const staysThere = aim ? "ref" in aim : step.type === "scroll_to";
  return staysThere && !read.focused ? String(read.id) : undefined;
}

/** What a model saw can be acted on while it stays. It never makes a check pass, nor a recorded step. */
function sightings({ step, known }: StepContext): Source | undefined {
  const keepsThem = toolOfStep[step.type] !== undefined || step.type === "screenshot";
  return known?.screen.described && keepsThem && !step.guard ? "vision" : undefined;
}

/** A look at a page, with what the step's selectors match on it. */
function locating(
  context: StepContext,
  settleMs: number,
  queries = queriesOf(context.step),
): EffectOf<"observe"> {
  const { step, target, waitedMs } = context;
  const isLimited = queries.length > 0 && step.type !== "condition" && step.type !== "repeat";
  const patienceMs = isLimited ? Math.max(timeLimit(context) - waitedMs, 0) : SELECTOR_WAIT_MS;
  return { type: "observe", target, settleMs, locate: { queries, patienceMs } };
}

/** It waits for something to show, which may be gone again by the time that the page is at rest. */
function awaitsSelector(step: Step | undefined): boolean {
  return (
    !!step?.seek?.selector && (step.type === "assert_visible" || (step.type === "wait_for" && !step.gone))
  );
}

/** What is absent or pictured is so only on a page at rest, and a page that is loading may not heed input yet. */
function needsRest({ step, known }: StepContext): boolean {
  if (!known) return true;
  if (awaitsSelector(step)) return false;
  return toolOfStep[step.type] === undefined || known.screen.busy === STILL_LOADING;
}

/** The step before has left the screen settled, so only a look, or a target not seen yet, waits for rest. */
export function firstLook(context: StepContext): Effect {
  const { step, target, tuning, known } = context;
  if (step.seek?.selector) return locating(context, needsRest(context) ? tuning.settleMs : 0);
  const looks = step.type === "look" || step.type === "survey" || step.type === "screenshot";
  const settleMs = looks ? (step.settleMs ?? tuning.settleMs) : known ? 0 : tuning.settleMs;
  return {
    type: "observe",
    target,
    settleMs,
    source: sourceOf(context),
    window: windowOf(context),
    recall: context.recall,
  };
}

export function nextLook(context: StepContext): Effect {
  const { target, tuning, before, waitedMs } = context;
  const waitMs = timeLimit(context) - waitedMs;
  const until = { unlike: before?.id ?? "", waitMs };
  if (context.step.seek?.selector)
    return { ...locating(context, 0), until: { ...until, located: context.seen?.located } };
  return {
    type: "observe",
    target,
    settleMs: Math.min(tuning.settleMs, waitMs),
    source: sourceOf(context),
    window: windowOf(context),
    recall: context.recall,
    until,
  };
}

/** An action that showed nothing when it was recorded is not watched for long. */
export function lookAfter(context: StepContext): Effect {
  const { step, target, tuning, source = sightings(context), recall } = context;
  if (step.seek?.selector) {
    const rests = step.type === "open_url" || !awaitsSelector(context.next);
    return locating(context, rests ? tuning.settleMs : 0, []);
  }
  const settleMs = recall && step.guard?.still ? Math.min(tuning.settleMs, STILL_MS) : tuning.settleMs;
  // The pointer brings no window to the front, and shows its work in the one that is under it.
  const read = context.before?.screen.window;
  const window =
    (step.type === "wheel" || step.type === "hover") && read?.focused === false
      ? windowOf(context)
      : undefined;
  return { type: "observe", target, settleMs, source, window, recall };
}

/** After an action that was not the step's own, or was not carried out. */
export function lookAgain(context: StepContext): Effect {
  const { step, tuning } = context;
  if (!step.seek?.selector) return lookAfter(context);
  return locating(context, awaitsSelector(step) ? 0 : tuning.settleMs);
}

export function actionEffect({
  step,
  resolution,
  target,
  before,
  after,
  gated,
  under,
  cursor,
  recall,
  scope,
}: StepContext): Effect {
  if (resolution?.kind !== "act") throw new Error("The step machine came to act with no action resolved.");
  const { action, element } = resolution;
  const app = (after ?? before)?.screen.app;
  return {
    type: "act",
    target,
    action,
    app,
    element,
    gated: gated || undefined,
    under: under ?? (step.seek?.selector && toolOfStep[step.type]),
    cursor,
    recall,
    scope,
  };
}

export function captureEffect({ step, target, before }: StepContext): Effect {
  if (step.type !== "screenshot") return { type: "capture", target, grid: true };
  if (step.seek?.selector) return { type: "capture", target, whole: true };
  const { scale, style, region = step.window === undefined ? undefined : before?.screen.window?.box } = step;
  return { type: "capture", target, scale, region, style };
}

export function filmEffect({ step, target }: StepContext): Effect {
  if (step.type !== "start_recording") return { type: "film", target, phase: "stop" };
  return { type: "film", target, phase: "start", path: step.path };
}
