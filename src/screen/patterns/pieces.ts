import type { Patterns } from "../../model/pattern.js";
import { isControl, type Screen, type ScreenElement, type Size } from "../../model/screen.js";
import { content } from "../changes.js";

/** In the points of a phone's window, which are those of the pattern files. */
export interface Extent {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export type Sign = "chevron" | "back" | "dismiss";

/** An element as patterns see it. One with neither a label nor a sign is a drawing. */
export interface Piece extends Extent {
  element: ScreenElement;
  /** Its text, cleaned, without the sign that it ends or starts with. */
  label: string;
  sign?: Sign;
}

/** The window, in the same points. */
export interface Frame extends Size {
  isPhone: boolean;
  fromPixels: boolean;
  inDialog: boolean;
  title?: string;
}

/** The part of the window's height that each bar takes. */
export const BAR = 0.12;
const PHONE_WIDTH = 390;
const PHONE_SHAPE = 1.7;
const USUAL_TEXT_HEIGHT = 15;

export const SIGN_TEXT: Record<Sign, string> = { chevron: ">", back: "<", dismiss: "×" };
const SIGNS: [Sign, RegExp][] = [
  ["chevron", /(?:^|\s)>$|\s?[›❯]$|>$(?<=^[^<]*\p{L}{2}>)/u],
  ["back", /^[<‹〈←❮](?:$|\s(?![\d=]))/u],
  ["dismiss", /^(?:[xX✕×✖]|xmark)$|\s[✕×✖]$/u],
];

export const middleX = ({ left, right }: Extent) => (left + right) / 2;
export const middleY = ({ top, bottom }: Extent) => (top + bottom) / 2;
export const heightOf = ({ top, bottom }: Extent) => bottom - top;
/** Negative where the two overlap along that axis. */
export const gapX = (one: Extent, other: Extent) => Math.max(one.left - other.right, other.left - one.right);
export const gapY = (one: Extent, other: Extent) => Math.max(one.top - other.bottom, other.top - one.bottom);
export const hasLabel = ({ label }: Piece) => label !== "";

export function around(parts: Extent[]): Extent {
  const least = (side: keyof Extent) => parts.reduce((most, part) => Math.min(most, part[side]), Infinity);
  const most = (side: keyof Extent) => parts.reduce((least, part) => Math.max(least, part[side]), -Infinity);
  return { left: least("left"), top: least("top"), right: most("right"), bottom: most("bottom") };
}

/** Whether they share at least half of the shorter one's height. */
export function areLevel(one: Extent, other: Extent): boolean {
  return -gapY(one, other) >= Math.min(heightOf(one), heightOf(other)) / 2;
}

export function median(values: number[]): number | undefined {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}

export function piecesOf(screen: Screen, patterns: Patterns): { pieces: Piece[]; frame: Frame } {
  const { w, h } = screen.size;
  const fromPixels = screen.source === "ocr";
  const isPhone = h >= w * PHONE_SHAPE;
  const unit = !fromPixels ? 1 : isPhone ? w / PHONE_WIDTH : pixelsToAPoint(screen);
  const pieces = content(screen).map((element): Piece => {
    const { x, y, w: width, h: height } = element.box;
    const extent = { left: x / unit, top: y / unit, right: (x + width) / unit, bottom: (y + height) / unit };
    // A control's name is the app's own, so "Go back" is no vision model's word for an arrow.
    const isNamed = !fromPixels && isControl(element);
    const read = isNamed ? undefined : withoutSign(element.text.trim(), patterns);
    // Away from the top left, "Call back" is only words.
    const isMisplaced = read?.sign === "back" && read.rest !== "" && (y > h * BAR || x > w / 3);
    const { rest = element.text, sign } = (isMisplaced ? undefined : read) ?? {};
    return { element, ...extent, sign, label: cleanLabel(rest, patterns) || (isNamed ? rest : "") };
  });
  const inDialog = screen.dialog !== undefined;
  return { pieces, frame: { w: w / unit, h: h / unit, isPhone, fromPixels, inDialog, title: screen.title } };
}

/** A picture of a desktop may have two or three pixels to a point, which only its text tells. */
function pixelsToAPoint(screen: Screen): number {
  const heights = content(screen).flatMap(({ role, box }) => (role === "text" ? [box.h] : []));
  const usual = heights.length >= 5 ? median(heights) : undefined;
  return Math.min(Math.max(Math.round((usual ?? 0) / USUAL_TEXT_HEIGHT), 1), 3);
}

/** Parts a text from its sign, be that a character or a vision model's word for one. */
function withoutSign(text: string, { indicators }: Patterns): { rest: string; sign: Sign } | undefined {
  const signIn = (part: string) => SIGNS.find(([, form]) => form.test(part));
  // Models write these words in lower case, which tells them from a label such as "Go Back".
  const lastWord = text.slice(text.lastIndexOf(" ") + 1);
  const indicated = Object.hasOwn(indicators, lastWord) ? signIn(indicators[lastWord] ?? "") : undefined;
  if (indicated) return { rest: text.slice(0, -lastWord.length), sign: indicated[0] };
  const written = signIn(text);
  return written && { rest: text.replace(written[1], ""), sign: written[0] };
}

/** A text without the marks that OCR puts before it; empty if it is never a label. */
function cleanLabel(text: string, { stripPrefixes, excludedLabels }: Patterns): string {
  let label = text.trim();
  for (let prefix; (prefix = stripPrefixes.find((mark) => mark !== "" && label.startsWith(mark)));)
    label = label.slice(prefix.length).trimStart();
  return excludedLabels.includes(label) ? "" : label;
}
