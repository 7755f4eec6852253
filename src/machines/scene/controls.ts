import { z } from "zod";
import { directionSchema, fingerMotion } from "../../model/action.js";
import { NO_CONTROL, type SceneControl } from "../../model/scene.js";
import type { Point, Size } from "../../model/screen.js";
import type { Step } from "../../model/step.js";
import { quote } from "../../model/text.js";
import { closedObject } from "../agent/observation.js";

const MOST_CELLS = 4;
/** How long a stick takes to reach the place where it is then held. */
const PUSH_MS = 50;

const replySchema = z.object({
  control: z.string(),
  direction: z.string().nullish(),
  cells: z.array(z.union([z.string(), z.number()])).nullish(),
});

/** One frame's move: no steps where it waits. `what` tells it in the history. */
export type SceneMove = { what: string; steps: Step[] } | { wrong: string };

/** The steps of the one control that a reply names. It can reach nothing but the scene's controls. */
export function sceneMoveFor(value: unknown, controls: SceneControl[], size: Size): SceneMove {
  const reply = replySchema.safeParse(value).data;
  if (!reply) return { wrong: 'it is not JSON such as {"control": "none"}' };
  if (reply.control === NO_CONTROL) return { what: NO_CONTROL, steps: [] };
  const control = controls.find(({ name }) => name === reply.control);
  if (!control) return { wrong: `the scene has no control ${quote(reply.control, 40)}` };
  const what = control.name;
  const inWindow = ({ x, y }: Point): Point => ({
    x: Math.min(Math.max(Math.round(x * size.w), 0), size.w - 1),
    y: Math.min(Math.max(Math.round(y * size.h), 0), size.h - 1),
  });
  switch (control.gesture) {
    case "tap":
      return { what, steps: [{ type: "tap", aim: { at: inWindow(control.at) } }] };
    case "hold":
      return {
        what,
        steps: [{ type: "long_press", aim: { at: inWindow(control.at) }, durationMs: control.durationMs }],
      };
    case "keys":
      return { what, steps: [{ type: "hold_keys", keys: control.keys, durationMs: control.durationMs }] };
    case "grid": {
      const cells = reply.cells ?? [];
      const points = cells.flatMap((cell) => centreOf(String(cell), control) ?? []);
      if (cells.length < 1 || cells.length > MOST_CELLS || points.length < cells.length)
        return { wrong: `${what} takes 1 to ${MOST_CELLS} cells, from A1 to ${lastCell(control)}` };
      return {
        what: `${what} ${cells.join(" ")}`,
        steps: points.map((at) => ({ type: "tap", aim: { at: inWindow(at) } })),
      };
    }
    default: {
      const direction = directionSchema.safeParse(reply.direction).data;
      if (!direction) return { wrong: `${what} takes a direction: up, down, left or right` };
      const { at, reach, durationMs } = control;
      const length = reach * Math.min(size.w, size.h);
      const from = inWindow(at);
      const to = inWindow({
        x: at.x + (fingerMotion[direction].x * length) / size.w,
        y: at.y + (fingerMotion[direction].y * length) / size.h,
      });
      const stick: Step[] = [
        { type: "touch", phase: "begin", at: from },
        { type: "touch", phase: "move", at: to, durationMs: PUSH_MS },
        { type: "touch", phase: "move", at: to, durationMs },
        { type: "touch", phase: "end" },
      ];
      const flick: Step = { type: "drag", from: { at: from }, to: { at: to }, durationMs };
      return { what: `${what} ${direction}`, steps: control.gesture === "drag" ? stick : [flick] };
    }
  }
}

type Grid = SceneControl & { gesture: "grid" };

/** A cell is a column's letter and a row's number, or a number that counts along the rows from 1. */
function centreOf(cell: string, { box, columns, rows }: Grid): Point | undefined {
  const [, letter, digits] = /^([A-Z])?(\d+)$/.exec(cell.trim().toUpperCase()) ?? [];
  const count = Number(digits) - 1;
  const [column, row] = letter
    ? [letter.charCodeAt(0) - 65, count]
    : [count % columns, Math.floor(count / columns)];
  if (!(count >= 0 && column < columns && row < rows)) return undefined;
  return { x: box.x + (box.w * (column + 0.5)) / columns, y: box.y + (box.h * (row + 0.5)) / rows };
}

function lastCell({ columns, rows }: Grid): string {
  return `${String.fromCharCode(64 + columns)}${rows}`;
}

function takesDirection({ gesture }: SceneControl): boolean {
  return gesture === "drag" || gesture === "swipe";
}

export function controlText(control: SceneControl): string {
  if (control.gesture === "grid") return `${control.name} (cells A1, top left, to ${lastCell(control)})`;
  return takesDirection(control) ? `${control.name} (with a direction)` : control.name;
}

export function moveSchemaOf(controls: SceneControl[]): Record<string, unknown> {
  return closedObject({
    control: { type: "string", enum: [...controls.map(({ name }) => name), NO_CONTROL] },
    ...(controls.some(takesDirection) && {
      direction: { type: "string", enum: [...directionSchema.options, "none"] },
    }),
    ...(controls.some(({ gesture }) => gesture === "grid") && {
      cells: { type: "array", items: { type: "string" } },
    }),
  });
}
