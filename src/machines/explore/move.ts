import { assign, forwardTo, setup } from "xstate";
import type { Fault, View } from "../../model/job.js";
import type { Fill, Spot } from "../../model/map.js";
import type { Screen, ScreenElement } from "../../model/screen.js";
import { startsAfresh, type Obstacle, type Step } from "../../model/step.js";
import { quote } from "../../model/text.js";
import { looksTheSame } from "../../screen/changes.js";
import { blockedBy, dismissingButton, interruptionOf, isInterrupted } from "../../screen/map/dialogs.js";
import { viewLeftBy } from "../../screen/refs.js";
import { isCancelled } from "../faults.js";
import { LOOK, tapOn } from "../plain-steps.js";
import { outputOf, playbackMachine, type PlaybackOutput } from "../playback.js";
import { blindExit, fillingIn, inReach, scrollToward, type Leg } from "./legs.js";
import { viewNow, type Outing, type Walk } from "./walk.js";

const MOST_DISMISSALS = 4;

export interface MoveInput {
  outing: Outing;
  walk: Walk;
  leg: Leg;
}

export interface MoveOutput {
  walk: Walk;
  /** What shows now, unless it could not be read. */
  view?: View;
  /** Set once the leg's own control was operated. */
  taken?: { before: Screen; tapped?: ScreenElement };
  fault?: Fault;
}

interface Move extends MoveInput, Omit<MoveOutput, "view"> {
  fills: Fill[];
  scrolls: number;
  isAtEnd: boolean;
  dismissals: number;
  isUnread: boolean;
}

const move = setup({
  types: {
    input: {} as MoveInput,
    context: {} as Move,
    events: {} as { type: "cancel" },
    output: {} as MoveOutput,
  },
  actors: { playback: playbackMachine },
  guards: {
    needsNoElement: ({ context: { leg } }) => "steps" in leg || blindExit(leg.control) !== undefined,
    seesField: ({ context }) => context.fills.length > 0 && sought(context) !== undefined,
    seesControl: ({ context }) => context.fills.length === 0 && sought(context) !== undefined,
    canScroll: ({ context }) => nextScroll(context) !== undefined,
    isStillBusy: ({ context }) => !!screenNow(context)?.busy && !context.taken?.before.busy,
    isInterrupted: ({ context }) => {
      const screen = screenNow(context);
      const { leg, taken } = context;
      // No tab opens a dialog, and only a scroll may leave in front the one that was there.
      const tapped = ("control" in leg ? !leg.control.tab : leg.staysInDialog)
        ? (taken?.before ?? screen)
        : undefined;
      return !!screen && isInterrupted(screen, rulesOf(context), tapped);
    },
    wasCancelled: (_, { outcome }: PlaybackOutput) => outcome.steps.some(({ fault }) => isCancelled(fault)),
    stepsFailed: (_, { outcome }: PlaybackOutput) => !outcome.ok,
    canDismiss: ({ context }) => context.dismissals < MOST_DISMISSALS && dismissing(context) !== undefined,
  },
  actions: {
    takeInSteps: assign(({ context: { walk, fault } }, { outcome, sight }: PlaybackOutput) => {
      const steps = outcome.steps.filter(({ status }) => status !== "skipped");
      const last = steps.at(-1);
      const actions = steps.reduce((sum, step) => sum + step.actions, walk.actions);
      const moves = steps.some(({ step }) => startsAfresh(step)) ? 0 : walk.moves;
      return {
        walk: {
          ...walk,
          sight,
          actions,
          moves,
          played: [...walk.played, ...steps],
          steps: walk.steps + outcome.steps.length,
        },
        isUnread: !last || !viewLeftBy(last),
        fault: isCancelled(last?.fault) ? last?.fault : (fault ?? last?.fault),
      };
    }),
    noteScroll: assign(({ context }) => {
      const { before, after } = context.walk.played.at(-1) ?? {};
      return {
        scrolls: context.scrolls + 1,
        isAtEnd: !before || !after || looksTheSame(before.screen, after.screen),
      };
    }),
    noteTaken: assign(({ context: { walk } }) => {
      const { before, element, actions = 0 } = walk.played.at(-1) ?? {};
      if (!before || actions === 0) return {};
      return {
        taken: { before: before.screen, tapped: element },
        walk: { ...walk, moves: walk.moves + (element ? 1 : 0) },
      };
    }),
    noteInterruption: assign(({ context }) => {
      const { walk, dismissals } = context;
      const [screen, button] = [screenNow(context), dismissing(context)];
      const met = screen && button && interruptionOf(screen, button, walk.moves);
      const { interruptions } = walk.map;
      const isNew = met && !interruptions.some(({ title }) => title === met.title);
      const map = isNew ? { ...walk.map, interruptions: [...interruptions, met] } : walk.map;
      return { dismissals: dismissals + 1, walk: { ...walk, map } };
    }),
    noteMissing: assign(({ context }) => ({
      fault: {
        code: "missing" as const,
        message: `${quote(spotSought(context)?.text ?? "")} is no longer on its screen.`,
      },
    })),
    noteBlocked: assign(({ context }) => {
      const screen = screenNow(context);
      return { fault: screen && { code: "covered" as const, message: blockedBy(screen) } };
    }),
  },
});

