import { sha256 } from "../../journal/files.js";
import type { LoadedSkill } from "../../model/effect.js";
import { Refusal } from "../../model/errors.js";
import type { Step, StepOf } from "../../model/step.js";
import { obstaclesIn, obstaclesOf } from "../guides.js";
import { scenesOf } from "../skills/scenes.js";
import type { Backstage, StageOrder } from "./order.js";
import { learnSecrets, sealed } from "./sealing.js";

/** A scenario as playback may see it. Refuses all that can be told from the text, before anything has started. */
export function loadScenario(order: StageOrder, gated: boolean, backstage: Backstage): LoadedSkill {
  const { path, text, scenario, targets, guide, judgeOf } = order;
  const { name, steps, origins, blocks, uses, secrets, warnings } = scenario;
  const { vault, places, model, specOf } = backstage;
  learnSecrets(order, vault);
  checkSteps(order, gated, backstage);
  for (const step of steps) if (step.type === "judge") judgeOf(step.profile).agent();
  const scenes = scenesOf(
    { path, steps, lines: origins.map(({ line }) => line) },
    { ...backstage, hasModel: model !== undefined },
  ).map(
    ({ index, command, ...scene }) =>
      [index, { ...scene, decider: command && vault.command(command) }] as const,
  );
  const phone = targets.ios === undefined ? undefined : specOf(targets.ios);
  const apps = [
    ...blocks.flatMap(({ surface, app = scenario.app }) => (surface === "web" ? [] : (app ?? []))),
    ...steps.flatMap((step) => (step.type === "launch" ? [step.name] : [])),
  ];
  const obstacles = [
    ...(guide === undefined ? [] : obstaclesIn(guide)),
    ...obstaclesOf(apps, path, places, phone?.type === "sim" ? phone.apps : undefined),
  ];
  return {
    ...{
      name,
      path,
      sha256: sha256(text),
      warnings,
      uses,
      steps: steps.map((step) => sealed(step, secrets, vault)),
    },
    ...(scenes.length > 0 && { model, scenes: Object.fromEntries(scenes) }),
    obstacles: obstacles.length > 0 ? obstacles : undefined,
    twin: targets.ios === undefined ? undefined : backstage.twinAmong(targets.ios, apps),
  };
}

function checkSteps({ path, scenario }: StageOrder, gated: boolean, { policy, specOf }: Backstage): void {
  let isSimulated = false;
  for (const [index, step] of scenario.steps.entries()) {
    try {
      if (step.type === "target") isSimulated = specOf(step.name).type === "sim";
      policy.checkSkillStep(step, scenario.steps[index + 1], gated && !isSimulated && !step.seek?.selector);
      if (isOpening(step) && !scenario.uses[index]) policy.checkScheme(step.url);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(`${path}:${scenario.origins[index]?.line}: ${error.message} No step was run.`);
    }
  }
}

function isOpening(step: Step): step is StepOf<"open_url"> & { url: string } {
  return step.type === "open_url" && step.seek?.selector === true && typeof step.url === "string";
}
