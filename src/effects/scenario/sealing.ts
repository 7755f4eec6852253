import { soundsSecret } from "../../model/secret.js";
import { isChore, mapTexts, type Chore, type Step } from "../../model/step.js";
import { plural } from "../../model/text.js";
import { sealStep } from "../../skills/seal.js";
import { learnTypedSecret } from "../skills/load.js";
import type { Vault } from "../vault.js";
import type { StageOrder } from "./order.js";

/** A shorter value, such as `test`, is a word that screens and logs have anyway. */
const SHORTEST_SECRET = 6;
const PASSWORD_IN_ADDRESS = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
const CAPTURED = /\{\w+\}/;
/** Nobody chose it for this scenario, so it must look the part: long, and neither a path nor an address. */
const INHERITED_SECRET = /^(?![/~]|[a-z]:\\|\w+:\/\/).{12,}$/i;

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
  "pageErrors",
]);

const isSensitive = (name: string) => soundsSecret(name) || /^(proxy-)?authorization$|^cookie$/i.test(name);

/** Tells the vault of the secrets that a scenario names or spells out, and of those that its processes inherit. */
export function learnSecrets({ scenario, boot, env }: StageOrder, vault: Vault): void {
  const { steps, secrets } = scenario;
  secrets.forEach((secret) => vault.addSecret(secret));
  const learnPasswordsIn = (text: string) => {
    for (const [, password = ""] of text.matchAll(PASSWORD_IN_ADDRESS))
      if (password.length >= SHORTEST_SECRET && !CAPTURED.test(password)) vault.addSecret(password);
    return text;
  };
  for (const step of steps.filter(isChore)) {
    if (step.type === "http") vault.address(step.url);
    mapTexts(step, choreTexts, learnPasswordsIn);
    const named = step.type === "http" ? step.headers : step.type === "spawn" ? step.env : undefined;
    for (const [name, value] of Object.entries(named ?? {})) {
      const secret = learnPasswordsIn(value).replace(/^(Bearer|Basic) /i, "");
      if (isSensitive(name) && secret.length >= SHORTEST_SECRET && !CAPTURED.test(secret))
        vault.addSecret(secret);
    }
  }
  if (!steps.some(({ type }) => type === "spawn")) return;
  learnPasswordsIn(boot?.command ?? "");
  for (const [name, value = ""] of Object.entries({ ...env, ...boot?.env })) {
    learnPasswordsIn(value);
    if (soundsSecret(name) && INHERITED_SECRET.test(value)) vault.addSecret(value);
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
