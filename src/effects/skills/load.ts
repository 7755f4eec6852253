import type { EffectOf, LoadedSkill } from "../../model/effect.js";
import { messageOf, Refusal } from "../../model/errors.js";
import type { Size } from "../../model/screen.js";
import { soundsSecret } from "../../model/secret.js";
import type { Step } from "../../model/step.js";
import { compiledPathOf } from "../../skills/compiled.js";
import { isYaml } from "../../skills/formats.js";
import { readObstacles } from "../../skills/obstacles.js";
import { sealStep } from "../../skills/seal.js";
import { lookupIn, variablesOf, type Lookup } from "../../skills/variables.js";
import { THE_PHONE } from "../../skills/verbs.js";
import { credentialsOf } from "../credentials.js";
import { findGuide, obstaclesOf, simulatedApps, unlessRefused } from "../guides.js";
import type { Policy } from "../policy.js";
import { Recollection } from "../recollection.js";
import type { TargetSpec } from "../targets/target.js";
import type { Vault } from "../vault.js";
import { aidFor } from "./aid.js";
import { locateSkill, type SkillPlaces } from "./catalogue.js";
import { guardsOf } from "./guards.js";
import { checkPlayable, filledSteps, readSkill, startOf, withRunValues, type SkillFile } from "./read.js";

export interface SkillLoading {
  places: SkillPlaces;
  env: Record<string, string | undefined>;
  vault: Vault;
  policy: Policy;
  specOf: (target: string) => TargetSpec;
  phoneName: () => string;
  /** The size is 0 where it is not known. `ocr` is absent where each window decides that. */
  windowOf: (target: string) => Promise<{ size: Size; ocr?: boolean }>;
  twinAmong: (target: string, apps: string[]) => string | undefined;
  /** The agent that would follow prose. Absent where no model is set up. */
  model?: string;
}

/** Tells the vault of the values of variables that are named like secrets, and returns them. */
export function learnSecrets(steps: Step[], lookup: Lookup, vault: Vault): string[] {
  const secrets = variablesOf(steps)
    .filter(({ name }) => soundsSecret(name))
    .flatMap(({ name, fallback }) => (lookup(name) ?? fallback) || []);
  secrets.forEach((secret) => vault.addSecret(secret));
  return secrets;
}

/** A short secret inside a longer text would not be recognised, so the whole text that holds one becomes one. */
export function learnTypedSecret(step: Step, secrets: string[], vault: Vault): void {
  if (step.type !== "type" || typeof step.text !== "string") return;
  const masked = vault.mask(step.text);
  if (secrets.some((secret) => masked.includes(secret))) vault.addSecret(step.text);
}

/** A skill as the machines may see it: filled in, allowed, guarded, with its typed text sealed and its secrets masked. */
export async function loadSkill(
  effect: EffectOf<"skill">,
  loading: SkillLoading,
): Promise<{ skill: LoadedSkill; recollection?: Recollection }> {
  const { places, env, vault } = loading;
  const given = Object.entries(effect.vars).map(([name, handle]) => [name, vault.open(handle)] as const);
  const written = readSkill(locateSkill(effect.name, places), effect.compiled);
  const simulated = simulatedApps(loading.specOf(effect.target));
  const values = Object.fromEntries(given);
  const credentials = credentialsFor(written, places, simulated, { ...env, ...values });
  const lookup = lookupIn(values, { ...credentials, ...env });
  const file = withRunValues(written, (name) =>
    Object.hasOwn(credentials, name) ? undefined : lookup(name),
  );
  const model = effect.unaided ? undefined : loading.model;
  checkPlayable(file, model !== undefined);
  const secrets = [
    ...Object.keys(credentials).flatMap((name) => lookup(name) ?? []),
    ...learnSecrets(file.steps, lookup, vault),
  ];
  secrets.forEach((secret) => vault.addSecret(secret));
  const start = startOf(file, effect.fromStep);
  const filled = checkedSteps(file, filledSteps(file, lookup), start ?? 0, effect, loading);
  const { steps: allowed, ...aid } = aidFor(file, filled, lookup, { ...loading, model }, effect.vars);

  const { warning, recollection } = await recordingOf(file, effect.target, loading);
  const guards = file.compiled && !warning ? guardsOf(file.steps, file.compiled, lookup) : [];
  const steps = allowed.map((step, index) => {
    learnTypedSecret(step, secrets, vault);
    return vault.maskTexts({ ...sealStep(step, vault), guard: guards[index] });
  });
  const apps = [
    ...(file.app?.split(",") ?? []),
    ...allowed.flatMap((step) => (step.type === "launch" ? [step.name] : [])),
  ];
  const obstacles = [
    ...readObstacles(isYaml(file.path) ? (file.appendix ?? "") : file.text, file.path),
    ...(file.compiled?.expansions ?? []).flatMap((expansion) => expansion.obstacles ?? []),
    ...obstaclesOf(apps, file.path, places, simulated),
  ];
  const { name, path, sha256 } = file;
  const warnings = [...file.warnings, ...(warning ? [warning] : [])];
  const recall = recollection && true;
  return {
    skill: {
      name,
      path,
      sha256,
      steps,
      warnings,
      start,
      recall,
      obstacles: obstacles.length > 0 ? obstacles : undefined,
      twin: loading.twinAmong(effect.target, apps),
      typedVariables: effect.unaided && typedVariablesOf(file.steps),
      ...aid,
    },
    recollection,
  };
}

