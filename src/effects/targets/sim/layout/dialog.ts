import type { Box } from "../../../../model/screen.js";
import { quote } from "../../../../model/text.js";
import type { SimDialog, SimElement } from "../../../../skills/app-md/index.js";
import { cutToFit, textWidth, wrap } from "../draw/measure.js";
import { colours, hairline, rect, write, type Pen } from "../draw/svg.js";
import { fill, type RunningApp } from "../values.js";
import { heightOf, textPart, type Paragraph } from "./block.js";
import { CENTRE, centred, middleY, SIZE, WINDOW } from "./geometry.js";
import { decoration, type Layer, type Part } from "./scene.js";

const WIDTH = 280;
const BUTTON_HEIGHT = 44;
const TITLE: Pen = { size: 17, bold: true, anchor: "middle" };
const BODY: Pen = { size: 14, anchor: "middle" };
const BUTTON: Pen = { size: 17, anchor: "middle" };

export function dialogLayer(running: RunningApp, dialog: SimDialog): Layer {
  const { buttons } = dialog;
  const title = fill(running, dialog.title);
  const text = fill(running, dialog.body ?? "");
  const heading: Paragraph = {
    text: title,
    role: "heading",
    pen: TITLE,
    lines: wrap(title, TITLE, WIDTH - 32, 3),
  };
  const body: Paragraph = { text, pen: BODY, lines: wrap(text, BODY, WIDTH - 32, 10) };
  const sideBySide =
    buttons.length === 2 && buttons.every(({ label }) => textWidth(label, BUTTON) < WIDTH / 2 - 16);

  const textHeight = 38 + heightOf(heading) + (text ? 4 + heightOf(body) : 0);
  const height = textHeight + BUTTON_HEIGHT * (sideBySide ? 1 : buttons.length);
  const frame = centred(WIDTH, Math.round((SIZE.h - height) / 2), height);
  const boxOf = (index: number): Box => ({
    x: frame.x + (sideBySide ? (index * WIDTH) / 2 : 0),
    y: frame.y + textHeight + (sideBySide ? 0 : index * BUTTON_HEIGHT),
    w: sideBySide ? WIDTH / 2 : WIDTH,
    h: BUTTON_HEIGHT,
  });

  return {
    covers: { top: 0, by: `the dialog ${quote(title)}` },
    parts: [
      decoration(() => rect(WINDOW, colours.ink, 0, 'opacity="0.3"') + rect(frame, "#f5f5f7", 14)),
      textPart(heading, CENTRE, frame.y + 19),
      textPart(body, CENTRE, frame.y + 23 + heightOf(heading)),
      ...buttons.map((button, index) => buttonPart(button, fill(running, button.label), title, boxOf(index))),
    ],
  };
}

function buttonPart(button: SimElement, text: string, parent: string, box: Box): Part {
  const pen = { ...BUTTON, colour: button.style === "destructive" ? colours.red : colours.blue };
  return {
    box,
    element: { text, role: "button", parent },
    intent: { kind: "answer", button },
    draw: () =>
      hairline(box.x, box.y, box.w) +
      (box.x === CENTRE ? rect({ ...box, w: 0.5 }, "#c6c6c8") : "") +
      write(cutToFit(text, pen, box.w - 16), box.x + box.w / 2, middleY(box), pen),
  };
}
