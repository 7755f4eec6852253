import type { EventOf, Fact, Unstamped } from "../model/event.js";
import type { StepOutcome } from "../model/job.js";

/** What the journal keeps of a step that has ended. */
export function stepFact(call: number, index: number, outcome: StepOutcome): Fact {
  const {
    step,
    target,
    status,
    fault,
    actions,
    before,
    after,
    element,
    typed,
    measuredMs,
    holds,
    via,
    note,
  } = outcome;
  const repainted = (actions > 0 && outcome.ocr?.repainted) || undefined;
  return {
    ...{
      type: "step",
      call,
      index,
      step,
      target,
      status,
      fault,
      actions,
      before: before?.id,
      after: after?.id,
    },
    ...{
      element,
      typed,
      repainted,
      measuredMs,
      holds,
      via,
      note,
      frame: outcome.picture?.frame,
      scene: outcome.scene,
      judged: outcome.judged,
    },
  };
}

/** The screen that a step leaves, if it is worth a frame. */
export function screenToPicture(fact: Unstamped<EventOf<"step">>): string | undefined {
  const { step, status, element, actions, before, after } = fact;
  // A scenario's next step would wait for this frame, and the one after the form shows all that it would.
  const isField = element?.role === "field" || element?.role === "password";
  if (step.seek?.selector && status === "passed" && isField) return undefined;
  return actions > 0 ? after : before;
}
