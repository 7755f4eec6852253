import type { Role } from "../../../../model/screen.js";
import { textWidth } from "../draw/measure.js";
import { writeLines, type Pen } from "../draw/svg.js";
import type { Part } from "./scene.js";

/** A strip of a screen's content. Its parts are made only when it scrolls into view. */
export interface Block {
  height: number;
  /** The room that it wants above and below. Neighbours share the larger. */
  gap: [above: number, below: number];
  /** Set on a cell of a white card: where the line under it starts. */
  separatorAt?: number;
  parts(top: number): Part[];
}

export interface Paragraph {
  /** The whole text, of which `lines` may be a cut form. */
  text: string;
  lines: string[];
  pen: Pen;
  role?: Role;
  parent?: string;
}

export function leadingOf({ size }: Pen): number {
  return Math.round(size * 1.3);
}

export function heightOf({ lines, pen }: Paragraph): number {
  return lines.length * leadingOf(pen);
}

export function widthOf({ lines, pen }: Paragraph): number {
  return Math.max(...lines.map((line) => textWidth(line, pen)));
}

/** Text in a box that is just large enough. `x` is where the pen's anchor goes. */
export function textPart(paragraph: Paragraph, x: number, top: number): Part {
  const { text, lines, pen, role = "text", parent } = paragraph;
  const w = widthOf(paragraph);
  const left = x - { start: 0, middle: w / 2, end: w }[pen.anchor ?? "start"];
  return {
    box: { x: Math.round(left), y: top, w, h: heightOf(paragraph) },
    element: { text, role, parent },
    draw: () => writeLines(lines, x, top, leadingOf(pen), pen),
  };
}
