import { assertEvent, assign, forwardTo, setup } from "xstate";
import type { Desk } from "../model/desk.js";
import type { EffectEvent } from "../model/effect.js";
import type { Fault, JobOutcome, Operated, Operation, Sight, Tuning, View } from "../model/job.js";
import { aimOfStep } from "../model/step.js";
import { saysNo } from "../screen/judge/ruling.js";
import { viewOf } from "../screen/refs.js";
import { withApproach } from "./approach.js";
import { consultMachine } from "./consult/index.js";
import { effect, faultOf } from "./effect.js";
import { CANCELLED_BEFORE_ACTING } from "./faults.js";
import { playbackMachine, type PlaybackOutput } from "./playback.js";

export interface DeskInput {
  call: number;
  operations: Operation[];
  target: string;
  sight: Sight;
  tuning: Tuning;
}

interface Operating extends DeskInput {
  known: View[];
  startMs: number;
  nowMs: number;
  startedAt?: string;
  operated: Operated[];
  desk?: Desk;
  fault?: Fault;
  isCancelled?: boolean;
}

const NEVER_READ: Fault = {
  code: "stale",
  message: "No element has an id yet in this run, so nothing was touched. Call observe first.",
};

/** A call of the desktop tools: its operations in order, each timed, until one fails or its judge says no. */
export const deskMachine = setup({
  types: {
    input: {} as DeskInput,
    context: {} as Operating,
    events: {} as EffectEvent | { type: "cancel" },
    output: {} as PlaybackOutput,
  },
  actors: { effect, playback: playbackMachine, consult: consultMachine },
  guards: {
    nextWorkIs: ({ context }, work: string) => work in (current(context)?.work ?? {}),
    // The first reading would give that id to whatever came first.
    usesUnknownId: ({ context }) =>
      !viewOf(context.sight, context.target) &&
      stepsOf(context).some((step) => "ref" in (aimOfStep(step) ?? {})),
    isOver: ({ context }) => !current(context) || context.isCancelled === true || hasStopped(context),
    pauses: ({ context }) => pauseOf(context) > 0,
  },
  actions: {
    record: assign(({ context }, { outcome, sight }: PlaybackOutput) => ({
      sight,
      operated: [...context.operated, { outcome, atMs: context.nowMs - context.startMs, ms: 0 }],
    })),
    stopClock: assign(({ context: { operated, nowMs }, event }) => {
      assertEvent(event, "timed");
      const last = operated.slice(-1).map((one) => ({ ...one, ms: event.ms - nowMs }));
      return { nowMs: event.ms, operated: [...operated.slice(0, -1), ...last] };
    }),
    noteCancel: assign({ isCancelled: true }),
  },
}).createMachine({
  id: "desk",
  context: ({ input }) => ({ ...input, known: input.sight.views, startMs: 0, nowMs: 0, operated: [] }),
  initial: "starting",
  on: {
    cancel: { target: ".ended", actions: "noteCancel" },
    mishap: { target: ".ended", actions: assign({ fault: ({ event }) => faultOf(event) }) },
  },
  states: {
    starting: {
      invoke: { src: "effect", input: { type: "clock", dated: true } },
      on: {
        timed: {
          target: "choosing",
          actions: assign(({ event }) => ({ startMs: event.ms, nowMs: event.ms, startedAt: event.date })),
        },
      },
    },
    choosing: {
      always: [
        { guard: { type: "nextWorkIs", params: "desk" }, target: "listing" },
        { guard: { type: "nextWorkIs", params: "consult" }, target: "consulting" },
        {
          guard: "usesUnknownId",
          target: "timing",
          actions: { type: "record", params: ({ context }) => bare(context, { fault: NEVER_READ }) },
        },
        { target: "playing" },
      ],
    },
    listing: {
      initial: "windows",
      on: {
        mishap: {
          target: "timing",
          actions: {
            type: "record",
            params: ({ context, event }) => bare(context, { fault: faultOf(event) }),
          },
        },
      },
      states: {
        windows: {
          invoke: { src: "effect", input: ({ context }) => ({ type: "desk", target: context.target }) },
          on: { listed: { target: "judges", actions: assign({ desk: ({ event }) => event.desk }) } },
        },
        judges: {
          invoke: { src: "effect", input: { type: "models" } },
          on: {
            introduced: {
              target: "#desk.timing",
              actions: {
                type: "record",
                params: ({ context, event }) => bare(context, { desk: context.desk, models: event.models }),
              },
            },
          },
        },
      },
    },
    playing: {
      invoke: {
        id: "playback",
        src: "playback",
        input: ({ context }) => {
          const { target, sight, tuning, operated } = context;
          const steps = stepsOf(context).flatMap((step) => withApproach(step, viewOf(sight, target)));
          // What an earlier operation brings about may still be on its way.
          const patienceMs = operated.length > 0 ? tuning.assertMs : 0;
          const { under } = current(context) ?? {};
          const job = {
            target,
            source: { steps },
            patienceMs,
            gated: false,
            cursor: "direct",
            under,
          } as const;
          return { ...shared(context), job, history: operated.flatMap(({ outcome }) => outcome.steps) };
        },
        onDone: { target: "timing", actions: { type: "record", params: ({ event }) => event.output } },
      },
      on: { cancel: { actions: ["noteCancel", forwardTo("playback")] } },
    },
    consulting: {
      invoke: {
        id: "consult",
        src: "consult",
        input: ({ context }) => {
          const work = current(context)?.work;
          if (!work || !("consult" in work)) throw new Error("An operation came to judge nothing.");
          return { ...shared(context), target: context.target, consultation: work.consult };
        },
        onDone: { target: "timing", actions: { type: "record", params: ({ event }) => event.output } },
      },
      on: { cancel: { actions: ["noteCancel", forwardTo("consult")] } },
    },
    timing: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: { timed: { target: "operated", actions: "stopClock" } },
    },
    operated: {
      always: [
        { guard: "isOver", target: "ended" },
        { guard: "pauses", target: "pausing" },
        { target: "choosing" },
      ],
    },
    pausing: {
      invoke: { src: "effect", input: ({ context }) => ({ type: "clock", afterMs: pauseOf(context) }) },
      on: { timed: { target: "choosing", actions: assign({ nowMs: ({ event }) => event.ms }) } },
    },
    ended: { type: "final" },
  },
  output: ({ context }) => {
    const { sight, known, operated, startedAt, isCancelled } = context;
    const outcomes = operated.map(({ outcome }) => outcome);
    const isCut = isCancelled && current(context) !== undefined && !hasStopped(context);
    const fault = context.fault ?? outcomes.at(-1)?.fault ?? (isCut ? CANCELLED_BEFORE_ACTING : undefined);
    const steps = outcomes.flatMap((outcome) => outcome.steps);
    return {
      sight,
      outcome: { ok: !fault && outcomes.every(({ ok }) => ok), fault, steps, known, operated, startedAt },
    };
  },
});

function current({ operations, operated }: Operating): Operation | undefined {
  return operations[operated.length];
}

function stepsOf(context: Operating) {
  const work = current(context)?.work;
  return work && "steps" in work ? work.steps : [];
}

function hasStopped({ operations, operated }: Operating): boolean {
  const [last, outcome] = [operations[operated.length - 1], operated.at(-1)?.outcome];
  if (!last || !outcome) return false;
  return !outcome.ok || (!last.optional && "consult" in last.work && saysNo(last.work.consult, outcome));
}

function pauseOf({ operations, operated }: Operating): number {
  const hasActed = operated.at(-1)?.outcome.steps.some(({ actions }) => actions > 0);
  return (hasActed && operations[operated.length - 1]?.pauseMs) || 0;
}

function shared({ call, sight, tuning, operated }: Operating) {
  return {
    call,
    sight,
    tuning,
    earlier: operated.reduce((sum, { outcome }) => sum + outcome.steps.length, 0),
  };
}

function bare({ sight }: Operating, facts: Partial<JobOutcome>): PlaybackOutput {
  return { sight, outcome: { ok: !facts.fault, steps: [], known: sight.views, ...facts } };
}
