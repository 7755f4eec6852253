import { setup, type ActorLogic, type AnyMachineSnapshot } from "xstate";
import type { LoadedSkill } from "../model/effect.js";
import type { StepOutcome } from "../model/job.js";
import { NEEDS_MODEL } from "./faults.js";
import type { Memory } from "./remembered.js";
import type { StepInput, StepOutput } from "./step-context.js";

export interface AideInput extends StepInput {
  call: number;
  skill: LoadedSkill;
  /** The step's place in the skill. */
  index: number;
  memory: Memory;
  launched?: string;
}

export interface AideOutput extends StepOutput {
  memory: Memory;
}

/** A phone's pixels do not name the app, so there it is the one that was launched last. */
export function lastLaunched(played: StepOutcome[], earlier?: string): string | undefined {
  const last = played.findLast(
    ({ step, status }) =>
      status !== "failed" && status !== "skipped" && ["launch", "home"].includes(step.type),
  )?.step;
  return last ? (last.type === "launch" ? last.name : undefined) : earlier;
}

export type AideLogic = ActorLogic<AnyMachineSnapshot, { type: "cancel" }, AideInput>;

/**
 * Playback hands a step that takes judgement to an aide, which acts through playback in turn. So the run
 * provides the real one, and the playback that an aide uses has this, which declines.
 */
export const noAide: AideLogic = setup({
  types: {
    input: {} as AideInput,
    context: {} as AideInput,
    events: {} as { type: "cancel" },
    output: {} as AideOutput,
  },
}).createMachine({
  context: ({ input }) => input,
  initial: "ended",
  states: { ended: { type: "final" } },
  output: ({ context: { step, target, sight, memory } }) => ({
    sight,
    memory,
    outcome: { step, target, actions: 0, status: "failed", fault: NEEDS_MODEL },
  }),
});
