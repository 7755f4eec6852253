// How a row looks: where its texts stand, how large they are, and whether they are prose.
import type { Align, TextSize } from "../../model/pattern.js";
import {
  around,
  BAR,
  gapX,
  hasLabel,
  heightOf,
  median,
  middleX,
  areLevel,
  type Extent,
  type Frame,
  type Piece,
} from "./pieces.js";
import { ALIGNED, chains, FULL_LINE } from "./pixel-rows.js";

const MARGIN = 28;
const CENTRED = 10;
/** Texts nearer than this are parts of one line that differ in colour. */
const WORD_GAP = 10;
const PHONE_BODY_SIZE = { least: 15.5, most: 17.5 };

/** What stands one above the other, from the left. */
export function columnsOf(pieces: Piece[]): Piece[][] {
  const areStacked = (one: Piece, other: Piece) =>
    Math.abs(one.left - other.left) <= ALIGNED ||
    (gapX(one, other) < 0 && Math.abs(middleX(one) - middleX(other)) <= CENTRED);
  return chains(pieces, areStacked)
    .map((column) => column.sort((one, other) => one.top - other.top))
    .sort((one, other) => around(one).left - around(other).left);
}

/** A column's text as one if its first line is full enough to have wrapped, else its longest line. */
export function passageOf(column: Piece[]): string {
  const lines = column.map(({ label }) => label);
  return (lines[0]?.length ?? 0) >= FULL_LINE ? lines.join(" ") : longest(lines);
}

export function longest(texts: string[]): string {
  return texts.reduce((one, other) => (other.length > one.length ? other : one), "");
}

export function isSentence(text: string): boolean {
  const words = text.split(" ").length;
  // A button may exclaim, in a few words.
  return (/[^.]\.$/.test(text) && words >= 3) || (text.endsWith("!") && words >= 6) || text.endsWith("。");
}

/** Whether the columns run on from each other, as a paragraph with a link in it does. */
export function isOneText(columns: Piece[][]): boolean {
  const all = columns.flat();
  const runsOn = (piece: Piece) =>
    all.some((other) => other.left < piece.left && areLevel(other, piece) && gapX(other, piece) < WORD_GAP);
  return columns.slice(1).every((column) => column.some(runsOn));
}

export function alignOf(items: Piece[][], icons: Piece[], { w, h }: Frame): Align {
  const extents = items.map(around);
  const [first, last] = [extents[0], extents.at(-1)];
  if (!first || !last) return "left";
  const text = around(extents);
  const hasIconAbove = (item: Extent) =>
    icons.some((icon) => icon.bottom <= item.top && gapX(icon, item) < 0);
  if (text.top > h * (1 - BAR) && extents.every(hasIconAbove)) return "spread";
  if (first !== last && !isOneText(items)) {
    const step = (middleX(last) - middleX(first)) / (extents.length - 1);
    const isInStep = (item: Extent, index: number) =>
      Math.abs(middleX(item) - middleX(first) - step * index) < step / 4;
    // Any two are evenly spaced. A label and its value keep to the margins, and two buttons do not.
    const isPair =
      Math.abs(middleX(first) + middleX(last) - w) < w / 10 &&
      Math.min(first.left, w - last.right) >= MARGIN * 1.5;
    if (extents.length > 2 ? extents.every(isInStep) : isPair) return "spread";
    if (last.right > w * 0.8 && first.left < w / 2) return "ends";
  }
  const withIcons = around([text, ...icons.filter((icon) => gapX(icon, text) < MARGIN / 2)]);
  const isCentred = (it: Extent) => Math.abs(middleX(it) - w / 2) <= CENTRED && it.left > MARGIN;
  if (isCentred(text) || isCentred(withIcons)) return "center";
  return text.left > w / 2 ? "right" : "left";
}

/** Whether texts inside a control stand at its far end, as a row's value does. */
export function isValueOf(control: Piece, column: Piece[]): boolean {
  const { left, right } = around(column);
  return control.right - right < 2 * MARGIN && left - control.left > 3 * MARGIN;
}

/** A control's box is not its ink, so its role says most of how it stands. */
export function controlAlign(control: Piece, columns: Piece[][]): Align {
  const { role } = control.element;
  if (role === "button" || role === "tab") return role === "tab" ? "spread" : "center";
  return columns.some((column) => isValueOf(control, column)) ? "ends" : "left";
}

export function areTiles(one: Extent, other: Extent): boolean {
  const isSquarish = (tile: Extent) => heightOf(tile) >= Math.max((tile.right - tile.left) / 2, 60);
  return areLevel(one, other) && isSquarish(one) && isSquarish(other);
}

/** OCR's boxes hold only ink, so their height depends on which letters there are. */
function typeSize(piece: Piece): number {
  const rises = /[^acegmnopqrsuvwxyz\s.,]/.test(piece.label);
  const drops = /[gjpqy@(),/ç]|[^\p{sc=Latin}\p{sc=Common}]/u.test(piece.label);
  return heightOf(piece) / (0.58 + (rises ? 0.2 : 0) + (drops ? 0.19 : 0));
}

export function bodySizeOf(pieces: Piece[], { isPhone }: Frame): number {
  const usual = median(pieces.filter((it) => hasLabel(it) && it.element.role === "text").map(typeSize)) ?? 0;
  // A phone's screen with little on it may be all captions, or all figures.
  return isPhone ? Math.min(Math.max(usual, PHONE_BODY_SIZE.least), PHONE_BODY_SIZE.most) : usual;
}

export function sizeOf(
  first: Piece | undefined,
  { fromPixels, isPhone, title }: Frame,
  bodySize: number,
): TextSize {
  if (!first) return "normal";
  const { role, text } = first.element;
  if (!fromPixels) return role !== "heading" ? "normal" : text === title ? "large" : "small";
  const ratio = typeSize(first) / bodySize;
  // A desktop's text has too few pixels to tell a caption from a label.
  return isPhone && ratio < 0.85 ? "small" : ratio > 1.25 ? "large" : "normal";
}
