import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { debug } from "../../journal/debug.js";
import { InputError, messageOf } from "../../model/errors.js";
import { DEEPEST_FOLDER, LARGEST_FILE_MB } from "../../model/limits.js";

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The files under a folder, as paths from it with forward slashes. Links are followed, as a clone is often linked in. */
export function filesUnder(root: string, above: string[] = []): string[] {
  let real: string, names: string[];
  try {
    real = realpathSync(root);
    if (above.includes(real)) return [];
    names = readdirSync(root).filter((name) => !name.startsWith(".") && name !== "node_modules");
  } catch {
    return [];
  }
  return names.sort().flatMap((name) => {
    if (isFile(join(root, name))) return [name];
    return above.length < DEEPEST_FOLDER
      ? filesUnder(join(root, name), [...above, real]).map((path) => `${name}/${path}`)
      : [];
  });
}

/** Throws as Node does, and for what could not be read to its end. */
export function readBounded(path: string): Buffer {
  const stats = statSync(path);
  // A pipe or a device would never end.
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > LARGEST_FILE_MB * 2 ** 20) throw new Error(`it is larger than ${LARGEST_FILE_MB} MB`);
  debug(() => `read ${path}`);
  return readFileSync(path);
}

export function readBytes(path: string): Buffer {
  try {
    return readBounded(path);
  } catch (error) {
    throw new InputError(`${path} cannot be read (${messageOf(error)}).`);
  }
}
