import { assign, setup } from "xstate";
import type { Fault, Page, StepOutcome, View } from "../../model/job.js";
import type { Screen } from "../../model/screen.js";
import { toolOfStep, type Step, type StepOf } from "../../model/step.js";
import { looksTheSame } from "../../screen/changes.js";
import { backArrow } from "../../screen/ios.js";
import { viewOf } from "../../screen/refs.js";
import type { StepInput, StepOutput } from "../step-context.js";
import { stepMachine } from "../step.js";

export interface ErrandInput extends StepInput {
  /** How far the step had come when it turned out to be an errand. */
  begun: StepOutcome;
}

export interface Errand extends ErrandInput {
  /** The part that was played last, and whether it is an errand itself. */
  last: StepOutcome;
  lastIsErrand?: boolean;
  actions: number;
  via: string[];
  /** Bounds the loops of the chart. */
  tries: number;
  page?: Page;
  /** How far a survey has the content moved up just now. */
  offset: number;
  measuredMs?: number;
  note?: string;
  fault?: Fault;
}

/** What a guard is asked about. Each part of the chart brings its own guards. */
export interface Asked {
  context: Errand;
}

export const errand = setup({
  types: {
    input: {} as ErrandInput,
    context: {} as Errand,
    events: {} as { type: "cancel" },
    output: {} as StepOutput,
  },
  actors: { step: stepMachine },
  guards: {
    is: ({ context }, type: Step["type"]) => context.step.type === type,
    isFor: ({ context }, type: Step["type"]) => purposeOf(context).type === type,
    changedNothing: ({ context }) => changedNothing(context.last),
    seesBackArrow: ({ context }) => backArrow(screenNow(context)) !== undefined,
    partIsDone: ({ context }) => !context.lastIsErrand,
    partIsErrand: ({ context }) => context.lastIsErrand === true,
    partFailed: (_, { outcome }: StepOutput) => outcome.status === "failed",
  },
  actions: {
    takeInPart: assign(({ context }, { outcome, sight, isErrand }: StepOutput) => ({
      sight,
      last: outcome,
      lastIsErrand: isErrand,
      actions: context.actions + outcome.actions,
      via: [...context.via, ...(outcome.via ?? []), ...(outcome.after ? [outcome.after.id] : [])],
    })),
    countTry: assign({ tries: ({ context }) => context.tries + 1 }),
    fail: assign((_, fault: Fault | undefined) => ({ fault })),
  },
});

export const END = "#errand.ended";
/** What was asked for is done, and may be under a stopwatch. */
export const DONE = "#errand.done";

/** A state that plays one ordinary step, and goes on to `then`. If the step fails, so does the errand. */
export function playing(next: (context: Errand) => Step, then: string, tune = (input: StepInput) => input) {
  const params = ({ event }: { event: { output: StepOutput } }) => event.output;
  return errand.createStateConfig({
    invoke: {
      id: "step",
      src: "step",
      input: ({ context }) => tune(partInput(context, next(context))),
      onDone: [
        {
          guard: { type: "partFailed", params },
          target: END,
          actions: [
            { type: "takeInPart", params },
            { type: "fail", params: ({ event }) => event.output.outcome.fault },
          ],
        },
        { target: then, actions: { type: "takeInPart", params } },
      ],
    },
  });
}

/** A transition that ends the errand with this fault. */
export function failing(why: (context: Errand) => Fault) {
  const params = ({ context }: { context: Errand }) => why(context);
  return { target: END, actions: { type: "fail", params } } as const;
}

/** What the errand is to do, which for a measurement is the action that it times. */
export function purposeOf({ step }: Errand): Step {
  return step.type === "measure" ? step.action : step;
}

function partInput(context: Errand, step: Step): StepInput {
  const { step: whole, target, sight, tuning, gated, cursor, recall, scope } = context;
  const purpose = purposeOf(context);
  const isPurpose = step === purpose || (whole.type === "measure" && !!step.seek?.selector);
  return {
    ...{
      step,
      target,
      sight,
      tuning,
      cursor,
      recall,
      scope,
      patienceMs: isPurpose ? context.patienceMs : 0,
    },
    // The system's own labels need no confirming, though an app may be called Post.
    gated: gated && (isPurpose || purpose.type === "tap"),
    under: whole.type === "survey" ? toolOfStep.scroll_to : toolOfStep[purpose.type],
    source: whole.type === "survey" ? whole.source : undefined,
  };
}

export function changedNothing({ before, after }: StepOutcome): boolean {
  return before !== undefined && after !== undefined && looksTheSame(before.screen, after.screen);
}

export function viewNow({ sight, target }: Errand): View {
  const view = viewOf(sight, target);
  if (!view) throw new Error("An errand came to decide before it had seen a screen.");
  return view;
}

export function screenNow(context: Errand): Screen {
  return viewNow(context).screen;
}

/** The errand's step, in a state that only this kind of step leads to. */
export function stepOf<Type extends Step["type"]>(context: Errand, type: Type): StepOf<Type> {
  const step = type === "measure" ? context.step : purposeOf(context);
  if (step.type !== type) throw new Error(`A ${step.type} errand came to a state of ${type}.`);
  return step as StepOf<Type>;
}
