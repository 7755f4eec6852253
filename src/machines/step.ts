import { assertEvent, assign, setup } from "xstate";
import type { Effect, EffectEvent, PictureFacts } from "../model/effect.js";
import type { Fault, Sight, StepOutcome, Tuning, View } from "../model/job.js";
import type { ScreenElement } from "../model/screen.js";
import { isCheck, startsAfresh, type Step } from "../model/step.js";
import { see, viewOf } from "../screen/refs.js";
import { effect } from "./effect.js";
import { freshStart, resolve, type Resolution } from "./resolve.js";
import { verify } from "./verify.js";

export interface StepInput {
  step: Step;
  target: string;
  sight: Sight;
  tuning: Tuning;
  patienceMs: number;
  gated: boolean;
}

export interface StepOutput {
  outcome: StepOutcome;
  sight: Sight;
}

interface StepContext extends StepInput {
  known?: View;
  /** The screen that the step acted on, or the last one that it looked at. */
  before?: View;
  after?: View;
  resolution?: Resolution;
  waitedMs: number;
  actions: number;
  element?: ScreenElement;
  typed?: string;
  picture?: PictureFacts;
  fault?: Fault;
}

type StepEvent = EffectEvent | { type: "cancel" };

/** One step: observe the screen, resolve the step against it, act, and verify what came of it. */
export const stepMachine = setup({
  types: {
    input: {} as StepInput,
    context: {} as StepContext,
    events: {} as StepEvent,
    output: {} as StepOutput,
  },
  actors: { effect },
  guards: {
    isMark: ({ context }) => context.step.type === "mark",
    switchesTarget: ({ context }) => context.step.type === "target",
    needsModel: ({ context }) => context.step.type === "prose",
    needsNoScreen: ({ context, event }) =>
      startsAfresh(context.step) && event.type === "mishap" && event.status !== "refused",
    canAct: ({ context }) => context.resolution?.kind === "act",
    worthWaiting: ({ context }) => isUndecided(context.resolution) && context.waitedMs < timeLimit(context),
    isUnmet: ({ context }) => context.resolution?.kind !== "met",
    wantsPicture: ({ context: { step } }) =>
      step.type === "screenshot" || (step.type === "look" && step.picture),
    wentWrong: ({ context }) => context.fault !== undefined,
    scrollsOn: ({ context }) => context.step.type === "scroll_to",
  },
  actions: {
    takeInScreen: assign(({ context, event }) => {
      assertEvent(event, "observed");
      const [sight, view] = see(context.sight, { target: context.target, ...event }, false);
      return {
        sight,
        before: view,
        resolution: resolve(context, view),
        waitedMs: context.waitedMs + event.elapsedMs,
      };
    }),
    startBlind: assign(({ context: { step } }) =>
      startsAfresh(step) ? { resolution: freshStart(step) } : {},
    ),
    countAction: assign(({ context: { actions, resolution } }) => ({
      actions: actions + 1,
      element: resolution?.kind === "act" ? resolution.element : undefined,
    })),
    judgeResult: assign(({ context, event }) => {
      assertEvent(event, "observed");
      const left = startsAfresh(context.step) || context.step.type === "back";
      const [sight, after] = see(context.sight, { target: context.target, ...event }, left);
      return {
        sight,
        after,
        fault: verify(context, (context.after ?? context.before)?.screen, after.screen),
      };
    }),
    resolveAgain: assign(({ context }) =>
      context.after ? { resolution: resolve(context, context.after) } : {},
    ),
    giveUp: assign(({ context }) => ({ fault: unmetFault(context) })),
    noteMishap: assign(({ event }, lead: string) => {
      assertEvent(event, "mishap");
      return { fault: { code: event.status, message: lead + event.error } };
    }),
    noteFailedAction: assign(({ context, event }) => {
      assertEvent(event, "mishap");
      if (event.status === "refused") {
        return { actions: context.actions - 1, fault: { code: event.status, message: event.error } };
      }
      const message = `${event.error} The action may or may not have happened: look before trying it again.`;
      return { fault: { code: event.status, message } };
    }),
    noteCancel: assign(({ context }) => {
      const message = `Cancelled${context.actions > 0 ? " after an action was sent" : " before any action"}.`;
      return { fault: { code: "cancelled" as const, message } };
    }),
  },
}).createMachine({
  id: "step",
  context: ({ input }) => ({ ...input, known: viewOf(input.sight, input.target), waitedMs: 0, actions: 0 }),
  initial: "starting",
  on: {
    cancel: { target: ".ended", actions: "noteCancel" },
    mishap: { target: ".ended", actions: { type: "noteMishap", params: "" } },
  },
  states: {
    starting: {
      always: [
        { guard: "isMark", target: "ended" },
        { guard: "switchesTarget", target: "connecting" },
        {
          guard: "needsModel",
          target: "ended",
          actions: assign({
            fault: { code: "needs_model", message: "Only a model could follow this step." },
          }),
        },
        { target: "observing" },
      ],
    },
    connecting: {
      invoke: { src: "effect", input: ({ context }) => ({ type: "connect", target: targetAfter(context) }) },
      on: {
        connected: {
          target: "ended",
          actions: assign({ sight: ({ context }) => ({ ...context.sight, target: targetAfter(context) }) }),
        },
      },
    },
    observing: {
      invoke: { src: "effect", input: ({ context }) => firstLook(context) },
      on: {
        observed: { target: "resolving", actions: "takeInScreen" },
        mishap: { guard: "needsNoScreen", target: "acting", actions: "startBlind" },
      },
    },
    resolving: {
      always: [
        { guard: "canAct", target: "acting" },
        { guard: "worthWaiting", target: "waiting" },
        { guard: "isUnmet", target: "ended", actions: "giveUp" },
        { guard: "wantsPicture", target: "capturing" },
        { target: "ended" },
      ],
    },
    waiting: {
      invoke: { src: "effect", input: ({ context }) => nextLook(context) },
      on: { observed: { target: "resolving", actions: "takeInScreen" } },
    },
    acting: {
      entry: "countAction",
      invoke: { src: "effect", input: ({ context }) => actionEffect(context) },
      on: {
        acted: { target: "settling", actions: assign({ typed: ({ event }) => event.typed }) },
        mishap: { target: "ended", actions: "noteFailedAction" },
      },
    },
    settling: {
      invoke: {
        src: "effect",
        input: ({ context: { target, tuning } }) => ({ type: "observe", target, settleMs: tuning.settleMs }),
      },
      on: {
        observed: { target: "verifying", actions: "judgeResult" },
        mishap: {
          target: "ended",
          actions: {
            type: "noteMishap",
            params: "The action was sent, but the screen after it could not be read. ",
          },
        },
      },
    },
    verifying: {
      always: [
        { guard: "wentWrong", target: "ended" },
        { guard: "scrollsOn", target: "resolving", actions: "resolveAgain" },
        { target: "ended" },
      ],
    },
    capturing: {
      invoke: { src: "effect", input: ({ context }) => captureEffect(context) },
      on: { captured: { target: "ended", actions: assign({ picture: ({ event }) => event.picture }) } },
    },
    ended: { type: "final" },
  },
  output: ({ context: { step, target, fault, actions, before, after, element, typed, picture, sight } }) => ({
    sight,
    outcome: {
      step,
      target,
      status: fault ? "failed" : "passed",
      fault,
      actions,
      before,
      after,
      element,
      typed,
      picture,
    },
  }),
});

