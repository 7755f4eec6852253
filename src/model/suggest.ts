import { closest, distance } from "fastest-levenshtein";
import { quote } from "./text.js";

/** " Did you mean …?" where one choice is close to what was written, else nothing. */
export function suggestion(written: string, choices: readonly string[]): string {
  if (choices.length === 0) return "";
  const best = closest(written, choices);
  const close =
    distance(written.toLowerCase(), best.toLowerCase()) <= Math.max(1, Math.floor(best.length / 3));
  return close ? ` Did you mean ${quote(best)}?` : "";
}
