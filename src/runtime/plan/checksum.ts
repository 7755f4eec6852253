import { createHash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "../../effects/skills/files.js";
import { InputError, messageOf } from "../../model/errors.js";
import { isFolder } from "./tree.js";

/** Name by name in the order of their bytes, so that a/b comes before a.md. */
function pathsUnder(folder: string, above: string[] = []): string[] {
  const real = realpathSync(folder);
  if (above.includes(real)) return [];
  return readdirSync(folder)
    .sort((one, other) => Buffer.compare(Buffer.from(one), Buffer.from(other)))
    .flatMap((name) => {
      const path = join(folder, name);
      if (isFolder(path)) return pathsUnder(path, [...above, real]).map((inner) => `${name}/${inner}`);
      return isFile(path) ? [name] : [];
    });
}

export function checksumOf(folder: string): string {
  const hash = createHash("sha256");
  try {
    for (const path of pathsUnder(folder)) hash.update(`${path}\0`).update(readFileSync(join(folder, path)));
  } catch (error) {
    throw new InputError(`${folder} cannot be read (${messageOf(error)}). Make all of its files readable.`);
  }
  return `sha256:${hash.digest("hex")}`;
}
