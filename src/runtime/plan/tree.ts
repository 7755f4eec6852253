import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isFile } from "../../effects/skills/files.js";
import { writeWhole } from "../../journal/files.js";
import { InputError, messageOf } from "../../model/errors.js";
import { userHomeOf, type Environment } from "../config/places.js";

export const TREE = ".mirroir";
export const PLAN_FILE = "mirroir.yaml";
export const SAMPLE_FILE = "SAMPLE.md";

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function namesIn(folder: string): string[] {
  return isFolder(folder) ? readdirSync(folder).sort() : [];
}

/** The folder itself, then each above it. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** Where packs are installed. */
export function userTreeOf(env: Environment): string {
  return join(userHomeOf(env), TREE);
}

export function writeTreeFile(path: string, text: string): void {
  try {
    writeWhole(path, text, 0o666);
  } catch (error) {
    throw new InputError(`${path} cannot be written (${messageOf(error)}). Make its folder writable.`);
  }
}

/** The path of the nearest plan. `home` is the user's, whose .mirroir is not expected to hold one. */
export function discoverPlan(cwd: string, home: string): string {
  const trees = foldersUpFrom(resolve(cwd)).map((folder) => join(folder, TREE));
  const plan = trees.map((tree) => join(tree, PLAN_FILE)).find(isFile);
  if (plan !== undefined) return plan;
  const bare = trees.find((tree) => tree !== join(home, TREE) && isFolder(tree));
  throw new InputError(
    `There is no ${TREE}/${PLAN_FILE} in ${cwd} or above it. ${bare === undefined ? "Make one" : `Add ${PLAN_FILE} to ${bare}`}, or say what to run with --config, --sample or --run-scenario.`,
  );
}

/** The nearest folder above a scenario that has a SAMPLE.md. */
export function sampleAbove(scenarioFile: string): string | undefined {
  return foldersUpFrom(dirname(resolve(scenarioFile))).find((folder) => isFile(join(folder, SAMPLE_FILE)));
}
