import type { Box } from "../../../model/screen.js";
import { median, middleX, middleY } from "../boxes.js";
import type { Plane } from "../pixels/plane.js";

/**
 * Where a phone's letter keyboard begins, if one is up. It shows as two rows, one right under the
 * other, of nine or more single characters at an even pitch. A calendar has only seven.
 */
export function findKeyboardTop({ width, height, unit }: Plane, marks: Box[]): number | undefined {
  const letters = marks
    .filter(({ y, w, h }) => y > height * 0.4 && h >= 8 * unit && h <= 26 * unit && w <= 24 * unit)
    .sort((one, other) => one.x - other.x);
  const rows = letters
    .map((letter) => letters.filter((other) => Math.abs(middleY(other) - middleY(letter)) <= 8 * unit))
    .filter((row) => isKeyRow(row, width))
    .map((row) => median(row.map(middleY)))
    .sort((one, other) => one - other);
  for (const row of rows) {
    const next = rows.find((other) => other - row >= 30 * unit && other - row <= 66 * unit);
    if (next !== undefined && height - row < (next - row) * 6.6) return row - (next - row) * 0.6;
  }
  return undefined;
}

function isKeyRow(row: Box[], width: number): boolean {
  const steps = row.slice(1).map((key, index) => middleX(key) - middleX(row[index] ?? key));
  const pitch = median(steps);
  const even = steps.filter((step) => Math.abs(step - pitch) <= pitch * 0.2);
  return even.length >= 7 && pitch >= width / 15 && pitch <= width / 9;
}
