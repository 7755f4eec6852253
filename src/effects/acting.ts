import { pointsOf, type Action, type PlainAction } from "../model/action.js";
import type { EffectOf, EffectValue } from "../model/effect.js";
import { PART_OF_SECRET } from "../model/secret.js";
import { isSecretField } from "../screen/fields.js";
import { elementAt } from "../screen/find.js";
import type { Device } from "./device.js";
import type { Policy } from "./policy.js";
import type { Bounds } from "./targets/target.js";
import type { Vault } from "./vault.js";

const MS_PER_CHARACTER = 80;
/** On a screen of pixels each line is read back, and may be pasted. */
const MS_PER_LINE = 5000;

/** How long an action is meant to take. */
export function actionMs(action: Action, vault: Vault): number {
  if (action.kind === "click") return action.count * ((action.holdMs ?? 0) + MS_PER_CHARACTER * 2);
  if (action.kind === "key") return ((action.times ?? 1) - 1) * MS_PER_CHARACTER;
  if (action.kind === "wheel") return (Math.abs(action.dx) + Math.abs(action.dy)) * MS_PER_CHARACTER;
  if (action.kind !== "type") return ("durationMs" in action && action.durationMs) || 0;
  const text = vault.open(action.text);
  return text.length * MS_PER_CHARACTER + text.split(/[\n\t]/).length * MS_PER_LINE;
}

/** Opens an action's handle, checks it and performs it. The value holds what may be known of the text behind the handle. */
export async function act(
  effect: EffectOf<"act">,
  device: Device,
  { policy, vault }: { policy: Policy; vault: Vault },
  signal: AbortSignal,
): Promise<EffectValue> {
  const { element, cursor } = effect;
  const { action, sealed } = opening(effect.action, vault);
  const isSecret = element !== undefined && isSecretField(element);
  // Known before the first key, so that an error or a time-out cannot let it out.
  if (action.kind === "type" && isSecret) vault.addSecret(action.text);
  policy.checkAction(effect, action, device);
  device.natives.policy?.checkAction(effect, action, device);
  // A model may have given "Delete" another name, so what was read at that point is checked too.
  const at = action.kind === "type" ? undefined : pointsOf(action).at(-1);
  if (device.described && device.screen && at)
    policy.checkAction({ ...effect, element: elementAt(device.screen, at) }, action, device);
  if (/^(launch|reset|open|home)$/.test(action.kind)) device.described = undefined;
  const field = element && (isSecret ? "secret" : "plain");
  const {
    secure,
    byHand,
    echo,
    at: liftedAt,
  } = await device.alone(signal, async () => {
    await device.target.confine?.(boundsOf(effect));
    return device.act(action, signal, cursor, field);
  });
  if (action.kind === "touch" && action.phase === "end") return { type: "act", liftedAt: device.finger.at };
  if (sealed === undefined) return { type: "act", byHand, echo, liftedAt };
  if (action.kind === "key") return { type: "act", typed: secure || isSecret ? PART_OF_SECRET : sealed };
  if (secure) vault.addSecret(sealed);
  // Text that never showed may have gone anywhere, a password's field included.
  const typed = echo === "missing" && !secure ? PART_OF_SECRET : vault.disclose(sealed, element?.text);
  return { type: "act", typed, byHand, echo };
}

function boundsOf({ scope, element }: EffectOf<"act">): Bounds | undefined {
  if (scope?.origin === undefined) return undefined;
  const isButton = element !== undefined && element.href === undefined && element.role !== "tab";
  return { origin: scope.origin, posts: scope.signsIn ? "all" : isButton ? "queries" : "fetches" };
}

function opening(action: Action, vault: Vault): { action: PlainAction; sealed?: string } {
  if (action.kind === "scroll" && action.query)
    return { action: { ...action, query: vault.openQuery(action.query) } };
  if (action.kind === "drag" && action.onto)
    return { action: { ...action, onto: vault.openQuery(action.onto) } };
  if (action.kind !== "type" && action.kind !== "key" && action.kind !== "open") return { action };
  const text = action.kind === "type" ? action.text : action.kind === "key" ? action.key : action.url;
  const plain = vault.open(text);
  const sealed = typeof text === "string" ? undefined : plain;
  if (action.kind === "key") return { action: { ...action, key: plain }, sealed };
  if (action.kind === "open") return { action: { ...action, url: plain }, sealed };
  return { action: { ...action, text: plain, into: action.into && vault.openQuery(action.into) }, sealed };
}

/** Text that went to no known field, or past a Tab, may have met a password's, so it counts as secret. */
export function disclosedBy({ action, element }: EffectOf<"act">, vault: Vault): string | undefined {
  if (action.kind !== "type" || !vault.knows(action.text)) return undefined;
  const text = vault.open(action.text);
  if (!element || isSecretField(element) || /[\t\n]./s.test(text)) vault.addSecret(text);
  return vault.disclose(text, element?.text);
}
