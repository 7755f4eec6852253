import { lstatSync, rmSync, writeFileSync } from "node:fs";
import { writeWhole } from "../../journal/files.js";
import { codeOf, InputError, messageOf, Refusal } from "../../model/errors.js";
import { decodeText } from "../../model/text.js";
import { isFile, readBytes } from "../skills/files.js";

/** Writes a file that belongs to the project, and returns its path. */
export function keepFile(path: string, data: string | Uint8Array): string {
  try {
    // A link, a pipe or a device such as /dev/null is written to, and must not be replaced.
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, data);
    else writeWhole(path, data, 0o666);
    return path;
  } catch (error) {
    throw new Refusal(
      `${path} cannot be written (${messageOf(error)}). Make its folder writable, or choose another path.`,
    );
  }
}

/** Removes what an earlier run has left. Throws `InputError`. */
export function discard(path: string, what: "file" | "folder"): void {
  try {
    if (what === "folder" || lstatSync(path).isFile()) rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return;
    throw new InputError(`${path} cannot be removed (${messageOf(error)}). Make its folder writable.`);
  }
}

export function keptText(path: string): string | undefined {
  return isFile(path) ? decodeText(readBytes(path)) : undefined;
}
