import type { Box, Size } from "../../../../model/screen.js";

export const SIZE: Size = { w: 390, h: 844 };
export const WINDOW: Box = { x: 0, y: 0, ...SIZE };
export const CENTRE = SIZE.w / 2;
export const MARGIN = 16;
export const CONTENT_WIDTH = SIZE.w - 2 * MARGIN;

export const STATUS_BOTTOM = 50;
export const NAV_BOTTOM = 94;
export const TAB_BAR_TOP = 761;
export const KEYBOARD_TOP = 553;
/** Below this lies the home indicator. */
export const SAFE_BOTTOM = 810;

export function band(top: number, bottom: number): Box {
  return { x: 0, y: top, w: SIZE.w, h: bottom - top };
}

export function centred(w: number, y: number, h: number): Box {
  return { x: Math.round(CENTRE - w / 2), y, w, h };
}

export function middleY(box: Box): number {
  return box.y + box.h / 2;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** The whole points that two boxes share. Its width or height is 0 or less if there are none. */
export function intersect(a: Box, b: Box): Box {
  const x = Math.ceil(Math.max(a.x, b.x));
  const y = Math.ceil(Math.max(a.y, b.y));
  const w = Math.floor(Math.min(a.x + a.w, b.x + b.w)) - x;
  return { x, y, w, h: Math.floor(Math.min(a.y + a.h, b.y + b.h)) - y };
}
