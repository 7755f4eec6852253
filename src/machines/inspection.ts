import { assign, forwardTo, setup } from "xstate";
import type { EffectEvent } from "../model/effect.js";
import type { Fault, JobOutcome, Sight, Tuning } from "../model/job.js";
import { effect, faultOf } from "./effect.js";
import { CANCELLED_BEFORE_ACTING } from "./faults.js";
import { LOOK } from "./plain-steps.js";
import { playbackMachine, type PlaybackOutput } from "./playback.js";

export interface InspectionInput {
  call: number;
  target: string;
  picture: boolean;
  sight: Sight;
  tuning: Tuning;
}

/** A look, which waits for the screen to rest and puts it in the run's story, and then its hierarchy. */
export const inspectionMachine = setup({
  types: {
    input: {} as InspectionInput,
    context: {} as InspectionInput & { look?: JobOutcome; fault?: Fault },
    events: {} as EffectEvent | { type: "cancel" },
    output: {} as PlaybackOutput,
  },
  actors: { effect, playback: playbackMachine },
  guards: { hasLooked: ({ context }) => context.look?.ok === true },
}).createMachine({
  id: "inspection",
  context: ({ input }) => input,
  initial: "looking",
  states: {
    looking: {
      invoke: {
        id: "playback",
        src: "playback",
        input: ({ context: { call, target, sight, tuning } }) => ({
          ...{ call, sight, tuning },
          job: { target, source: { steps: [LOOK] }, patienceMs: 0, gated: false },
        }),
        onDone: { target: "looked", actions: assign({ look: ({ event }) => event.output.outcome }) },
      },
      on: { cancel: { actions: forwardTo("playback") } },
    },
    looked: { always: [{ guard: "hasLooked", target: "reading" }, { target: "ended" }] },
    reading: {
      invoke: {
        src: "effect",
        input: ({ context: { target, picture } }) => ({ type: "hierarchy", target, picture }),
      },
      on: {
        noted: "ended",
        mishap: { target: "ended", actions: assign({ fault: ({ event }) => faultOf(event) }) },
        cancel: { target: "ended", actions: assign({ fault: CANCELLED_BEFORE_ACTING }) },
      },
    },
    ended: { type: "final" },
  },
  // The caller is not told the screen's elements, so what it knows stays as it was.
  output: ({ context: { sight, look, fault = look?.fault } }) => ({
    sight,
    outcome: { ok: look?.ok === true && !fault, fault, steps: look?.steps ?? [], known: sight.views },
  }),
});
