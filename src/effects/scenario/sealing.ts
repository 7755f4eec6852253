import { soundsSecret } from "../../model/secret.js";
import { isChore, mapTexts, type Chore, type Step } from "../../model/step.js";
import { plural } from "../../model/text.js";
import { sealStep } from "../../skills/seal.js";
import { learnTypedSecret } from "../skills/load.js";
import type { Vault } from "../vault.js";

/** A shorter value, such as `test`, is a word that screens and logs have anyway. */
const SHORTEST_SECRET = 6;

/** The free text of runner steps. */
export const choreTexts = new Set([
  "command",
  "cleanup",
  "cwd",
  "url",
  "body",
  "expectBody",
  "pattern",
  "text",
  "file",
  "files",
  "to",
  "selector",
  "signal",
  "reason",
  "baselineFile",
]);

const isSensitive = (name: string) => soundsSecret(name) || /^(proxy-)?authorization$|^cookie$/i.test(name);

/** Tells the vault of the secrets that a runner step spells out. */
export function learnWritten(step: Step, vault: Vault): void {
  if (step.type === "http") vault.address(step.url);
  const named = step.type === "http" ? step.headers : step.type === "spawn" ? step.env : undefined;
  for (const [name, value] of Object.entries(named ?? {})) {
    const secret = value.replace(/^(Bearer|Basic) /i, "");
    if (isSensitive(name) && secret.length >= SHORTEST_SECRET && !/\{\w+\}/.test(secret))
      vault.addSecret(secret);
  }
}

/** A step as the machines and the journal may see it. */
export function sealed(step: Step, secrets: string[], vault: Vault): Step {
  if (isChore(step)) return sealedChore(step, vault);
  learnTypedSecret(step, secrets, vault);
  const closed = sealStep(step.type === "scene" ? { ...step, decider: undefined } : step, vault);
  return step.seek?.selector ? vault.maskSelectors(closed) : vault.maskTexts(closed);
}

/** No machine needs a body, a header or a variable, and any of them may hold a secret that no name gives away. */
function sealedChore(step: Chore, vault: Vault): Chore {
  const masked = mapTexts(step, choreTexts, (text) => vault.mask(text));
  const withheld = (text: string) => `‹${plural(text.length, "character")}›`;
  const namesOf = (map?: Record<string, string>) =>
    map && Object.fromEntries(Object.keys(map).map((name) => [name, "…"]));
  if (masked.type === "spawn") return { ...masked, env: namesOf(masked.env) };
  if (masked.type !== "http") return masked;
  return { ...masked, headers: namesOf(masked.headers), body: masked.body && withheld(masked.body) };
}
