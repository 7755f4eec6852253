import { assign } from "xstate";
import { decimalText, secondsText } from "../../model/describe.js";
import type { Fault } from "../../model/job.js";
import { SELECTOR_WAIT_MS } from "../../model/match.js";
import type { Step } from "../../model/step.js";
import { looksTheSame } from "../../screen/changes.js";
import { shows } from "../../screen/find.js";
import type { StepInput } from "../step-context.js";
import { unverified } from "../verify.js";
import {
  END,
  errand,
  failing,
  playing,
  screenNow,
  stepOf,
  viewNow,
  type Asked,
  type Errand,
} from "./setup.js";

const measure = (context: Errand) => stepOf(context, "measure");

function limitSeconds(context: Errand): number {
  const { seek, maxSeconds = 0 } = measure(context);
  const usualMs = seek?.selector ? SELECTOR_WAIT_MS : context.tuning.waitMs;
  return seek?.timeoutSeconds ?? Math.max(usualMs / 1000, maxSeconds);
}

const timesWait = (context: Errand) => measure(context).action.type === "wait_for";

/** The action of a measurement on a page is on that page too. */
function timedAction(context: Errand): Step {
  const { action, seek } = measure(context);
  const step = seek?.selector ? { ...action, seek: { ...action.seek, selector: true as const } } : action;
  return step.type === "wait_for" ? { timeoutSeconds: limitSeconds(context), ...step } : step;
}

/** Waiting for rest would be counted too. Pixels say when they came to rest, and need the wait. */
function unsettled(input: StepInput): StepInput {
  const isRead = input.sight.views.some(
    ({ target, screen }) => target === input.target && screen.source === "ocr",
  );
  return isRead ? input : { ...input, tuning: { ...input.tuning, settleMs: 0 } };
}

function showedAlready(context: Errand): boolean {
  const { before } = context.begun;
  return before !== undefined && !timesWait(context) && shows(before.screen, measure(context).label);
}

export const measureGuards = {
  labelShowedBefore: ({ context }: Asked) => showedAlready(context),
  hasNothingToTime: ({ context }: Asked) => hasNothingToTime(context),
  labelShows: ({ context }: Asked) => hasShown(context),
  tookTooLong: ({ context }: Asked) =>
    (context.measuredMs ?? 0) > (measure(context).maxSeconds ?? Infinity) * 1000,
};

const measuring = errand.extend({ guards: measureGuards });

export const starting = measuring.createStateConfig({
  initial: "choosing",
  states: {
    choosing: {
      always: [{ guard: "labelShowedBefore", target: "actingToRest" }, { target: "acting" }],
    },
    acting: playing(timedAction, "#errand.started", unsettled),
    // The label cannot tell the new screen from the old, so the end of the change must.
    actingToRest: playing((context) => measure(context).action, "#errand.started"),
  },
});

export const timing = measuring.createStateConfig({
  initial: "checking",
  states: {
    checking: {
      entry: assign({
        measuredMs: ({ context }) => (timesWait(context) ? context.last.waitedMs : undefined),
      }),
      always: [
        { guard: "hasNothingToTime", ...failing(nothingToTime) },
        { guard: "labelShows", target: "stopping" },
        { target: "waiting" },
      ],
    },
    waiting: playing(
      (context) => ({
        type: "wait_for",
        label: measure(context).label,
        timeoutSeconds: limitSeconds(context),
        seek: measure(context).seek,
      }),
      "waited",
      unsettled,
    ),
    waited: {
      entry: assign({
        measuredMs: ({ context: { measuredMs, last } }) =>
          measuredMs === undefined ? undefined : measuredMs + (last.waitedMs ?? 0),
      }),
      always: "stopping",
    },
    stopping: {
      entry: assign({ measuredMs: ({ context }) => context.measuredMs ?? context.last.sinceActionMs }),
      always: [{ guard: "tookTooLong", ...failing(tooLong) }, { target: END }],
    },
  },
});

/** Only a wait can tell whether a selector shows. */
function hasShown(context: Errand): boolean {
  const { action, label, seek } = measure(context);
  if (action.type === "wait_for" && action.label === label) return true;
  return !seek?.selector && shows(screenNow(context), label);
}

function hasNothingToTime(context: Errand): boolean {
  const { before } = context.begun;
  return showedAlready(context) && !!before && looksTheSame(before.screen, viewNow(context).screen);
}

function nothingToTime(context: Errand): Fault {
  const { name, label } = measure(context);
  return unverified(
    `${name}: '${label}' showed before the action, and nothing changed, so there is nothing to time.`,
  );
}

function tooLong(context: Errand): Fault {
  const { name, maxSeconds = 0 } = measure(context);
  const message = `${name}: ${secondsText(context.measuredMs ?? 0)} exceeded ${decimalText(maxSeconds)}s max`;
  return { code: "unmet", message };
}

/** A wait that ran out, in the words of a measurement. */
export function measureFault(context: Errand): Fault | undefined {
  const { step, last, fault } = context;
  if (step.type === "measure" && step.seek?.selector && fault && last.fault)
    return { code: fault.code, message: `${step.name}: ${fault.message}` };
  if (step.type !== "measure" || last.step.type !== "wait_for" || last.fault?.code !== "unmet") return fault;
  const message = `${step.name}: timed out after ${decimalText(limitSeconds(context))}s waiting for '${last.step.label}'`;
  return { code: "unmet", message };
}
