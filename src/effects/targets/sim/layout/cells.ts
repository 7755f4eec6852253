import type { Box } from "../../../../model/screen.js";
import { plainElement, type SimElement } from "../../../../skills/app-md/index.js";
import { cutToFit, textWidth, wrap } from "../draw/measure.js";
import { circle, colours, rect, stroke, write, writeLines } from "../draw/svg.js";
import { tile } from "../draw/symbols.js";
import { fill, valueOf, type RunningApp } from "../values.js";
import { textPart, type Block } from "./block.js";
import { fieldPart } from "./field.js";
import { clamp, CONTENT_WIDTH, MARGIN, middleY } from "./geometry.js";
import { decoration, type Part } from "./scene.js";

const LEFT = 2 * MARGIN;
const RIGHT = CONTENT_WIDTH;
const BODY = { size: 17 };
const SUBTITLE = { size: 14, colour: colours.faint };
const VALUE = { size: 17, colour: colours.faint, anchor: "end" } as const;
const PILL = { size: 15, bold: true, colour: colours.blue, anchor: "middle" } as const;
const KNOB_EDGE = 'stroke="#000" stroke-opacity="0.14"';

/** What stands at the right end of a cell, and the room that it takes. */
interface Trailer {
  width: number;
  parts(box: Box, parent: string): Part[];
}

export function rowBlock(running: RunningApp, row: SimElement): Block {
  return labelledCell(
    running,
    row,
    { role: "row" },
    row.accessory ? pill(row, row.accessory) : detail(running, row),
  );
}

export function switchBlock(running: RunningApp, element: SimElement): Block {
  const on = valueOf(running, element.id).toLowerCase() === "on";
  const draw = (y: number) =>
    rect({ x: RIGHT - 51, y: y - 15.5, w: 51, h: 31 }, on ? colours.green : colours.well, 15.5) +
    circle(RIGHT - (on ? 15.5 : 35.5), y, 13.5, colours.white, KNOB_EDGE);
  const toggle: Trailer = { width: 59, parts: (box) => [decoration(() => draw(middleY(box)))] };
  return labelledCell(running, element, { role: "switch", state: [on ? "checked" : "unchecked"] }, toggle);
}

export function fieldBlock(running: RunningApp, field: SimElement): Block {
  return cell(48, LEFT, (box) => {
    const look = {
      label: field.label || field.id,
      text: valueOf(running, field.id),
      focused: running.session.focus === field.line,
      secure: field.kind === "password",
      inset: MARGIN,
    };
    return [fieldPart(box, look, { kind: "focus", field })];
  });
}

export function sliderBlock(running: RunningApp, { id, label }: SimElement): Block {
  const fraction = clamp(Number(valueOf(running, id)) || 0, 0, 1);
  const track = { left: LEFT + 14, width: RIGHT - LEFT - 28 };
  const knob = track.left + track.width * fraction;
  return cell(80, LEFT, ({ x, y, w }) => [
    {
      box: { x, y: y + 34, w, h: 44 },
      element: { text: label || id, role: "slider", value: `${Math.round(fraction * 100)}%` },
      intent: { kind: "slide", id, ...track },
      draw: () =>
        write(cutToFit(label, BODY, RIGHT - LEFT), LEFT, y + 22, BODY) +
        rect({ x: LEFT, y: y + 54, w: RIGHT - LEFT, h: 4 }, colours.well, 2) +
        rect({ x: LEFT, y: y + 54, w: knob - LEFT, h: 4 }, colours.blue, 2) +
        circle(knob, y + 56, 14, colours.white, KNOB_EDGE),
    },
  ]);
}

function cell(height: number, separatorAt: number, parts: (box: Box) => Part[]): Block {
  return {
    height,
    gap: [16, 16],
    separatorAt,
    parts: (y) => parts({ x: MARGIN, y, w: CONTENT_WIDTH, h: height }),
  };
}

function labelledCell(
  running: RunningApp,
  control: SimElement,
  traits: Omit<NonNullable<Part["element"]>, "text">,
  trailer: Trailer,
): Block {
  const { icon } = control;
  const text = fill(running, control.label);
  const subtitle = fill(running, control.subtitle ?? "");
  const iconSize = subtitle ? 42 : 29;
  const left = icon ? LEFT + iconSize + 14 : LEFT;
  const room = RIGHT - left - trailer.width;
  const pen = { ...BODY, colour: control.style === "destructive" ? colours.red : colours.ink };
  const lines = wrap(text, pen, room, 2);
  const labelHeight = lines.length * 22;

  return cell(22 + labelHeight + (subtitle ? 20 : 0), left, (box) => {
    const iconBox = { x: LEFT, y: middleY(box) - iconSize / 2, w: iconSize, h: iconSize };
    const below = {
      text: subtitle,
      lines: [cutToFit(subtitle, SUBTITLE, room)],
      pen: SUBTITLE,
      parent: text,
    };
    return [
      {
        box,
        element: { text, ...traits },
        intent: { kind: "press", control },
        draw: () => (icon ? tile(icon, text, iconBox) : "") + writeLines(lines, left, box.y + 11, 22, pen),
      },
      ...(subtitle ? [textPart(below, left, box.y + 12 + labelHeight)] : []),
      ...trailer.parts(box, text),
    ];
  });
}

/** A row's value and chevron. A row that only reports a value, or only changes one, has no chevron. */
function detail(running: RunningApp, row: SimElement): Trailer {
  const text = fill(running, row.value ?? "");
  const chevronWidth = row.to !== undefined || (row.value === undefined && row.changes.length === 0) ? 18 : 0;
  const shown = text && cutToFit(text, VALUE, clamp(290 - textWidth(row.label, BODY), 120, 220));
  return {
    width: chevronWidth + textWidth(shown, VALUE) + 8,
    parts: (box, parent) => [
      textPart({ text, lines: [shown], pen: VALUE, parent }, RIGHT - chevronWidth, middleY(box) - 11),
      decoration(() =>
        chevronWidth ? stroke(`M${RIGHT - 7} ${middleY(box) - 6}l6 6-6 6`, "#b8b8bd", 2) : "",
      ),
    ],
  };
}

function pill(row: SimElement, { label, to }: { label: string; to?: string }): Trailer {
  const shown = cutToFit(label, PILL, 110);
  const w = textWidth(shown, PILL) + 32;
  return {
    width: w + 8,
    parts(rowBox, parent) {
      const box = { x: RIGHT - w, y: middleY(rowBox) - 15, w, h: 30 };
      return [
        {
          box,
          element: { text: label, role: "button", parent },
          intent: { kind: "press", control: { ...plainElement("button", label, row.line), to } },
          draw: () => rect(box, colours.page, 15) + write(shown, box.x + w / 2, middleY(box), PILL),
        },
      ];
    },
  };
}
