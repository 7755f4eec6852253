import type { Modifier } from "../../model/action.js";
import type { Stroke } from "../input.js";
import { characterKeycodes, ISO_KEY } from "./key-codes.js";
import { stateBits, type Keymap } from "./keymap.js";

const FIRST_DEAD_KEYSYM = 0xfe50;
/** The combining marks of the dead keys from grave to ogonek, in the order of their symbols. */
const DEAD_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328";

/** The characters that take one stroke each. */
export function directStrokes(keymap: Keymap): Map<string, Stroke> {
  const strokes = new Map<string, Stroke>();
  for (const { stroke, keysym } of everyStroke(keymap)) {
    const character = keymap.characterOf(keysym);
    if (character && !strokes.has(character)) strokes.set(character, stroke);
  }
  return strokes;
}

/** Those, and the letters that a dead key accents. */
export function layoutOf(keymap: Keymap): Map<string, Stroke[]> {
  const direct = directStrokes(keymap);
  const layout = new Map([...direct].map(([character, stroke]) => [character, [stroke]]));
  for (const { stroke: dead, keysym } of everyStroke(keymap)) {
    const mark = DEAD_MARKS[keysym - FIRST_DEAD_KEYSYM];
    for (const [letter, stroke] of mark ? direct : []) {
      const accented = `${letter}${mark}`.normalize();
      const composes = /^[a-z]$/i.test(letter) && accented.length === 1;
      if (composes && !layout.has(accented)) layout.set(accented, [dead, stroke]);
    }
  }
  return layout;
}

/** Whether AltGr makes this key type something else. */
export function hasLevel3(keymap: Keymap, code: number): boolean {
  const keycode = characterKeycodes.get(code);
  if (keycode === undefined || !keymap.level3) return false;
  return ![0, keymap.keysym(keycode, 0)].includes(keymap.keysym(keycode, keymap.level3.bit));
}

/** Easiest first. The ISO key comes late, because keymaps fill it in even where keyboards lack it. */
function everyStroke(keymap: Keymap): { stroke: Stroke; keysym: number }[] {
  const levels: Modifier[][] = [[], ["shift"], ["option"], ["option", "shift"]];
  const effort = ({ code, modifiers }: Stroke) =>
    (modifiers.includes("option") ? 4 : 0) + (code === ISO_KEY ? 2 : 0) + modifiers.length;
  return levels
    .flatMap((modifiers) => {
      const altGr = modifiers.includes("option");
      const bits =
        (modifiers.includes("shift") ? stateBits.shift : 0) | (altGr ? (keymap.level3?.bit ?? 0) : 0);
      return [...characterKeycodes]
        .filter(([code]) => !altGr || hasLevel3(keymap, code))
        .map(([code, keycode]) => ({ stroke: { code, modifiers }, keysym: keymap.keysym(keycode, bits) }));
    })
    .sort((one, other) => effort(one.stroke) - effort(other.stroke));
}
