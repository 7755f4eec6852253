import { assertEvent, assign, enqueueActions, sendTo, setup } from "xstate";
import { messageOf } from "../model/errors.js";
import type { Fault, Job, JobOutcome, Sight, Tuning } from "../model/job.js";
import { outboxOf } from "./effect.js";
import { playbackMachine } from "./playback.js";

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

export type RunEvent = ({ type: "call" } & Call) | { type: "cancel"; call: number };

interface Ending {
  call: number | undefined;
  outcome: JobOutcome;
  sight?: Sight;
}

/** One run: serves calls one at a time, in the order they came, and records how each ended. */
export const runMachine = setup({
  types: { input: {} as RunInput, context: {} as RunContext, events: {} as RunEvent },
  actors: { playback: playbackMachine },
  guards: {
    callsWait: ({ context }) => context.queue.length > 0,
    isBeingServed: ({ context, event }) => context.queue[0]?.call === event.call,
    isWaiting: ({ context, event }) => context.queue.some(({ call }) => call === event.call),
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
      const fact = { type: "done", call, ok: outcome.ok, fault: outcome.fault } as const;
      enqueue(() => outboxOf(system).push({ kind: "fact", fact, outcome }));
    }),
  },
}).createMachine({
  id: "run",
  context: ({ input: { target, tuning } }) => ({
    tuning,
    sight: { target, views: [], nextRef: 1 },
    queue: [],
  }),
  initial: "idle",
  states: {
    idle: { on: { call: { target: "serving", actions: "enqueueCall" } } },
    serving: {
      invoke: {
        id: "playback",
        src: "playback",
        input: ({ context: { queue, sight, tuning } }) => {
          if (!queue[0]) throw new Error("The run came to serve an empty queue.");
          return { ...queue[0], sight, tuning };
        },
        onDone: {
          target: "served",
          actions: {
            type: "endCall",
            params: ({ context, event }) => ({ call: context.queue[0]?.call, ...event.output }),
          },
        },
        // A fault of ours ends its job, not the run. What it saw is lost, so no old ref may be trusted.
        onError: {
          target: "served",
          actions: {
            type: "endCall",
            params: ({ context: { queue, sight }, event }) => ({
              call: queue[0]?.call,
              outcome: failure({ code: "internal", message: `Internal error: ${messageOf(event.error)}` }),
              sight: { ...sight, views: [] },
            }),
          },
        },
      },
      on: {
        call: { actions: "enqueueCall" },
        cancel: [
          { guard: "isBeingServed", actions: sendTo("playback", { type: "cancel" }) },
          {
            guard: "isWaiting",
            actions: {
              type: "endCall",
              params: ({ event }) => ({
                call: event.call,
                outcome: failure({ code: "cancelled", message: "Cancelled before its turn came." }),
              }),
            },
          },
        ],
      },
    },
    served: { always: [{ guard: "callsWait", target: "serving" }, { target: "idle" }] },
  },
});

function failure(fault: Fault): JobOutcome {
  return { ok: false, fault, steps: [], known: [] };
}
