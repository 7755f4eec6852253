import type { Fact } from "../model/event.js";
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
