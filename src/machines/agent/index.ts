import { assign, forwardTo } from "xstate";
import { NO_COST } from "../../model/goal.js";
import { LOOK, tapOn } from "../plain-steps.js";
import { outputOf } from "../playback.js";
import { pictureEffect } from "./observation.js";
import { moveIn, msLeft, viewIn, type Move } from "./pursuit.js";
import { adviceEffect, checkEffect, choiceEffect } from "./questions.js";
import { agent, obstacleIn, playing, pursuedBy, regionWanted } from "./setup.js";

const WAIT_MS = 5000;

const when = (kind: Move["kind"], target: string) =>
  ({ guard: { type: "moveIs", params: kind }, target }) as const;

/** The clock says whether a question that came late has used up the goal's own time. Not every model takes pictures. */
const unanswered = [
  { guard: "isLate", target: "#agent.timing", actions: ["pay", "noteFault"] },
  { guard: "showedPicture", target: "#agent.timing", actions: ["pay", "goOnBlind"] },
  { target: "#agent.stopped", actions: ["pay", "noteFault"] },
] as const;

/**
 * Pursues one goal: observe, reason, act, and again, until a claim that it is reached has been verified or
 * something says stop. The model only chooses. Each choice becomes ordinary steps, which pass the policy.
 */
export const agentMachine = agent.createMachine({
  id: "agent",
  context: ({ input }) => ({
    ...input,
    ...{ known: input.sight.views, seen: [], played: [], history: [], tried: [], refusals: [] },
    ...{ repeats: 0, misses: 0, dismissals: 0, turns: 0, spentMs: 0, cost: NO_COST },
    ...{ variables: input.order.filled ?? {}, secrets: {} },
  }),
  initial: "timing",
  on: {
    cancel: { target: ".stopped", actions: "noteFault" },
    mishap: { target: ".stopped", actions: "noteFault" },
  },
  states: {
    timing: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: { timed: { target: "reviewing", actions: "noteTime" } },
    },
    reviewing: { always: [{ guard: "mustStop", target: "stopped" }, { target: "observing" }] },
    observing: {
      initial: "choosing",
      states: {
        choosing: {
          always: [
            { guard: "hasFault", target: "#agent.stopped" },
            { guard: "lacksScreen", target: "reading" },
            { guard: "isInOtherApp", target: "consulting" },
            { guard: "meetsObstacle", target: "dismissing" },
            { guard: "needsPicture", target: "picturing" },
            { target: "#agent.reasoning" },
          ],
        },
        reading: playing(() => ({ steps: [LOOK] }), "takeInSteps", "choosing"),
        consulting: {
          invoke: { src: "effect", input: ({ context }) => adviceEffect(context) },
          on: { advised: { target: "choosing", actions: "takeInAdvice" } },
        },
        dismissing: playing(
          (context) => ({ steps: [tapOn(obstacleIn(context))] }),
          "takeInSteps",
          "dismissed",
        ),
        dismissed: {
          // If that failed, the model is shown the dialog.
          entry: assign(({ context: { dismissals, fault } }) => ({
            dismissals: fault ? Infinity : dismissals + 1,
            fault: fault?.code === "cancelled" ? fault : undefined,
            picture: undefined,
          })),
          always: "choosing",
        },
        picturing: {
          invoke: {
            src: "effect",
            input: ({ context }) => pictureEffect(viewIn(context), regionWanted(context)),
          },
          on: {
            captured: { target: "choosing", actions: assign({ picture: ({ event }) => event.picture }) },
          },
        },
      },
    },
    reasoning: {
      invoke: { src: "effect", input: ({ context }) => choiceEffect(context) },
      on: {
        answered: [
          { guard: "declines", target: "stopped", actions: ["pay", "noteFault"] },
          { target: "acting", actions: ["pay", "takeInChoice"] },
        ],
        mishap: [...unanswered],
      },
    },
    acting: {
      initial: "choosing",
      states: {
        choosing: {
          always: [
            when("steps", "playing"),
            when("skill", "following"),
            when("go", "travelling"),
            when("wait", "waiting"),
            when("done", "#agent.verifying"),
            when("fail", "#agent.stopped"),
            { ...when("look", "acted"), actions: "wantPicture" },
            { target: "acted", actions: "turnDown" },
          ],
        },
        playing: playing((context) => moveIn(context, "steps"), "takeInMove", "acted"),
        following: playing(
          (context) => ({
            skill: moveIn(context, "skill").name,
            vars: context.order.vars,
            compiled: true,
            unaided: true,
          }),
          "takeInMove",
          "acted",
        ),
        travelling: {
          invoke: {
            id: "goTo",
            src: "goTo",
            input: ({ context }) => {
              const { call, target, sight, tuning, advice } = context;
              return {
                call,
                target,
                sight,
                tuning,
                source: { screen: moveIn(context, "go").screen, app: advice?.map?.app },
              };
            },
            onDone: { target: "acted", actions: { type: "takeInMove", params: outputOf } },
          },
          on: { cancel: { actions: forwardTo("goTo") } },
        },
        waiting: {
          invoke: {
            src: "effect",
            input: ({ context }) => {
              const { target, order, spentMs } = context;
              const waitMs = Math.min(WAIT_MS, msLeft(order.budget.seconds, spentMs));
              return { type: "observe", target, settleMs: 0, until: { unlike: viewIn(context).id, waitMs } };
            },
          },
          on: { observed: { target: "acted", actions: "noteWait" } },
        },
        // After a cancel nothing more may be asked for, not even the time.
        acted: { always: [{ guard: "hasFault", target: "#agent.stopped" }, { target: "#agent.timing" }] },
      },
    },
    /** The screen that the model saw has borne its proof out. A second opinion and a fresh look must too. */
    verifying: {
      initial: "asking",
      states: {
        asking: {
          invoke: { src: "effect", input: ({ context }) => checkEffect(context) },
          on: {
            answered: [
              { guard: "agrees", target: "proving", actions: "pay" },
              { target: "#agent.timing", actions: ["pay", "noteDoubt"] },
            ],
            mishap: [...unanswered],
          },
        },
        proving: playing(
          (context) => ({ steps: [moveIn(context, "done").check] }),
          "takeInMove",
          "#agent.reached",
          "#agent.acting.acted",
        ),
      },
    },
    reached: { type: "final", entry: [assign({ ending: "reached" }), "report"] },
    stopped: { type: "final", entry: ["stop", "report"] },
  },
  output: ({ context }) => {
    const { sight, ending, fault, played, known } = context;
    return {
      sight,
      outcome: { ok: ending === "reached", fault, steps: played, known, pursued: pursuedBy(context) },
    };
  },
});
