import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { debug } from "../../journal/debug.js";
import { InputError, messageOf } from "../../model/errors.js";

const LARGEST_FILE_MB = 64;
const DEEPEST_FOLDER = 12;

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The files under a folder, as paths from it with forward slashes. Links are followed, as a clone is often linked in. */
export function filesUnder(root: string, depth = 0): string[] {
  let names: string[];
  try {
    names = readdirSync(root).filter((name) => !name.startsWith(".") && name !== "node_modules");
  } catch {
    return [];
  }
  return names.sort().flatMap((name) => {
    if (isFile(join(root, name))) return [name];
    return depth < DEEPEST_FOLDER
      ? filesUnder(join(root, name), depth + 1).map((path) => `${name}/${path}`)
      : [];
  });
}

export function readBytes(path: string): Buffer {
  try {
    if (statSync(path).size > LARGEST_FILE_MB * 2 ** 20)
      throw new Error(`it is larger than ${LARGEST_FILE_MB} MB`);
    debug(() => `read ${path}`);
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`${path} cannot be read (${messageOf(error)}).`);
  }
}
