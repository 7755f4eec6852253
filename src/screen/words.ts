import { fold } from "../model/text.js";

/** Scripts written without spaces, where any character may begin a word. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const wordCharacter = /[\p{L}\p{N}\p{M}]/u;

const negation =
  /(^|[^\p{L}])(not|no|never|cannot|dont|\p{L}+n't|non|pas|jamais|sans|nicht|kein\p{L}*|nie|nunca|nao)[ -]$|[不未无勿别非]$/u;

function joins(left = "", right = ""): boolean {
  const both = wordCharacter.test(left) && wordCharacter.test(right);
  return both && !unspaced.test(left) && !unspaced.test(right);
}

/** An apostrophe inside a word, or a separator inside a number, does not end it: Don't, 1.50. */
function endsWord(text: string, at: number): boolean {
  if (joins(text[at - 1], text[at])) return false;
  const around = (from: number) => text.slice(Math.max(from, 0), from + 3);
  return ![around(at - 1), around(at - 2)].some((three) => /^(\d[.,:]\d|n't)$/.test(three));
}

/** Each place where `words` stands in `text` as whole words. */
export function wholeWordPlaces(text: string, words: string): number[] {
  const places: number[] = [];
  if (!words) return places;
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    if (endsWord(text, at) && endsWord(text, at + words.length)) places.push(at);
  }
  return places;
}

/** Whether `text` says `words`: as whole words, in any case, and not just after a "not". */
export function says(text: string, words: string): boolean {
  const folded = fold(text);
  return wholeWordPlaces(folded, fold(words)).some((at) => !negation.test(folded.slice(0, at)));
}

/** Whether a label turns something down anywhere in it, as "Ask App Not to Track" does. */
export function isNegative(text: string): boolean {
  const folded = `${fold(text)} `;
  return [...folded].some((_, index) => negation.test(folded.slice(0, index + 1)));
}

/** How many times a text says "not", in any of its words for that. */
export function negationsIn(text: string): number {
  const words = fold(text).match(/[\p{L}']+/gu) ?? [];
  return words
    .flatMap((word) => (isUnspaced(word) ? [...word] : `${word} `))
    .filter((part) => negation.test(part)).length;
}

export function isUnspaced(text: string): boolean {
  return unspaced.test(text);
}
