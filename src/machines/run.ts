import { assertEvent, assign, enqueueActions, sendTo, setup, type AnyActorRef } from "xstate";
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
    isNext: ({ context }, source: string) => source in (context.queue[0]?.job.source ?? {}),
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

const cancelling = (id: string) =>
  ({
    guard: "isBeingServed",
    actions: sendTo<RunContext, RunEvent & { type: "cancel" }, undefined, AnyActorRef, RunEvent>(id, {
      type: "cancel",
    }),
  }) as const;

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
        { guard: { type: "isNext", params: "explore" }, target: "exploring" },
        { guard: { type: "isNext", params: "hierarchy" }, target: "inspecting" },
        { guard: { type: "isNext", params: "screen" }, target: "travelling" },
        { guard: { type: "isNext", params: "consult" }, target: "consulting" },
        { guard: { type: "isNext", params: "order" }, target: "pursuing" },
        { guard: { type: "isNext", params: "operations" }, target: "operating" },
        { guard: { type: "isNext", params: "scenario" }, target: "staging" },
        { guard: "callsWait", target: "serving" },
        { target: "idle" },
      ],
    },
    serving: {
      invoke: {
        id: "playback",
        src: "playback",
        input: ({ context }) => {
          const { job, ...rest } = served(context);
          if (!("gated" in job)) throw new Error("The run came to play a job that has no steps.");
          return { job, ...rest };
        },
        ...ending,
      },
      on: { cancel: cancelling("playback") },
    },
    exploring: {
      invoke: {
        id: "explorer",
        src: "explorer",
        input: ({ context }) => {
          const { job, ...rest } = served(context);
          if (!("explore" in job.source)) throw new Error("The run came to explore no app.");
          return { order: job.source.explore, target: job.target ?? rest.sight.target, ...rest };
        },
        ...ending,
      },
      on: { cancel: cancelling("explorer"), resumed: { actions: sendTo("explorer", { type: "resumed" }) } },
    },
    pursuing: {
      invoke: {
        id: "agent",
        src: "agent",
        input: ({ context }) => {
          const { job, ...rest } = served(context);
          if (!("order" in job.source)) throw new Error("The run came to pursue no goal.");
          return { order: job.source.order, target: job.target ?? rest.sight.target, ...rest };
        },
        ...ending,
      },
      on: { cancel: cancelling("agent") },
    },
    inspecting: {
      invoke: {
        id: "inspection",
        src: "inspection",
        input: ({ context }) => {
          const { job, ...rest } = served(context);
          if (!("hierarchy" in job.source)) throw new Error("The run came to inspect nothing.");
          return { ...job.source.hierarchy, target: job.target ?? rest.sight.target, ...rest };
        },
        ...ending,
      },
      on: { cancel: cancelling("inspection") },
    },
    travelling: {
      invoke: {
        id: "goTo",
        src: "goTo",
        input: ({ context }) => {
          const { job, ...rest } = served(context);
          if (!("screen" in job.source)) throw new Error("The run came to go to no screen.");
          return { source: job.source, target: job.target ?? rest.sight.target, ...rest };
        },
        ...ending,
      },
      on: { cancel: cancelling("goTo") },
    },
    consulting: {
      invoke: {
        id: "consult",
        src: "consult",
        input: ({ context }) => {
          const { job, ...rest } = served(context);
          if (!("consult" in job.source)) throw new Error("The run came to judge nothing.");
          return { consultation: job.source.consult, target: job.target ?? rest.sight.target, ...rest };
        },
        ...ending,
      },
      on: { cancel: cancelling("consult") },
    },
    staging: {
      invoke: {
        id: "scenario",
        src: "scenario",
        input: ({ context }) => {
          const { job, ...rest } = served(context);
          if (!("scenario" in job.source)) throw new Error("The run came to play no scenario.");
          return { order: job.source.scenario, ...rest };
        },
        ...ending,
      },
      on: { cancel: cancelling("scenario") },
    },
    operating: {
      invoke: {
        id: "desk",
        src: "desk",
        input: ({ context }) => {
          const { job, ...rest } = served(context);
          if (!("operations" in job.source)) throw new Error("The run came to a call with no operations.");
          return { operations: job.source.operations, target: job.target ?? rest.sight.target, ...rest };
        },
        ...ending,
      },
      on: { cancel: cancelling("desk") },
    },
  },
});

function served({ queue, sight, tuning }: RunContext) {
  if (!queue[0]) throw new Error("The run came to serve an empty queue.");
  return { ...queue[0], sight, tuning };
}

function failure(fault: Fault): JobOutcome {
  return { ok: false, fault, steps: [], known: [] };
}
