import { InputError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { partsOf } from "./versions.js";

export const USER = "user";

/** How an entry names its archetype. */
export interface Reference {
  written: string;
  place: string;
  /** Absent for a path from the plan's folder. `USER` is the user's own. */
  pack?: string;
  /** Or that path. */
  name: string;
  /** The numbers with which its version must begin. */
  wanted: number[];
}

/** One that can stand for a file or folder on any system, and for no other. */
export function isPlainName(name: string): boolean {
  return /^[\p{L}\p{N}_]([\p{L}\p{N}_. +-]{0,98}[\p{L}\p{N}_+-])?$/u.test(name);
}

export function readReference(written: string, place: string): Reference {
  if (/^\.\.?[/\\]/.test(written)) return { written, place, name: written, wanted: [] };
  const [path = "", version = "latest", ...more] = written.split("@");
  const [pack = "", ...name] = path.split("/");
  if (name.length === 0 || ![pack, ...name].every(isPlainName))
    throw new InputError(
      `${place}: ${quote(written)} does not say where the archetype is. Write <pack>/<name>, user/<name>, or ./archetypes/<name> for one beside the plan.`,
    );
  const wanted = version === "latest" ? [] : partsOf(version);
  if (wanted && more.length === 0) return { written, place, pack, name: name.join("/"), wanted };
  throw new InputError(
    `${place}: ${quote(written)} has no version after its @. Write @2.1.0, @2.1, @2 or @latest.`,
  );
}
