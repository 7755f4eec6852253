import type { Box } from "../../../../model/screen.js";
import { escapeXml } from "../../../../model/text.js";
import type { Font } from "./measure.js";

export const colours = {
  ink: "#000000",
  faint: "#6c6c72",
  hint: "#8e8e93",
  line: "#d1d1d6",
  well: "#e5e5ea",
  page: "#f2f2f7",
  bar: "#f9f9fb",
  white: "#ffffff",
  blue: "#007aff",
  green: "#34c759",
  red: "#ff3b30",
} as const;

export interface Pen extends Font {
  colour?: string;
  anchor?: "start" | "middle" | "end";
}

export function rect({ x, y, w, h }: Box, fill: string, radius = 0, extra = ""): string {
  return `<rect x="${x}" y="${y}" width="${w}" height="${h}" rx="${radius}" fill="${fill}" ${extra}/>`;
}

export function circle(x: number, y: number, radius: number, fill: string, extra = ""): string {
  return `<circle cx="${x}" cy="${y}" r="${radius}" fill="${fill}" ${extra}/>`;
}

export function stroke(path: string, colour: string, width: number): string {
  return `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"/>`;
}

export function hairline(x: number, y: number, w: number): string {
  return rect({ x, y, w, h: 0.5 }, "#c6c6c8");
}

/** One line of text, centred on the height `middle`. Sizes are in em so that the picture can scale them all. */
export function write(text: string, x: number, middle: number, pen: Pen): string {
  const { size, bold, colour = colours.ink, anchor = "start" } = pen;
  const style = `font-size="${size}em" font-weight="${bold ? 700 : 400}" fill="${colour}" text-anchor="${anchor}"`;
  return `<text x="${x}" y="${Math.round((middle + size * 0.35) * 2) / 2}" ${style}>${escapeXml(text.replace(/[\t\n\r]/g, " "))}</text>`;
}

export function writeLines(lines: string[], x: number, top: number, leading: number, pen: Pen): string {
  return lines.map((line, index) => write(line, x, top + (index + 0.5) * leading, pen)).join("");
}

/** Equal clips share an id, which is harmless because they are equal. */
export function clipped(box: Box, radius: number, content: string): string {
  const id = ["clip", box.x, box.y, box.w, box.h, radius].join("_");
  return `<clipPath id="${id}">${rect(box, "#000", radius)}</clipPath><g clip-path="url(#${id})">${content}</g>`;
}
