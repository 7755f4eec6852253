import { writeWhole } from "../../journal/files.js";
import { messageOf, Refusal } from "../../model/errors.js";
import { decodeText } from "../../model/text.js";
import { isFile, readBytes } from "../skills/files.js";

/** Writes a file that belongs to the project, and returns its path. */
export function keepFile(path: string, data: string | Uint8Array): string {
  try {
    writeWhole(path, data, 0o666);
    return path;
  } catch (error) {
    throw new Refusal(
      `${path} cannot be written (${messageOf(error)}). Make its folder writable, or choose another path.`,
    );
  }
}

export function keptText(path: string): string | undefined {
  return isFile(path) ? decodeText(readBytes(path)) : undefined;
}
