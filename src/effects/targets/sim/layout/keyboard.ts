import type { Box } from "../../../../model/screen.js";
import { colours, rect, stroke, write } from "../draw/svg.js";
import { symbol } from "../draw/symbols.js";
import { band, KEYBOARD_TOP, middleY, SIZE } from "./geometry.js";
import { decoration, type Layer, type Part } from "./scene.js";

const GREY_KEY = "#abb0bc";
const KEY_PITCH = 38.6;
const SHIFT = "M0-9l9 9h-5v8h-8v-8h-5z";
const ERASE = "M-11 0l7-8h14v16h-14zM-1-3l6 6M5-3l-6 6";

function keyBox(x: number, row: number, w: number): Box {
  return { x, y: KEYBOARD_TOP + 9 + row * 54, w, h: 42 };
}

function key(box: Box, fill: string, face: (x: number, y: number) => string, sends?: string): Part {
  return {
    box,
    intent: sends === undefined ? undefined : { kind: "key", key: sends },
    draw: () =>
      rect({ ...box, y: box.y + 1 }, "#898a8d", 5) +
      rect(box, fill, 5) +
      face(box.x + box.w / 2, middleY(box)),
  };
}

function word(text: string, size = 16) {
  return (x: number, y: number) => write(text, x, y - 1, { size, anchor: "middle" });
}

function outline(path: string) {
  return (x: number, y: number) =>
    `<g transform="translate(${x} ${y})">${stroke(path, colours.ink, 1.5)}</g>`;
}

function letters(text: string, row: number): Part[] {
  const left = (SIZE.w - text.length * KEY_PITCH + 6) / 2;
  return [...text].map((letter, index) =>
    key(keyBox(left + index * KEY_PITCH, row, KEY_PITCH - 6), colours.white, word(letter, 23), letter),
  );
}

export const keyboard: Layer = {
  covers: { top: KEYBOARD_TOP, by: "the keyboard" },
  parts: [
    decoration(
      () => rect(band(KEYBOARD_TOP, SIZE.h), "#d1d4db") + symbol("globe", 40, 803, 28, "#50555c", 1.4),
    ),
    ...["qwertyuiop", "asdfghjkl", "zxcvbnm"].flatMap(letters),
    key(keyBox(5, 2, 44), GREY_KEY, outline(SHIFT)),
    key(keyBox(341, 2, 44), GREY_KEY, outline(ERASE), "delete"),
    key(keyBox(5, 3, 90), GREY_KEY, word("123")),
    key(keyBox(101, 3, 188), colours.white, word("space"), "space"),
    key(keyBox(295, 3, 90), GREY_KEY, word("return"), "return"),
  ],
};
