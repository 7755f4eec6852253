import { assertEvent, assign, enqueueActions, forwardTo, setup } from "xstate";
import type { EffectEvent } from "../../model/effect.js";
import { costWith, type Pursued } from "../../model/goal.js";
import type { PlaybackJob } from "../../model/job.js";
import { isObject } from "../../model/json.js";
import type { ScreenElement } from "../../model/screen.js";
import { quote } from "../../model/text.js";
import { dismissal } from "../../screen/obstacles.js";
import { effect, faultOf, outboxOf } from "../effect.js";
import { goToMachine } from "../explore/go-to.js";
import { CANCELLED, faultIn } from "../faults.js";
import { outputOf, playbackMachine, type PlaybackOutput } from "../playback.js";
import { moveFor } from "./moves.js";
import { wordlessRegion } from "./observation.js";
import { appInFront, moveIn, viewIn, type AgentInput, type Move, type Pursuit } from "./pursuit.js";
import { afterMove, afterSteps, noted, stopFor } from "./review.js";

const MOST_DISMISSALS = 3;

export const agent = setup({
  types: {
    input: {} as AgentInput,
    context: {} as Pursuit,
    events: {} as EffectEvent | { type: "cancel" },
    output: {} as PlaybackOutput,
  },
  actors: { effect, playback: playbackMachine, goTo: goToMachine },
  guards: {
    mustStop: ({ context }) => stopFor(context) !== undefined,
    hasFault: ({ context }) => context.fault !== undefined,
    lacksScreen: ({ context }) => !context.view,
    isInOtherApp: ({ context }) => !context.advice || context.advice.app !== appInFront(context),
    meetsObstacle: ({ context }) => context.dismissals < MOST_DISMISSALS && obstacleIn(context) !== undefined,
    needsPicture: ({ context }) =>
      !context.picture && !context.isBlind && regionWanted(context) !== undefined,
    moveIs: ({ context }, kind: Move["kind"]) => context.move?.kind === kind,
    declines: ({ event }) => event.type === "answered" && event.answer.stop === "refused",
    agrees: ({ event }) =>
      event.type === "answered" && isObject(event.answer.value) && event.answer.value.holds === true,
    stepsFailed: (_, { outcome }: PlaybackOutput) => !outcome.ok,
    showedPicture: ({ context }) => context.picture !== undefined,
    isLate: ({ event }) => event.type === "mishap" && event.status === "timeout",
  },
  actions: {
    noteTime: assign(({ context, event }) => {
      assertEvent(event, "timed");
      const { startedMs = event.ms } = context;
      return { startedMs, spentMs: event.ms - startedMs };
    }),
    takeInAdvice: assign(({ context, event }) => {
      assertEvent(event, "advised");
      const credentials = event.advice.credentials.map(({ variable, mask }) => [variable, mask] as const);
      return {
        advice: event.advice,
        variables: { ...Object.fromEntries(credentials), ...context.variables },
      };
    }),
    pay: assign(({ context: { cost, picture }, event }) => {
      assertEvent(event, ["answered", "mishap"]);
      return { cost: costWith(cost, event.type === "mishap" ? event.usage : event.answer.usage, !!picture) };
    }),
    takeInChoice: assign(({ context, event }) => {
      assertEvent(event, "answered");
      return { turns: context.turns + 1, move: moveFor(event.answer, context) };
    }),
    takeInSteps: assign(({ context }, output: PlaybackOutput) => ({
      ...afterSteps(context, output),
      fault: faultIn(output.outcome),
    })),
    takeInMove: assign(({ context }, output: PlaybackOutput) => afterMove(context, output)),
    turnDown: assign(({ context }) => {
      const { move, misses, refusals, turns } = context;
      const why = move && "why" in move ? move.why : "";
      const count =
        move?.kind === "forbidden"
          ? { refusals: [...refusals, { why, turn: turns }] }
          : { misses: misses + 1 };
      return { ...noted(context, `not done: ${why}`), ...count, picture: context.picture };
    }),
    noteDoubt: assign(({ context, event }) => {
      assertEvent(event, "answered");
      const { value, problem = "" } = event.answer;
      const lacking = isObject(value) && typeof value.lacking === "string" ? value.lacking : problem;
      return noted(context, `a check found the goal not reached: ${quote(lacking, 300)}`);
    }),
    wantPicture: assign(({ context }) => ({ ...noted(context, ""), region: moveIn(context, "look").region })),
    noteWait: assign(({ context, event }) => {
      assertEvent(event, "observed");
      return { ...noted(context, event.id === viewIn(context).id ? "no change" : ""), view: undefined };
    }),
    goOnBlind: assign(({ context }) => ({
      isBlind: true,
      picture: undefined,
      history: [...context.history, "look → failed: go by the text"],
    })),
    noteFault: assign(({ event }) => {
      if (event.type === "mishap") return { fault: faultOf(event) };
      if (event.type !== "answered") return { fault: CANCELLED };
      return { fault: { code: "failed" as const, message: event.answer.problem ?? "" } };
    }),
    stop: assign(({ context }) => stopFor(context) ?? {}),
    report: enqueueActions(({ context, enqueue, system }) => {
      const fact = { type: "pursued", call: context.call, ...pursuedBy(context) } as const;
      enqueue(() => outboxOf(system).push({ kind: "fact", fact }));
    }),
  },
});

/** A state that plays steps, as any skill's are played, and goes on to `then`, or to any `otherwise` if one fails. */
export function playing(
  source: (pursuit: Pursuit) => PlaybackJob["source"],
  taking: "takeInSteps" | "takeInMove",
  then: string,
  otherwise?: string,
) {
  const actions = { type: taking, params: outputOf } as const;
  return agent.createStateConfig({
    invoke: {
      id: "playback",
      src: "playback",
      input: ({ context }) => {
        const { call, target, sight, tuning, order, step, played } = context;
        const [app, what] = [appInFront(context), source(context)];
        const patienceMs = "skill" in what ? tuning.waitMs : 0;
        const job = {
          target,
          source: what,
          patienceMs,
          gated: order.gated,
          scope: app === undefined ? undefined : { app },
          scopeFollows: "skill" in what,
        };
        return { call, job, sight, tuning, earlier: (step?.index ?? 0) + played.length };
      },

      onDone: [
        ...(otherwise === undefined
          ? []
          : [{ guard: { type: "stepsFailed", params: outputOf }, target: otherwise, actions } as const]),
        { target: then, actions },
      ],
    },
    on: { cancel: { actions: forwardTo("playback") } },
  });
}

export function obstacleIn({ view, advice, step }: Pursuit): ScreenElement | undefined {
  if (view?.screen.dialog === undefined || !advice || step?.onlyChecks) return undefined;
  return dismissal(view.screen, advice.obstacles);
}

export function regionWanted(pursuit: Pursuit) {
  return pursuit.region ?? wordlessRegion(viewIn(pursuit).screen);
}

export function pursuedBy({ ending = "failed", turns, cost, move, variables, obstacles }: Pursuit): Pursued {
  const { proof, answer } = ending === "reached" && move?.kind === "done" ? move : {};
  return { ending, steps: turns, cost, proof, answer, variables, obstacles };
}
