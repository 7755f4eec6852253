import type { Modifier } from "../../../model/action.js";
import { namedKeyCodes, type Stroke } from "../../../native/input.js";

export type Layout = Map<string, Stroke[]>;

/** What each key gives, plain and shifted, at the index of its key code. A space marks a code that gives nothing. */
const PLAIN = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `";
const SHIFTED = 'ASDFHGZXCV BQWERYT!@#$^%+(&_*)}OU{IP LJ"K:|<?NM>  ~';

/** Option with the key puts this accent on the next letter. */
const deadKeys = [
  { key: "e", accent: "\u0301", letters: "aeiouAEIOU" },
  { key: "`", accent: "\u0300", letters: "aeiouAEIOU" },
  { key: "u", accent: "\u0308", letters: "aeiouyAEIOUY" },
  { key: "i", accent: "\u0302", letters: "aeiouAEIOU" },
  { key: "n", accent: "\u0303", letters: "anoANO" },
];

function stroke(character: string, ...modifiers: Modifier[]): Stroke {
  const plain = PLAIN.indexOf(character);
  return plain >= 0
    ? { code: plain, modifiers }
    : { code: SHIFTED.indexOf(character), modifiers: [...modifiers, "shift"] };
}

export const usLayout: Layout = new Map([
  ...[...(PLAIN + SHIFTED).replaceAll(" ", "")].map((character): [string, Stroke[]] => [
    character,
    [stroke(character)],
  ]),
  ...deadKeys.flatMap(({ key, accent, letters }) =>
    [...letters].map((letter): [string, Stroke[]] => [
      (letter + accent).normalize("NFC"),
      [stroke(key, "option"), stroke(letter)],
    ]),
  ),
  ["ç", [stroke("c", "option")]],
  ["Ç", [stroke("C", "option")]],
  [" ", [{ code: namedKeyCodes.space, modifiers: [] }]],
]);