function isUndecided(resolution: Resolution | undefined): boolean {
  return resolution?.kind === "unmet" || (resolution?.kind === "met" && resolution.provisional === true);
}

function timeLimit({ step, tuning, patienceMs }: StepContext): number {
  if (step.type === "wait_for")
    return step.timeoutSeconds === undefined ? tuning.waitMs : step.timeoutSeconds * 1000;
  return isCheck(step) ? tuning.assertMs : patienceMs;
}

function unmetFault(context: StepContext): Fault | undefined {
  const { resolution } = context;
  if (!resolution || !("fault" in resolution)) return undefined;
  const limit = resolution.kind === "unmet" ? timeLimit(context) : 0;
  const { code, message } = resolution.fault;
  return { code, message: limit > 0 ? `After ${limit / 1000} s: ${message}` : message };
}

function targetAfter({ step, target }: StepContext): string {
  return step.type === "target" ? step.name : target;
}

/** The step before has left the screen settled, so only a look, or a target not seen yet, waits for rest. */
function firstLook({ step, target, tuning, known }: StepContext): Effect {
  const looks = step.type === "look" || step.type === "screenshot";
  const settleMs = looks ? (step.settleMs ?? tuning.settleMs) : known ? 0 : tuning.settleMs;
  return { type: "observe", target, settleMs };
}

function nextLook(context: StepContext): Effect {
  const waitMs = timeLimit(context) - context.waitedMs;
  const until = { unlike: context.before?.id ?? "", waitMs };
  return {
    type: "observe",
    target: context.target,
    settleMs: Math.min(context.tuning.settleMs, waitMs),
    until,
  };
}

function actionEffect({ resolution, target, before, after, gated }: StepContext): Effect {
  if (resolution?.kind !== "act") throw new Error("The step machine came to act with no action resolved.");
  const { action, element } = resolution;
  return {
    type: "act",
    target,
    action,
    app: (after ?? before)?.screen.app,
    element,
    gated: gated || undefined,
  };
}

function captureEffect({ step, target }: StepContext): Effect {
  if (step.type !== "screenshot") return { type: "capture", target, grid: true };
  return { type: "capture", target, scale: step.scale, region: step.region };
}
