import { assertEvent, assign, setup } from "xstate";
import type { EffectEvent } from "../model/effect.js";
import { LOOK_AGAIN } from "../model/match.js";
import { OCR_FAILED } from "../model/screen.js";
import { startsAfresh, type Step } from "../model/step.js";
import { see, viewOf } from "../screen/refs.js";
import { effect, faultOf } from "./effect.js";
import { NEEDS_MODEL } from "./faults.js";
import { healing, obstacleTap, OUTCOME_UNKNOWN, showsItHappened } from "./recovery.js";
import { reachingAfter } from "./resolve-selector.js";
import { blindAction, resolve } from "./resolve.js";
import {
  focusAfter,
  isWorthWaiting,
  stepOutput,
  targetAfter,
  unmetFault,
  type StepContext,
  type StepInput,
  type StepOutput,
} from "./step-context.js";
import {
  actionEffect,
  captureEffect,
  filmEffect,
  firstLook,
  lookAfter,
  lookAgain,
  nextLook,
} from "./step-effects.js";
import { verify } from "./verify.js";

const MOST_MISSES = 5;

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
    isOnlyNoted: ({ context: { step } }) => step.type === "mark" || step.type === "remember",
    switchesTarget: ({ context }) => context.step.type === "target",
    needsModel: ({ context }) => context.step.type === "prose",
    films: ({ context: { step } }) => step.type === "start_recording" || step.type === "stop_recording",
    opensPage: ({ context: { step } }) => step.type === "open_url" && !!step.seek?.selector,
    timesPage: ({ context: { step } }) => step.type === "measure" && !!step.seek?.selector,
    needsNoScreen: ({ context, event }) =>
      blindAction(context.step) !== undefined && event.type === "mishap" && event.status !== "refused",
    canStillPicture: ({ context: { step }, event }) =>
      wantsPicture(step) && event.type === "mishap" && event.error.startsWith(OCR_FAILED),
    isErrand: ({ context }) => context.resolution?.kind === "errand",
    goesByHand: ({ event }) => event.type === "acted" && event.byHand === true,
    meetsObstacle: ({ context }) => obstacleTap(context) !== undefined,
    wasNeverSent: ({ event }) => event.type === "mishap" && event.status === "unsent",
    wasInterrupted: ({ event }) => event.type === "mishap" && event.status === "interrupted",
    cameTooLate: ({ context: { step, misses = 0 }, event }) =>
      !!step.seek?.selector &&
      misses < MOST_MISSES &&
      event.type === "mishap" &&
      event.status === "refused" &&
      event.error.includes(LOOK_AGAIN),
    isOutOfReach: ({ context: { resolution } }) =>
      resolution?.kind === "act" && resolution.aside !== undefined,
    canAct: ({ context }) => context.resolution?.kind === "act",
    worthWaiting: ({ context }) => isWorthWaiting(context),
    isUnmet: ({ context }) => context.resolution?.kind !== "met",
    wantsPicture: ({ context }) => wantsPicture(context.step),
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
        resolution: resolve(context, view, event.located),
        waitedMs: context.waitedMs + event.elapsedMs,
        seen: event,
      };
    }),
    noteReaching: assign(({ context, event }) => {
      assertEvent(event, "observed");
      return { reaching: reachingAfter(context, context.resolution, context.before?.screen, event.located) };
    }),
    countMiss: assign({ misses: ({ context }) => (context.misses ?? 0) + 1 }),
    startBlind: assign(({ context }) => {
      const action = blindAction(context.step);
      return { resolution: action && { kind: "act" as const, action } };
    }),
    aimAtObstacle: assign(({ context }) => {
      const resolution = obstacleTap(context);
      const label = (resolution?.kind === "act" && resolution.element?.text) || "";
      return { resolution, dismissed: [...(context.dismissed ?? []), label] };
    }),
    countAction: assign(({ context }) => {
      const { actions, resolution, step, after, via } = context;
      const element = resolution?.kind === "act" ? resolution.element : undefined;
      const healed = step.guard && healing({ ...context, element });
      return { actions: actions + 1, element, healed, via: after && [...(via ?? []), after.id] };
    }),
    judgeRecovery: assign(({ context }) => {
      const { after, fault } = context;
      if (fault || !after || !showsItHappened(context, after)) return { fault: OUTCOME_UNKNOWN };
      return { note: "The process died during this action, and the screen shows that it happened." };
    }),
    judgeResult: assign(({ context, event }) => {
      assertEvent(event, "observed");
      const left = startsAfresh(context.step) || context.step.type === "back";
      const scrolled = context.step.type === "scroll_to" || context.step.type === "wheel";
      const [sight, after] = focusAfter(
        context,
        ...see(context.sight, { target: context.target, ...event }, left, scrolled),
      );
      const { fault, note } = verify(context, (context.after ?? context.before)?.screen, after.screen);
      return { sight, after, fault, note, seen: event };
    }),
    resolveAgain: assign(({ context }) =>
      context.after ? { resolution: resolve(context, context.after) } : {},
    ),
    giveUp: assign(({ context }) => ({ fault: unmetFault(context) })),
    noteMishap: assign(({ event }, lead: string) => {
      assertEvent(event, "mishap");
      return { fault: { code: event.status, message: lead + event.error } };
    }),
    noteUnreadScreen: assign(({ context, event }) => {
      assertEvent(event, "mishap");
      return context.step.type === "look" ? { fault: faultOf(event) } : {};
    }),
    noteFailedAction: assign(({ context, event }) => {
      assertEvent(event, "mishap");
      if (event.status === "refused") {
        return { actions: context.actions - 1, fault: faultOf(event) };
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
        { guard: "isOnlyNoted", target: "ended" },
        { guard: "switchesTarget", target: "connecting" },
        { guard: "films", target: "filming" },
        {
          guard: "needsModel",
          target: "ended",
          actions: assign({ fault: NEEDS_MODEL }),
        },
        { guard: "opensPage", target: "acting", actions: "startBlind" },
        { guard: "timesPage", target: "ended", actions: assign({ isErrand: true }) },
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
    filming: {
      invoke: { src: "effect", input: ({ context }) => filmEffect(context) },
      on: {
        filmed: {
          target: "ended",
          actions: assign(({ event }) => ({ video: event.path, note: event.note })),
        },
      },
    },
    observing: {
      invoke: { src: "effect", input: ({ context }) => firstLook(context) },
      on: {
        observed: { target: "resolving", actions: "takeInScreen" },
        mishap: [
          { guard: "needsNoScreen", target: "acting", actions: "startBlind" },
          { guard: "canStillPicture", target: "capturing", actions: "noteUnreadScreen" },
        ],
      },
    },
    resolving: {
      always: [
        { guard: "meetsObstacle", target: "dismissing" },
        { guard: "isOutOfReach", target: "revealing" },
        { guard: "worthWaiting", target: "waiting" },
        { guard: "canAct", target: "acting" },
        { guard: "isErrand", target: "ended", actions: assign({ isErrand: true }) },
        { guard: "isUnmet", target: "ended", actions: "giveUp" },
        { guard: "wantsPicture", target: "capturing" },
        { target: "ended" },
      ],
    },
    dismissing: {
      entry: "aimAtObstacle",
      invoke: { src: "effect", input: ({ context }) => actionEffect(context) },
      // Whatever came of a dismissal that was cut off, the screen says what to do next.
      on: {
        acted: "lookingAgain",
        mishap: [
          { guard: "wasNeverSent", target: "lookingAgain" },
          { guard: "wasInterrupted", target: "lookingAgain" },
        ],
      },
    },
    /** Scrolls toward what a selector names, or answers the browser's own dialog that is in its way. */
    revealing: {
      invoke: { src: "effect", input: ({ context }) => actionEffect(context) },
      on: {
        acted: "revealed",
        mishap: { guard: "cameTooLate", target: "lookingAgain", actions: "countMiss" },
      },
    },
    revealed: {
      invoke: { src: "effect", input: ({ context }) => lookAgain(context) },
      on: { observed: { target: "resolving", actions: ["noteReaching", "takeInScreen"] } },
    },
    lookingAgain: {
      invoke: { src: "effect", input: ({ context }) => lookAgain(context) },
      on: { observed: { target: "resolving", actions: "takeInScreen" } },
    },
    waiting: {
      invoke: { src: "effect", input: ({ context }) => nextLook(context) },
      on: { observed: { target: "resolving", actions: "takeInScreen" } },
    },
    acting: {
      entry: "countAction",
      invoke: { src: "effect", input: ({ context }) => actionEffect(context) },
      on: {
        acted: [
          {
            guard: "goesByHand",
            target: "ended",
            actions: assign(({ event }) => ({ isErrand: true, actions: 0, typed: event.typed })),
          },
          {
            target: "settling",
            actions: assign(({ event: { typed, echo, liftedAt } }) => ({ typed, echo, liftedAt })),
          },
        ],
        mishap: [
          {
            guard: "wasNeverSent",
            target: "lookingAgain",
            actions: assign({ actions: ({ context }) => context.actions - 1 }),
          },
          {
            guard: "cameTooLate",
            target: "lookingAgain",
            actions: ["countMiss", assign({ actions: ({ context }) => context.actions - 1 })],
          },
          {
            guard: "wasInterrupted",
            target: "recovering",
            actions: assign({ typed: ({ event }) => event.typed }),
          },
          { target: "ended", actions: "noteFailedAction" },
        ],
      },
    },
    recovering: {
      invoke: { src: "effect", input: ({ context }) => lookAfter(context) },
      on: { observed: { target: "verifying", actions: ["judgeResult", "judgeRecovery"] } },
    },
    settling: {
      invoke: { src: "effect", input: ({ context }) => lookAfter(context) },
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
  output: ({ context }) => stepOutput(context),
});

function wantsPicture(step: Step): boolean {
  return step.type === "screenshot" || (step.type === "look" && step.picture);
}
