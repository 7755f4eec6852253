import type { Fault, JobOutcome } from "../model/job.js";

export const CANCELLED: Fault = { code: "cancelled", message: "Cancelled." };
export const CANCELLED_BEFORE_ACTING: Fault = { code: "cancelled", message: "Cancelled before any action." };
export const NEEDS_MODEL: Fault = { code: "needs_model", message: "Only a model could follow this step." };

export function isCancelled(fault: Fault | undefined): boolean {
  return fault?.code === "cancelled";
}

/** The job's own fault, else that of the step that failed. */
export function faultIn({ fault, steps }: JobOutcome): Fault | undefined {
  return fault ?? steps.find(({ status }) => status === "failed")?.fault;
}
