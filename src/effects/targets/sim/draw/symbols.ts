import type { Box } from "../../../../model/screen.js";
import type { Icon } from "../../../../skills/app-md/index.js";
import { colours, rect, stroke, write } from "./svg.js";

const ring = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

function spokes(count: number, inner: number, outer: number): string {
  const at = (turn: number, radius: number) =>
    [Math.cos, Math.sin]
      .map((axis) => (12 + radius * axis((2 * Math.PI * turn) / count)).toFixed(2))
      .join(" ");
  return Array.from({ length: count }, (_, turn) => `M${at(turn, inner)}L${at(turn, outer)}`).join("");
}

/** Outlines on a square of 24. They are paths because a font's symbols differ from machine to machine. */
const SYMBOLS = new Map(
  Object.entries({
    airplane:
      "M21 12c0-1-1.5-1.3-3-1.3h-3.5L10 4H8.5l2 6.7H6.5L4.5 8.5H3.5l1 3.5-1 3.5h1l2-2.2h4L8.5 20H10l4.5-6.7H18c1.5 0 3-.3 3-1.3z",
    antenna: `M12 12v9${ring(12, 10, 1.2)}M8 6a5.6 5.6 0 0 0 0 8M16 6a5.6 5.6 0 0 1 0 8M5 3.5a9.5 9.5 0 0 0 0 13M19 3.5a9.5 9.5 0 0 1 0 13`,
    bag: "M5.5 8h13l1 12.5h-15zM9 11V6.5a3 3 0 0 1 6 0V11",
    battery: "M3 8h16v8H3zM21.5 11v2M6 11v2M9 11v2M12 11v2",
    bell: "M4.5 17c2-2 2-4 2-7a5.5 5.5 0 0 1 11 0c0 3 0 5 2 7zM10 20.5h4",
    bluetooth: "M7 7.5l10 9-5 4.5V3l5 4.5-10 9",
    book: "M6 3.5h13v17H6zM9.5 3.5v17M13 8h3",
    bubble:
      "M12 4c5.2 0 9 3.2 9 7.3s-3.8 7.3-9 7.3c-1 0-1.9-.1-2.7-.3L5 20.3l1-3.5c-1.9-1.3-3-3.3-3-5.5C3 7.2 6.8 4 12 4z",
    cart: `M2.5 4.5h3l2.5 11h10.5l2-8h-14${ring(9.5, 19.5, 0.8)}${ring(17, 19.5, 0.8)}`,
    check: `${ring(12, 12, 9)}M7.8 12.3l3 3 5.5-6.3`,
    clock: `${ring(12, 12, 9)}M12 7v5.3l3.5 2`,
    cup: "M4.5 6h12v9a4 4 0 0 1-4 4h-4a4 4 0 0 1-4-4zM16.5 8.5h1.5a3 3 0 0 1 0 6h-1.5",
    gear: `${ring(12, 12, 7.2)}${ring(12, 12, 2.8)}${spokes(12, 7.6, 9.6)}`,
    globe: `${ring(12, 12, 9)}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18`,
    grid: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
    heart: "M12 20C6 16 3 12.5 3 9a4.7 4.7 0 0 1 9-1.8A4.7 4.7 0 0 1 21 9c0 3.5-3 7-9 11z",
    house: "M3 11.5L12 3.5l9 8M5.5 10v10.5h4.5v-6h4v6h4.5V10",
    lamp: "M8.5 3.5h7l3.5 9H5zM12 12.5v8M8 20.5h8",
    lock: "M5.5 10.5h13v10h-13zM8.5 10.5V7a3.5 3.5 0 0 1 7 0v3.5",
    moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
    person: `${ring(12, 8, 4)}M4.5 20.5c.5-4 3.5-5.5 7.5-5.5s7 1.5 7.5 5.5z`,
    photo: `M3 5h18v14H3zM3 16.5l5-5 5 5 3-3 5 4.5${ring(16, 9, 0.8)}`,
    search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5l5 5`,
    speaker: "M3.5 9.5H7L12 5v14l-5-4.5H3.5zM15.5 9a4.5 4.5 0 0 1 0 6M18.5 6.5a8.5 8.5 0 0 1 0 11",
    sun: `${ring(12, 12, 3.8)}${spokes(8, 7, 9.3)}`,
    umbrella: "M3 12.5a9 9 0 0 1 18 0zM12 12.5v6a2 2 0 0 1-4 0",
    wifi: `M3 9.5a13 13 0 0 1 18 0M6.5 13.3a8 8 0 0 1 11 0${ring(12, 17.5, 1)}`,
  }),
);

const TINTS = new Map(
  Object.entries({
    blue: colours.blue,
    green: colours.green,
    orange: "#ff9500",
    red: colours.red,
    purple: "#af52de",
    indigo: "#5856d6",
    teal: "#30b0c7",
    pink: "#ff2d55",
    brown: "#a2845e",
  }),
);

/** A named symbol, or else the first character of `glyph`, centred on a point. */
export function symbol(
  glyph: string,
  x: number,
  y: number,
  size: number,
  colour: string,
  weight = 1.8,
): string {
  const path = SYMBOLS.get(glyph);
  if (path === undefined)
    return write([...glyph][0] ?? "", x, y, { size: size * 0.85, colour, anchor: "middle" });
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`;
  return `<g transform="${transform}">${stroke(path, colour, weight)}</g>`;
}

/** An icon without a colour takes one that depends only on `name`. */
export function tintOf({ colour = "" }: Icon, name: string): string {
  if (/^#[\da-f]{6}$/i.test(colour)) return colour;
  if (/^gr[ae]y$/i.test(colour)) return colours.hint;
  const hash = [...name].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 9973, 0);
  return TINTS.get(colour.toLowerCase()) ?? [...TINTS.values()][hash % TINTS.size] ?? colours.blue;
}

/** A white symbol on a rounded tile, or on a disc if it stands for a person. */
export function tile(icon: Icon, name: string, box: Box): string {
  const radius = box.w * (icon.glyph === "person" ? 0.5 : 0.225);
  return (
    rect(box, tintOf(icon, name), radius) +
    rect(box, "url(#gloss)", radius) +
    symbol(icon.glyph, box.x + box.w / 2, box.y + box.h / 2, box.w * 0.68, colours.white)
  );
}
