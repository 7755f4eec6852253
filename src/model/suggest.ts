import { closest, distance } from "fastest-levenshtein";
import { quote } from "./text.js";

/** A comparison takes time by the product of both lengths. */
const LONGEST_WORD = 300;

/** " Did you mean …?" where one choice is close to what was written, else nothing. */
export function suggestion(written: string, all: readonly string[]): string {
  const choices = all.filter(({ length }) => length <= LONGEST_WORD);
  if (choices.length === 0 || written.length > LONGEST_WORD) return "";
  const lower = written.toLowerCase();
  const slip =
    choices.find((choice) => choice.toLowerCase() === lower) ??
    choices.find((choice) => isSwapOf(lower, choice.toLowerCase()));
  const best = slip ?? closest(written, choices);
  const close = distance(lower, best.toLowerCase()) <= Math.max(1, Math.floor(best.length / 3));
  return slip !== undefined || close ? ` Did you mean ${quote(best)}?` : "";
}

/** Two neighbours changed places: one slip, which the distance counts as two. */
function isSwapOf(written: string, choice: string): boolean {
  if (written.length !== choice.length) return false;
  const at = choice.split("").findIndex((letter, index) => letter !== written[index]);
  return written === choice.slice(0, at) + choice.charAt(at + 1) + choice.charAt(at) + choice.slice(at + 2);
}
