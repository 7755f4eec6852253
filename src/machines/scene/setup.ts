import { assertEvent, assign, setup } from "xstate";
import type { EffectEvent } from "../../model/effect.js";
import { costWith } from "../../model/goal.js";
import type { Fault } from "../../model/job.js";
import { isObject, tryJson } from "../../model/json.js";
import type { SceneReport } from "../../model/scene.js";
import { plural, quote } from "../../model/text.js";
import { see } from "../../screen/refs.js";
import { effect } from "../effect.js";
import { faultIn } from "../faults.js";
import { playbackMachine, type PlaybackOutput } from "../playback.js";
import { sceneMoveFor } from "./controls.js";
import {
  isSeen,
  signText,
  spentBudget,
  viewIn,
  type Game,
  type SceneInput,
  type SceneOutput,
} from "./game.js";

const MOST_MISSES = 3;

type Reason = SceneReport["reason"];

export const ending = (reason: Reason, code: Fault["code"], message: string) => ({
  reason,
  fault: { code, message },
});
export const failing = (reason: Reason) => ({ type: "noteMishap", params: reason }) as const;

export const game = setup({
  types: {
    input: {} as SceneInput,
    context: {} as Game,
    events: {} as EffectEvent | { type: "cancel" },
    output: {} as SceneOutput,
  },
  actors: { effect, playback: playbackMachine },
  guards: {
    readsPixelsToo: ({ context }) =>
      context.scene.source === "auto" &&
      viewIn(context).screen.source !== "ocr" &&
      context.unread === undefined,
    isBlank: ({ context }) => (context.drawn ?? viewIn(context).screen).blank === true,
    isLost: ({ context }) => isSeen(context.scene.fail, context),
    isWon: ({ context }) => isSeen(context.scene.success, context),
    isSpent: ({ context }) => spentBudget(context) !== undefined,
    isOutOfTime: ({ context }) => spentBudget(context)?.reason === "seconds_spent",
    hasModel: ({ context }) => context.agent !== undefined,
    hasDecider: ({ context }) => context.scene.decider !== undefined,
    isWrong: ({ context: { move } }) => !move || "wrong" in move,
    triesAgain: ({ context: { scene, misses } }) => !scene.decider && misses < MOST_MISSES,
    waits: ({ context: { move } }) => !!move && "steps" in move && move.steps.length === 0,
    hasEnded: ({ context }) => context.reason !== undefined,
  },
  actions: {
    takeInFrame: assign(({ context, event }) => {
      assertEvent(event, "observed");
      const [sight, view] = see(context.sight, { target: context.target, ...event }, false);
      return { sight, view, drawn: undefined };
    }),
    noteTime: assign(({ context, event }) => {
      assertEvent(event, "timed");
      const { startedMs = event.ms } = context;
      return { startedMs, spentMs: event.ms - startedMs };
    }),
    pay: assign(({ context, event }) => {
      assertEvent(event, ["answered", "mishap"]);
      return {
        cost: costWith(context.cost, event.type === "mishap" ? event.usage : event.answer.usage, true),
      };
    }),
    takeInReading: assign(({ event }) => {
      assertEvent(event, "answered");
      const { value } = event.answer;
      return { reading: isObject(value) && typeof value.reading === "string" ? value.reading : undefined };
    }),
    takeInReply: assign(({ context, event }) => {
      assertEvent(event, ["answered", "decided"]);
      const { scene, moves, misses, rejected } = context;
      const { value, problem } =
        event.type === "decided" ? { value: tryJson(event.reply), problem: undefined } : event.answer;
      const move = problem
        ? { wrong: problem }
        : sceneMoveFor(value, scene.controls, viewIn(context).screen.size);
      if ("wrong" in move)
        return {
          move,
          misses: misses + 1,
          rejected: rejected + 1,
          moves: [...moves, `(unusable: ${move.wrong})`],
        };
      return { move, misses: 0, moves: [...moves, move.what] };
    }),
    takeInMove: assign((_, { outcome, sight }: PlaybackOutput) => {
      const fault = faultIn(outcome);
      // The game moved on under the finger before it came down, and the next frame shows how.
      if (!fault || fault.code === "stale") return { sight };
      return {
        sight,
        fault,
        reason: fault.code === "cancelled" ? ("cancelled" as const) : ("move_failed" as const),
      };
    }),
    noteMishap: assign(({ event }, reason: Reason) => {
      assertEvent(event, "mishap");
      return ending(reason, event.status, event.error);
    }),
    noteSpent: assign(({ context }) => {
      const { reason = "frames_spent", what = "" } = spentBudget(context) ?? {};
      const unread =
        context.unread === undefined ? "" : ` What the game draws was not read: ${context.unread}`;
      return ending(
        reason,
        "budget",
        `The scene's budget of ${what} is spent, and it has not come to where ${signText(context.scene.success)}.${unread}`,
      );
    }),
    noteLost: assign(({ context: { scene, frames } }) =>
      ending(
        "fail_seen",
        "unmet",
        `The scene is lost: ${scene.fail ? signText(scene.fail) : ""} after ${plural(frames, "frame")}.`,
      ),
    ),
    noteWrong: assign(({ context: { scene, move } }) => {
      const wrong = move && "wrong" in move ? move.wrong : "";
      if (scene.decider)
        return ending("decider_failed", "failed", `The decider's reply cannot be used: ${wrong}.`);
      return ending(
        "model_failed",
        "stuck",
        `${MOST_MISSES} replies in a row could not be used. The last: ${quote(wrong, 300)}`,
      );
    }),
  },
});