/** A state that plays some steps and goes on to `then`, or to any `otherwise` if one of them fails. */
function playing(steps: (context: Move) => Step[], then: string, otherwise?: string) {
  const actions = { type: "takeInSteps", params: outputOf } as const;
  return move.createStateConfig({
    invoke: {
      id: "playback",
      src: "playback",
      input: ({ context }) => {
        const { call, target, tuning, brief } = context.outing;
        const list = steps(context);
        // An app's own address may well redirect to another.
        const signsIn = ("control" in context.leg && context.leg.control.fills !== undefined) || undefined;
        const scope = { app: brief.app, origin: list.some(startsAfresh) ? undefined : brief.origin, signsIn };
        const job = { target, source: { steps: list }, patienceMs: 0, gated: true, scope };
        return { call, job, tuning, sight: context.walk.sight, earlier: context.walk.steps };
      },
      onDone: [
        { guard: { type: "wasCancelled", params: outputOf }, target: "ended", actions },
        ...(otherwise === undefined
          ? []
          : [{ guard: { type: "stepsFailed", params: outputOf }, target: otherwise, actions } as const]),
        { target: then, actions },
      ],
    },
  });
}

/** Operates one control: scrolls to it, fills in its form, taps it, and clears away whatever interrupts. */
export const moveMachine = move.createMachine({
  id: "move",
  context: ({ input }) => ({
    ...input,
    fills: ("control" in input.leg && input.leg.control.fills) || [],
    ...{ scrolls: 0, isAtEnd: false, dismissals: 0, isUnread: false },
  }),
  initial: "seeking",
  on: { cancel: { actions: forwardTo("playback") } },
  states: {
    seeking: {
      always: [
        { guard: "needsNoElement", target: "acting" },
        { guard: "seesField", target: "filling" },
        { guard: "seesControl", target: "acting" },
        { guard: "canScroll", target: "scrolling" },
        { target: "clearing", actions: "noteMissing" },
      ],
    },
    scrolling: playing((context) => [nextScroll(context) ?? LOOK], "scrolled", "clearing"),
    scrolled: { entry: "noteScroll", always: "seeking" },
    filling: playing(fillingSteps, "filled", "clearing"),
    filled: { entry: assign({ fills: ({ context }) => context.fills.slice(1) }), always: "seeking" },
    acting: playing(ownSteps, "acted"),
    acted: {
      entry: "noteTaken",
      always: [{ guard: "isStillBusy", target: "waiting" }, { target: "clearing" }],
    },
    waiting: playing(
      ({ outing }) => [{ type: "look", picture: false, settleMs: outing.tuning.assertMs }],
      "clearing",
    ),
    clearing: { always: [{ guard: "isInterrupted", target: "interrupted" }, { target: "ended" }] },
    interrupted: {
      always: [
        { guard: "canDismiss", target: "dismissing", actions: "noteInterruption" },
        { target: "ended", actions: "noteBlocked" },
      ],
    },
    dismissing: playing((context) => [tapOn(dismissing(context))], "clearing", "ended"),
    ended: { type: "final" },
  },
  output: ({ context }) => ({
    walk: context.walk,
    view: context.isUnread ? undefined : viewNow(context),
    taken: context.taken,
    fault: context.fault,
  }),
});

function screenNow(context: Move): Screen | undefined {
  return context.isUnread ? undefined : viewNow(context)?.screen;
}

function spotSought({ leg, fills }: Move): Spot | undefined {
  return fills[0] ?? ("control" in leg ? leg.control : undefined);
}

function sought(context: Move): ScreenElement | undefined {
  const [{ leg, isAtEnd }, spot, screen] = [context, spotSought(context), screenNow(context)];
  return "place" in leg && spot && screen ? inReach(leg.place, spot, screen, isAtEnd) : undefined;
}

function nextScroll(context: Move): Step | undefined {
  const [{ leg, isAtEnd, scrolls }, spot, screen] = [context, spotSought(context), screenNow(context)];
  if (!("place" in leg) || !spot || !screen || isAtEnd || scrolls > leg.place.views.length + 2)
    return undefined;
  return scrollToward(leg.place, spot, screen);
}

function ownSteps(context: Move): Step[] {
  const { leg } = context;
  return "steps" in leg ? leg.steps : [blindExit(leg.control) ?? tapOn(sought(context))];
}

function fillingSteps(context: Move): Step[] {
  const [[fill], field] = [context.fills, sought(context)];
  return fill && field ? fillingIn(fill, field, context.outing) : [];
}

function rulesOf({ outing: { brief } }: Move): Obstacle[] {
  return brief.guide?.obstacleMode === "auto" ? brief.guide.obstacles : [];
}

function dismissing(context: Move): ScreenElement | undefined {
  const screen = screenNow(context);
  return screen && dismissingButton(screen, rulesOf(context));
}
