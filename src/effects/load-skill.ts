import type { EffectOf, LoadedSkill } from "../model/effect.js";
import { Refusal } from "../model/errors.js";
import { soundsSecret } from "../model/secret.js";
import { sealStep } from "../skills/seal.js";
import { variablesOf } from "../skills/variables.js";
import type { Policy } from "./policy.js";
import { checkPlayable, filledSteps, locateSkill, readSkill, type SkillPlaces } from "./skill-files.js";
import type { Vault } from "./vault.js";

export interface SkillLoading {
  places: SkillPlaces;
  env: Record<string, string | undefined>;
  vault: Vault;
  policy: Policy;
  /** Whether nothing real can be sent, paid or deleted on a target. */
  isSimulated(target: string): boolean;
}

/** A skill as the machines may see it: filled in, allowed, with its typed text sealed and its secrets masked. */
export function loadSkill(effect: EffectOf<"skill">, loading: SkillLoading): LoadedSkill {
  const { places, env, vault, policy } = loading;
  const file = readSkill(locateSkill(effect.name, places), effect.compiled);
  checkPlayable(file);
  const given = new Map(Object.entries(effect.vars).map(([name, handle]) => [name, vault.open(handle)]));
  const lookup = (name: string) => given.get(name) ?? (Object.hasOwn(env, name) ? env[name] : undefined);
  const secrets = variablesOf(file.steps)
    .filter(({ name }) => soundsSecret(name))
    .flatMap(({ name, fallback }) => (lookup(name) ?? fallback) || []);
  secrets.forEach((secret) => vault.addSecret(secret));

  const filled = filledSteps(file, lookup);
  let { target } = effect;
  const steps = filled.map((step, index) => {
    try {
      if (step.type === "target") target = step.name;
      policy.checkSkillStep(step, filled[index + 1], effect.gated && !loading.isSimulated(target));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(`${file.path}:${file.lines[index]}: ${error.message} No step was run.`);
    }
    // A short secret inside a longer text would not be recognised, so the whole text becomes one.
    if (step.type === "type" && typeof step.text === "string") {
      const masked = vault.mask(step.text);
      if (secrets.some((secret) => masked.includes(secret))) vault.addSecret(step.text);
    }
    return vault.maskTexts(sealStep(step, vault));
  });
  return { name: file.name, path: file.path, steps, warnings: file.warnings };
}
