import { assign } from "xstate";
import { decimalText, secondsText } from "../../model/describe.js";
import type { Fault } from "../../model/job.js";
import { looksTheSame } from "../../screen/changes.js";
import { shows } from "../../screen/find.js";
import type { StepInput } from "../step-context.js";
import { unverified } from "../verify.js";
import { END, errand, failing, playing, screenNow, stepOf, viewNow, type Errand } from "./setup.js";

const measure = (context: Errand) => stepOf(context, "measure");
const limitSeconds = (context: Errand) =>
  Math.max(context.tuning.waitMs / 1000, measure(context).maxSeconds ?? 0);

/** Waiting for rest would be counted too. Pixels say when they came to rest, and need the wait. */
function unsettled(input: StepInput): StepInput {
  const isRead = input.sight.views.some(
    ({ target, screen }) => target === input.target && screen.source === "ocr",
  );
  return isRead ? input : { ...input, tuning: { ...input.tuning, settleMs: 0 } };
}

function showedAlready(context: Errand): boolean {
  const { before } = context.begun;
  return before !== undefined && shows(before.screen, measure(context).label);
}

export const starting = errand.createStateConfig({
  initial: "choosing",
  states: {
    choosing: {
      always: [
        { guard: ({ context }) => showedAlready(context), target: "actingToRest" },
        { target: "acting" },
      ],
    },
    acting: playing((context) => measure(context).action, "#errand.started", unsettled),
    // The label cannot tell the new screen from the old, so the end of the change must.
    actingToRest: playing((context) => measure(context).action, "#errand.started"),
  },
});

export const timing = errand.createStateConfig({
  initial: "checking",
  states: {
    checking: {
      always: [
        { guard: ({ context }) => hasNothingToTime(context), ...failing(nothingToTime) },
        { guard: ({ context }) => shows(screenNow(context), measure(context).label), target: "stopping" },
        { target: "waiting" },
      ],
    },
    waiting: playing(
      (context) => ({
        type: "wait_for",
        label: measure(context).label,
        timeoutSeconds: limitSeconds(context),
      }),
      "stopping",
      unsettled,
    ),
    stopping: {
      entry: assign({ measuredMs: ({ context }) => context.last.sinceActionMs }),
      always: [{ guard: ({ context }) => tookTooLong(context), ...failing(tooLong) }, { target: END }],
    },
  },
});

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

function tookTooLong(context: Errand): boolean {
  return (context.measuredMs ?? 0) > (measure(context).maxSeconds ?? Infinity) * 1000;
}

function tooLong(context: Errand): Fault {
  const { name, maxSeconds = 0 } = measure(context);
  const message = `${name}: ${secondsText(context.measuredMs ?? 0)} exceeded ${decimalText(maxSeconds)}s max`;
  return { code: "unmet", message };
}

/** A wait that ran out, in the words of a measurement. */
export function measureFault(context: Errand): Fault | undefined {
  const { step, last, fault } = context;
  if (step.type !== "measure" || last.step.type !== "wait_for" || last.fault?.code !== "unmet") return fault;
  const message = `${step.name}: timed out after ${decimalText(limitSeconds(context))}s waiting for '${step.label}'`;
  return { code: "unmet", message };
}
