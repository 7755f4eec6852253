import type { Handle, Sealable } from "../model/action.js";
import type { Step } from "../model/step.js";
import { isCharacter } from "./keys.js";

/** Keeps text for the gateway, and gives back what stands for it in the journal. */
export interface Sealer {
  text(text: string, secret?: boolean): Handle;
  /** An address is sealed only if it holds a secret, which masking would turn into another address. */
  address(url: string): Sealable;
}

/** A plain character may be one key of a password, so it is sealed like typed text. */
export function sealKey(key: string, modifiers: readonly string[], sealer: Sealer): Sealable {
  const isShortcut = modifiers.includes("command") || modifiers.includes("control");
  return isCharacter(key) && !isShortcut ? sealer.text(key) : key;
}

/** Replaces what a step types with handles. */
export function sealStep<Kind extends Step>(step: Kind, sealer: Sealer): Kind {
  if (step.type === "measure") return { ...step, action: sealStep(step.action, sealer) };
  if (step.type === "type" && typeof step.text === "string") return { ...step, text: sealer.text(step.text) };
  if (step.type === "open_url" && typeof step.url === "string")
    return { ...step, url: sealer.address(step.url) };
  if (step.type !== "press_key" || typeof step.key !== "string") return step;
  return { ...step, key: sealKey(step.key, step.modifiers, sealer) };
}
