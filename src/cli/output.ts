import { writeWhole } from "../journal/files.js";
import { InputError, messageOf } from "../model/errors.js";

/** Writes a file that a flag has named. */
export function writeOutput(path: string, content: string): void {
  try {
    writeWhole(path, content, 0o666);
  } catch (error) {
    throw new InputError(`${path} cannot be written (${messageOf(error)}). Choose another path.`);
  }
}
