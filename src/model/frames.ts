import type { EventOf, Unstamped } from "./event.js";

/** The screen that a step leaves, if it is worth a frame. */
export function screenToPicture(fact: Unstamped<EventOf<"step">>): string | undefined {
  const { step, status, element, actions, before, after } = fact;
  // A scenario's next step would wait for this frame, and the one after the form shows all that it would.
  const isField = element?.role === "field" || element?.role === "password";
  if (step.seek?.selector && status === "passed" && isField) return undefined;
  return actions > 0 ? after : before;
}
