import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../model/errors.js";
import type { GameScene } from "../../model/scene.js";
import type { StepOf } from "../../model/step.js";
import { decodeText, quote } from "../../model/text.js";
import { parseSceneSkill } from "../../skills/scene-md.js";
import { liesUnder } from "../reach.js";
import type { SkillPlaces } from "./catalogue.js";
import { filesUnder, isFile, readBytes } from "./files.js";
import type { SkillFile } from "./read.js";

export interface SceneReading {
  places: SkillPlaces;
  env: Record<string, string | undefined>;
  hasModel: boolean;
}

/** A scene whose decider is still a command: its program, then its arguments. */
export interface OpenScene extends Omit<GameScene, "decider"> {
  index: number;
  command?: string[];
}

/** The scene of each `scene` step. Throws `InputError` for one that could not be played. */
export function scenesOf(
  { path, steps, lines }: Pick<SkillFile, "path" | "steps" | "lines">,
  reading: SceneReading,
): OpenScene[] {
  return steps.flatMap((step, index) => {
    if (step.type !== "scene") return [];
    const refuse = (why: string) => new InputError(`${path}:${lines[index]}: ${why}`);
    const file = locateScene(step.skill, dirname(path), reading.places);
    if (file === undefined)
      throw refuse(
        `there is no scene skill ${quote(step.skill)}. Put ${step.skill}.md beside this file, or in a skills folder.`,
      );
    const { needsDecider, ...scene } = parseSceneSkill(decodeText(readBytes(file)), file);
    const budget = { ...scene.budget };
    for (const key of ["frames", "tokens", "seconds"] as const) {
      const asked = step.budget[key] ?? budget[key];
      if (asked > budget[key])
        throw refuse(
          `max_${key} is ${asked}, and ${file} allows ${budget[key]}. A step may only narrow a scene's budget.`,
        );
      budget[key] = asked;
    }
    if (needsDecider) return [{ ...scene, index, budget, command: deciderOf(step, path, reading, refuse) }];
    if (step.decider !== undefined)
      throw refuse(`${file} takes no decider. Add "decider: required" to its header.`);
    if (!reading.hasModel)
      throw refuse(
        'only a model could follow a scene step, and none is set up. Name one with the setting "agent", or give the scene a decider.',
      );
    return [{ ...scene, index, budget }];
  });
}

function locateScene(name: string, folder: string, { roots, reach }: SkillPlaces): string | undefined {
  const file = `${name.replace(/\.md$/i, "")}.md`;
  const folders = roots.map(({ path }) => path);
  const near = [".", "skills", "../skills"].map((place) => resolve(folder, place, file));
  return (
    near.find((path) => isFile(path) && (!reach || liesUnder(path, [...reach, ...folders]))) ??
    folders.flatMap((root) =>
      filesUnder(root)
        .filter((path) => basename(path) === file)
        .map((path) => join(root, path)),
    )[0]
  );
}

function deciderOf(
  { decider }: StepOf<"scene">,
  skill: string,
  { places, env }: SceneReading,
  refuse: (why: string) => InputError,
): string[] {
  const written = decider ?? (env.REPRISE_SCENE_DECIDER?.trim() || env.MIRROIR_SCENE_DECIDER);
  const [program, ...args] = written?.match(/\S+/g) ?? [];
  if (program === undefined)
    throw refuse(
      "this scene needs a decider. Give its command as the step's decider, or in REPRISE_SCENE_DECIDER.",
    );
  const own = places.roots.filter(({ scope }) => scope === "global").map(({ path }) => path);
  if (decider !== undefined && !liesUnder(skill, places.isTrusted?.() ? [...own, places.cwd] : own))
    throw refuse(
      "its decider starts a command, which only your own skills and those of a trusted project may. If this file is yours, run `reprise trust` in its project.",
    );
  return [/[\\/]/.test(program) ? resolve(dirname(skill), program) : program, ...args];
}
