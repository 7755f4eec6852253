import type { ScreenElement } from "../../../model/screen.js";
import { bottom, middleX, middleY } from "../boxes.js";
import type { Plane } from "../pixels/plane.js";

const CLOCK = /^\d{1,2}[:.]\d\d(?!\d)/;

/** Where the status bar ends. Its height differs between models, but the clock is always in it. */
export function statusBottom({ width, height, unit }: Plane, elements: ScreenElement[]): number {
  if (width > height) return 0;
  const clock = elements.find(
    ({ text, box }) => CLOCK.test(text) && middleY(box) < 70 * unit && box.h < 20 * unit,
  );
  if (clock) return bottom(clock.box) + clock.box.h * 0.8;
  // Phones with a home button are less than twice as high as they are wide.
  return (height > width * 2 ? 46 : 20) * unit;
}

/** The navigation bar's title: small and centred in the bar, or large and at the left below it. */
export function findTitle(
  { width, unit }: Plane,
  elements: ScreenElement[],
  barTop: number,
): ScreenElement | undefined {
  const texts = elements.filter(({ role, text }) => role === "text" && /[\p{L}\p{N}]/u.test(text));
  const small = texts.find(
    ({ box }) =>
      middleY(box) < barTop + 46 * unit && Math.abs(middleX(box) - width / 2) < 8 * unit && box.h >= 9 * unit,
  );
  const large = texts.find(
    ({ box }) => box.y < barTop + 100 * unit && box.x < 36 * unit && box.h >= 19.5 * unit,
  );
  return small ?? large;
}

export function makeStatus({ width }: Plane, element: ScreenElement): void {
  element.role = "status";
  // The signal, Wi-Fi and battery icons stand as close as letters, and are read as some.
  if (element.box.x > width * 0.6 && !/^(\d+ ?%?|\dG|LTE)$/.test(element.text)) element.text = "";
}
