import { assertEvent, assign, enqueueActions, forwardTo, sendTo, setup, type AnyActorRef } from "xstate";
import { messageOf } from "../model/errors.js";
import type { Fault, Job, JobOutcome, Sight, Tuning } from "../model/job.js";
import { agentMachine } from "./agent/index.js";
import { aideMachine } from "./aide.js";
import { consultMachine } from "./consult/index.js";
import { deskMachine } from "./desk.js";
import { outboxOf } from "./effect.js";
import { goToMachine } from "./explore/go-to.js";
import { explorerMachine } from "./explore/index.js";
import { inspectionMachine } from "./inspection.js";
import { playbackMachine, type PlaybackOutput } from "./playback.js";
import { scenarioMachine } from "./scenario/index.js";

export interface RunInput {
  target: string;
  tuning: Tuning;
}

interface Call {
  call: number;
  job: Job;
}

interface RunContext {
  tuning: Tuning;
  sight: Sight;
  /** The first is being served. */
  queue: Call[];
}

export type RunEvent = ({ type: "call" } & Call) | { type: "cancel"; call: number } | { type: "resumed" };

/** The call that is being served, with what the run hands to its machine. */
type Served = Call & Pick<RunContext, "sight" | "tuning">;

/** What a job asks for is told by the key of its source. A job with none of these has steps to play. */
type Work = "explore" | "hierarchy" | "screen" | "consult" | "order" | "operations" | "scenario";

interface Ending {
  call: number | undefined;
  outcome: JobOutcome;
  sight?: Sight;
}

const run = setup({
  types: { input: {} as RunInput, context: {} as RunContext, events: {} as RunEvent },
  actors: {
    playback: playbackMachine.provide({ actors: { aide: aideMachine } }),
    agent: agentMachine,
    explorer: explorerMachine,
    goTo: goToMachine,
    inspection: inspectionMachine,
    consult: consultMachine,
    desk: deskMachine,
    scenario: scenarioMachine,
  },
  guards: {
    nextCallHas: ({ context }, work: Work) => work in (context.queue[0]?.job.source ?? {}),
    callsWait: ({ context }) => context.queue.length > 0,
    isBeingServed: ({ context, event }) => "call" in event && context.queue[0]?.call === event.call,
    isWaiting: ({ context, event }) =>
      "call" in event && context.queue.some(({ call }) => call === event.call),
  },
  actions: {
    enqueueCall: assign(({ context, event }) => {
      assertEvent(event, "call");
      return { queue: [...context.queue, { call: event.call, job: event.job }] };
    }),
    endCall: enqueueActions(({ context, enqueue, system }, { call = 0, outcome, sight }: Ending) => {
      enqueue.assign({
        sight: sight ?? context.sight,
        queue: context.queue.filter((other) => other.call !== call),
      });
      const fact = {
        type: "done",
        call,
        ok: outcome.ok,
        fault: outcome.fault,
        ruling: outcome.ruling,
      } as const;
      enqueue(() => outboxOf(system).push({ kind: "fact", fact, outcome }));
    }),
  },
});

/** How a job's machine ends its call. A fault of ours ends its job, not the run. */
const ending = {
  onDone: {
    target: "choosing",
    actions: {
      type: "endCall",
      params: ({ context, event }: { context: RunContext; event: { output: PlaybackOutput } }) => ({
        call: context.queue[0]?.call,
        ...event.output,
      }),
    },
  },
  onError: {
    target: "choosing",
    actions: {
      type: "endCall",
      // What it saw is lost, so no old ref may be trusted.
      params: ({ context: { queue, sight }, event }: { context: RunContext; event: { error: unknown } }) => ({
        call: queue[0]?.call,
        outcome: failure({ code: "internal", message: `Internal error: ${messageOf(event.error)}` }),
        sight: { ...sight, views: [] },
      }),
    },
  },
} as const;

/** A state in which one machine serves the first call of the queue, and is told if that call is cancelled. */
function serving<Id extends string, Input>(id: Id, inputOf: (call: Served) => Input) {
  const input = ({ context }: { context: RunContext }) => inputOf(served(context));
  const cancelIt = sendTo<RunContext, RunEvent & { type: "cancel" }, undefined, AnyActorRef, RunEvent>(id, {
    type: "cancel",
  });
  return {
    invoke: { id, src: id, input, ...ending },
    on: { cancel: { guard: "isBeingServed", actions: cancelIt } },
  } as const;
}

const exploring = serving("explorer", (call) => ({
  ...onTarget(call),
  order: sourceOf(call, "explore").explore,
}));

const when = (work: Work, target: string) =>
  ({ guard: { type: "nextCallHas", params: work }, target }) as const;

/** One run: serves calls one at a time, in the order they came, and records how each ended. */
export const runMachine = run.createMachine({
  id: "run",
  context: ({ input: { target, tuning } }) => ({
    tuning,
    sight: { target, views: [], nextRef: 1 },
    queue: [],
  }),
  initial: "idle",
  on: {
    call: { actions: "enqueueCall" },
    cancel: {
      guard: "isWaiting",
      actions: {
        type: "endCall",
        params: ({ event }) => ({
          call: event.call,
          outcome: failure({ code: "cancelled", message: "Cancelled before its turn came." }),
        }),
      },
    },
  },
  states: {
    idle: { on: { call: { target: "choosing", actions: "enqueueCall" } } },
    choosing: {
      always: [
        when("explore", "exploring"),
        when("hierarchy", "inspecting"),
        when("screen", "travelling"),
        when("consult", "consulting"),
        when("order", "pursuing"),
        when("operations", "operating"),
        when("scenario", "staging"),
        { guard: "callsWait", target: "serving" },
        { target: "idle" },
      ],
    },
    serving: serving("playback", ({ job, ...rest }) => {
      if (!("gated" in job)) throw new Error("The run came to play a job that has no steps.");
      return { job, ...rest };
    }),
    exploring: { ...exploring, on: { ...exploring.on, resumed: { actions: forwardTo("explorer") } } },
    pursuing: serving("agent", (call) => ({ ...onTarget(call), order: sourceOf(call, "order").order })),
    inspecting: serving("inspection", (call) => ({
      ...onTarget(call),
      ...sourceOf(call, "hierarchy").hierarchy,
    })),
    travelling: serving("goTo", (call) => ({ ...onTarget(call), source: sourceOf(call, "screen") })),
    consulting: serving("consult", (call) => ({
      ...onTarget(call),
      consultation: sourceOf(call, "consult").consult,
    })),
    staging: serving("scenario", ({ job, ...rest }) => ({
      ...rest,
      order: sourceOf({ job }, "scenario").scenario,
    })),
    operating: serving("desk", (call) => ({
      ...onTarget(call),
      operations: sourceOf(call, "operations").operations,
    })),
  },
});

function served({ queue, sight, tuning }: RunContext): Served {
  if (!queue[0]) throw new Error("The run came to serve an empty queue.");
  return { ...queue[0], sight, tuning };
}

function onTarget({ job, ...rest }: Served) {
  return { ...rest, target: job.target ?? rest.sight.target };
}

/** The job's source, in a state that only this work leads to. */
function sourceOf<Key extends Work>({ job: { source } }: Pick<Call, "job">, work: Key) {
  if (!(work in source)) throw new Error(`The run came to serve a job that has no ${work}.`);
  return source as Extract<Job["source"], Record<Key, unknown>>;
}

function failure(fault: Fault): JobOutcome {
  return { ok: false, fault, steps: [], known: [] };
}
