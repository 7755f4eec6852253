import { assign, forwardTo } from "xstate";
import { NO_COST } from "../../model/goal.js";
import { decisionEffect, frameEffect, questionEffect, sceneOutput, viewIn, type Game } from "./game.js";
import { ending, failing, game } from "./setup.js";

/** A game never comes to rest, so it is not waited for. */
const SETTLE_MS = 60;
const WAIT_MS = 300;

function look({ target, scene }: Game, settleMs: number) {
  return { type: "observe", target, settleMs, source: scene.source === "ocr" ? "ocr" : undefined } as const;
}

/** Plays a game's scene: a frame, one control, and again, until a condition is seen or the budget is spent. */
export const sceneMachine = game.createMachine({
  id: "scene",
  context: ({ input }) => ({
    ...input,
    moves: [],
    frames: 0,
    rejected: 0,
    misses: 0,
    deciderCalls: 0,
    cost: NO_COST,
    spentMs: 0,
  }),
  initial: "looking",
  on: {
    cancel: { target: ".ended", actions: assign(ending("cancelled", "cancelled", "Cancelled.")) },
    mishap: { target: ".ended", actions: failing("unusable_frame") },
  },
  states: {
    looking: {
      invoke: {
        src: "effect",
        input: ({ context }) => look(context, context.view ? 0 : context.tuning.settleMs),
      },
      on: { observed: { target: "looked", actions: "takeInFrame" } },
    },
    looked: { always: [{ guard: "readsPixelsToo", target: "reading" }, { target: "timing" }] },
    reading: {
      invoke: { src: "effect", input: ({ context }) => ({ ...look(context, 0), source: "ocr" }) },
      on: {
        observed: { target: "timing", actions: assign({ drawn: ({ event }) => event.screen }) },
        mishap: { target: "timing", actions: assign({ unread: ({ event }) => event.error }) },
      },
    },
    timing: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: { timed: { target: "judging", actions: "noteTime" } },
    },
    judging: {
      always: [
        {
          guard: "isBlank",
          target: "ended",
          actions: assign(
            ending("unusable_frame", "unmet", "The frame is all one colour, so the scene cannot be played."),
          ),
        },
        { guard: "isLost", target: "ended", actions: "noteLost" },
        { guard: "isWon", target: "ended", actions: assign({ reason: "success_seen" }) },
        { guard: "isSpent", target: "ended", actions: "noteSpent" },
        { target: "capturing" },
      ],
    },
    capturing: {
      entry: assign({ frames: ({ context }) => context.frames + 1 }),
      invoke: { src: "effect", input: ({ context }) => frameEffect(context) },
      on: { captured: { target: "captured", actions: assign({ picture: ({ event }) => event.picture }) } },
    },
    captured: { always: [{ guard: "hasModel", target: "asking" }, { target: "deciding" }] },
    asking: {
      invoke: { src: "effect", input: ({ context }) => questionEffect(context) },
      on: {
        answered: [
          { guard: "hasDecider", target: "deciding", actions: ["pay", "takeInReading"] },
          { target: "weighing", actions: ["pay", "takeInReply"] },
        ],
        mishap: { target: "unanswered", actions: ["pay", failing("model_failed")] },
      },
    },
    deciding: {
      entry: assign({ deciderCalls: ({ context }) => context.deciderCalls + 1 }),
      invoke: { src: "effect", input: ({ context }) => decisionEffect(context) },
      on: {
        decided: { target: "weighing", actions: "takeInReply" },
        mishap: { target: "unanswered", actions: failing("decider_failed") },
      },
    },
    /** It may be the scene's own time that ran out. */
    unanswered: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: { timed: { target: "blaming", actions: "noteTime" } },
    },
    blaming: {
      always: [{ guard: "isOutOfTime", target: "ended", actions: "noteSpent" }, { target: "ended" }],
    },
    weighing: {
      always: [
        { guard: "isWrong", target: "rejecting" },
        { guard: "waits", target: "waiting" },
        { target: "moving" },
      ],
    },
    rejecting: {
      always: [
        { guard: "triesAgain", target: "looking" },
        { target: "ended", actions: "noteWrong" },
      ],
    },
    waiting: {
      invoke: {
        src: "effect",
        input: ({ context }) => ({
          ...look(context, 0),
          until: { unlike: viewIn(context).id, waitMs: WAIT_MS },
        }),
      },
      on: { observed: { target: "looked", actions: "takeInFrame" } },
    },
    moving: {
      invoke: {
        id: "playback",
        src: "playback",
        input: ({ context: { call, index, target, gated, sight, tuning, move } }) => {
          const job = {
            target,
            gated,
            patienceMs: 0,
            source: { steps: move && "steps" in move ? move.steps : [] },
          };
          return {
            call,
            job,
            sight,
            earlier: index,
            tuning: { ...tuning, settleMs: Math.min(tuning.settleMs, SETTLE_MS) },
          };
        },
        onDone: { target: "moved", actions: { type: "takeInMove", params: ({ event }) => event.output } },
      },
      on: { cancel: { actions: forwardTo("playback") } },
    },
    moved: { always: [{ guard: "hasEnded", target: "ended" }, { target: "looking" }] },
    ended: { type: "final" },
  },
  output: ({ context }) => sceneOutput(context),
});
