import { isInLoop } from "../../model/blocks.js";
import type { LoadedSkill } from "../../model/effect.js";
import { InputError } from "../../model/errors.js";
import type { EventOf } from "../../model/event.js";
import { holdsSecret } from "../../model/secret.js";
import type { Step } from "../../model/step.js";
import { fill, lookupIn, unsetVariables } from "../../skills/variables.js";
import { Recollection } from "../recollection.js";
import { restoreAid } from "./aid.js";
import { learnSecrets, type SkillLoading } from "./load.js";
import { readSkill, withRunValues } from "./read.js";

/** How far a skill had come, as its journal says. */
export interface SkillProgress {
  skill: LoadedSkill;
  facts: EventOf<"step">[];
}

/** What a step types, presses or opens. */
function textOf(step: Step | undefined) {
  if (step?.type === "measure") return textOf(step.action);
  return step?.type === "type"
    ? step.text
    : step?.type === "press_key"
      ? step.key
      : step?.type === "open_url"
        ? step.url
        : undefined;
}

/** Puts the text behind each handle back, from the skill's file and its variables. No journal holds it. */
export async function restoreSkill(
  { skill, facts }: SkillProgress,
  vars: Record<string, string>,
  loading: SkillLoading,
): Promise<Recollection | undefined> {
  const { env, vault } = loading;
  const lookup = lookupIn(vars, env);
  const file = withRunValues(readSkill(skill.path, true), lookup);
  if (file.sha256 !== skill.sha256 || file.steps.length !== skill.steps.length)
    throw new InputError(
      `${skill.path} has changed since the run began. Restore it, or go on with \`reprise test --from-step\`.`,
    );
  const reached = facts.at(-1)?.index ?? -1;
  const unset = new Set<string>();
  learnSecrets(file.steps, lookup, vault);
  for (const [index, step] of skill.steps.entries()) {
    const [sealed, written] = [textOf(step), textOf(file.steps[index])];
    if (typeof sealed !== "object" || typeof written !== "string") continue;
    // A secret that has been typed is needed too, or the screens that show it could not be masked.
    const wasSecret = facts.some((fact) => fact.index === index && holdsSecret(fact.typed ?? ""));
    if (index <= reached && !wasSecret && !isInLoop(skill.steps, index)) continue;
    unsetVariables([{ type: "type", text: written }], lookup).forEach((name) => unset.add(name));
    vault.restore(
      sealed,
      fill(written, lookup),
      wasSecret && step.type === "type" && !holdsSecret(vault.mask(fill(written, lookup))),
    );
  }
  restoreAid(file, skill, lookup, loading).forEach((name) => unset.add(name));
  if (unset.size > 0) {
    throw new InputError(
      `To go on, the skill needs ${[...unset].join(", ")} again, since no journal keeps what is yet to be typed. Give each with --var NAME=value.`,
    );
  }
  return skill.recall && file.compiled ? Recollection.of(file.compiled, true) : undefined;
}