/** The variable of each step that types one and nothing else, by the step's index. */
function typedVariablesOf(steps: Step[]): Record<string, string> {
  return Object.fromEntries(
    steps.flatMap((step, index) => {
      const name =
        step.type === "type" && typeof step.text === "string" && /^\$\{(\w+)\}$/.exec(step.text)?.[1];
      return name ? [[index, name] as const] : [];
    }),
  );
}

/** The values of those of a skill's variables that are credentials in its app's APP.md. */
export function credentialsFor(
  { app, steps }: Pick<SkillFile, "app" | "steps">,
  places: SkillPlaces,
  simulated: string | undefined,
  env: SkillLoading["env"],
): Record<string, string> {
  const used = new Set(variablesOf(steps).map(({ name }) => name));
  if (app === undefined || used.size === 0) return {};
  const { credentials } = credentialsOf(
    unlessRefused(() => findGuide(app, places, { simulated })),
    env,
  );
  return Object.fromEntries(
    credentials.flatMap(({ variable, value }) => (used.has(variable) ? [[variable, value]] : [])),
  );
}

/** Checks all that can be told from the text, so that a skill does not stop half-way. */
function checkedSteps(
  file: SkillFile,
  steps: Step[],
  start: number,
  effect: EffectOf<"skill">,
  loading: SkillLoading,
): Step[] {
  let { target } = effect;
  return steps.map((written, index) => {
    try {
      const step =
        written.type === "target" && written.name === THE_PHONE
          ? { ...written, name: loading.phoneName() }
          : written;
      if (index < start) return step;
      if (step.type === "target") target = step.name;
      loading.policy.checkSkillStep(
        withRole(step, file, index),
        steps[index + 1],
        loading.specOf(target).type !== "sim" && effect.gated,
      );
      return step;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(`${file.path}:${file.lines[index]}: ${error.message} No step was run.`);
    }
  });
}

/** What of the compiled file holds on this target: its looks, or why none of it does. */
async function recordingOf(
  { compiled, path }: SkillFile,
  target: string,
  { windowOf }: SkillLoading,
): Promise<{ warning?: string; recollection?: Recollection }> {
  if (!compiled) return {};
  const unusable = (why: string) => ({
    warning: `${compiledPathOf(path)} is not used, because ${why}. The skill is played by its labels alone; \`reprise compile\` renews the file.`,
  });
  const { size, ocr } = await windowOf(target);
  const { windowWidth, windowHeight, ocr: wasRead = false } = compiled.device;
  if (size.w > 0 && (size.w !== windowWidth || size.h !== windowHeight))
    return unusable(
      `it was made in a window of ${windowWidth}x${windowHeight}, and this is ${size.w}x${size.h}`,
    );
  if (ocr !== undefined && ocr !== wasRead)
    return unusable(
      `its screens were read ${wasRead ? "by OCR, and these are not" : "from a tree, and these are read by OCR"}`,
    );
  try {
    return { recollection: await Recollection.of(compiled, ocr === undefined) };
  } catch (error) {
    return unusable(`one of its pictures is damaged (${messageOf(error).split("\n")[0]})`);
  }
}

/** A checkbox that says "Delete" deletes nothing, and the recording knows which it is. */
function withRole(step: Step, { compiled }: SkillFile, index: number): Step {
  const role = compiled?.device.ocr ? undefined : compiled?.steps[index]?.element?.role;
  return role ? { ...step, guard: { role } } : step;
}
