import { distance } from "fastest-levenshtein";
import { isUnspaced } from "../words.js";

const ASCII_PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const wideMarks = /[\u3001-\u3004\u3008-\u3020\u30fb\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65]/u;

function trimmed(word: string): string {
  let [from, to] = [0, word.length];
  while (from < to && ASCII_PUNCTUATION.includes(word.charAt(from))) from++;
  while (to > from && ASCII_PUNCTUATION.includes(word.charAt(to - 1))) to--;
  return word.slice(from, to).toLowerCase();
}

/**
 * A text's words. In a script without spaces they are its characters and each pair of neighbours, however OCR
 * has spaced them. A dictionary would split differently from one Node to the next, and replay would diverge.
 */
export function tokensOf(text: string): Set<string> {
  const tokens = new Set<string>();
  let [word, neighbour] = ["", ""];
  for (const character of `${text} `) {
    const isSpace = /\p{White_Space}/u.test(character);
    const standsAlone = isUnspaced(character);
    if (isSpace || standsAlone || wideMarks.test(character)) {
      tokens.add(trimmed(word));
      word = "";
    } else word += character;
    if (standsAlone) tokens.add(character).add(neighbour + character);
    if (!isSpace) neighbour = standsAlone ? character : "";
  }
  tokens.delete("");
  return tokens;
}

/** What two sets share, as a part of all that they hold. */
export function overlap(one: Set<string>, other: Set<string>): number {
  const shared = [...one].filter((token) => other.has(token)).length;
  const all = one.size + other.size - shared;
  return all === 0 ? 1 : shared / all;
}

export function similarity(one: string, other: string): number {
  return overlap(tokensOf(one), tokensOf(other));
}

/** The edits between two texts, as a part of the longer. */
export function editRatio(one: string, other: string): number {
  // The library counts UTF-16 units, so each code point is given one of its own.
  const units = new Map<string, string>();
  const unitOf = (point: string) =>
    units.get(point) ?? units.set(point, String.fromCharCode(units.size)).get(point);
  const [first = "", second = ""] = [one, other].map((text) => Array.from(text, unitOf).join(""));
  const longer = Math.max(first.length, second.length);
  return longer === 0 ? 0 : distance(first, second) / longer;
}

export function ratioText(ratio: number): string {
  return ratio.toFixed(3);
}

/** So that 0.8 - 0.1 is not under 0.7, nor 0.9 - 0.8 over 0.1. */
export function exceeds(one: number, other: number): boolean {
  return one - other > 1e-9;
}
