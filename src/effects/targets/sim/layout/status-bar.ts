import type { ScreenElement } from "../../../../model/screen.js";
import { circle, colours, rect, stroke, write } from "../draw/svg.js";
import { centred, middleY } from "./geometry.js";

/** Time stands still, so that two looks at the same screen are equal. */
export const clock: ScreenElement = { text: "9:41", role: "status", box: { x: 48, y: 18, w: 40, h: 22 } };

/** The status bar and the home indicator, which lie over everything. */
export function drawSystemBars(inApp: boolean): string {
  const ink = inApp ? colours.ink : colours.white;
  const signal = [4, 6.5, 9, 11.5].map((h, bar) => rect({ x: 283 + bar * 5, y: 35 - h, w: 3.2, h }, ink, 1));
  return [
    write(clock.text, 68, middleY(clock.box), { size: 17, bold: true, colour: ink, anchor: "middle" }),
    rect(centred(122, 11, 36), colours.ink, 18),
    ...signal,
    stroke("M309.5 27.3a10.5 10.5 0 0 1 14 0M312.3 30.5a6.3 6.3 0 0 1 8.4 0", ink, 2),
    circle(316.5, 33.6, 1.7, ink),
    rect({ x: 332, y: 23, w: 24, h: 12 }, "none", 3.8, `stroke="${ink}" opacity="0.45"`),
    rect({ x: 334, y: 25, w: 20, h: 8 }, ink, 2.2),
    rect({ x: 357.5, y: 27, w: 1.5, h: 4 }, ink, 0.75, 'opacity="0.45"'),
    inApp ? rect(centred(134, 831, 5), colours.ink, 2.5) : "",
  ].join("");
}
