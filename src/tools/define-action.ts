import { z } from "zod";
import { cursorModeSchema, type CursorMode } from "../model/action.js";
import { InputError } from "../model/errors.js";
import { roleSchema } from "../model/screen.js";
import type { Aim, Step } from "../model/step.js";
import type { Sealer } from "../skills/seal.js";
import { actionReply } from "./replies.js";
import { defineJob, oneStep, targetArgument, type Arguments, type JobTool } from "./tool.js";

interface ActionSpec<Schema extends z.ZodObject, Recorded> {
  name: string;
  description: string;
  harmless?: boolean;
  schema: Schema;
  recorded: z.ZodType<Recorded>;
  seal: (args: z.output<Schema>, sealer: Sealer) => Recorded;
  step: (args: Recorded) => Step;
}

export function defineAction<Schema extends z.ZodObject, Recorded extends Arguments>(
  spec: ActionSpec<Schema, Recorded>,
): JobTool {
  return defineJob({
    ...spec,
    toolset: "phone",
    changes: true,
    plan: (args) => {
      const step = spec.step(args);
      const target = typeof args.target === "string" && step.type !== "target" ? args.target : undefined;
      return oneStep(step, target, args.cursor_mode as CursorMode | undefined);
    },
    reply: actionReply,
  });
}

export const pointerArguments = {
  cursor_mode: cursorModeSchema.optional().describe("preserving puts the user's pointer back"),
  ...targetArgument,
};
export const name = z.string().min(1);

export const tapSchema = z.strictObject({
  text: name.optional().describe("The element's label"),
  near: name.optional().describe("With text: the row or neighbour that tells twins apart"),
  index: z.int().min(1).optional().describe("With text: which twin, from 1"),
  role: roleSchema.optional(),
  ref: name.optional().describe("A ref from a reply, such as e7"),
  x: z.number().optional(),
  y: z.number().optional(),
  ...pointerArguments,
});

export function aimOf(tool: string, { text, near, index, role, ref, x, y }: z.output<typeof tapSchema>): Aim {
  const ways = [text, ref, x ?? y].filter((way) => way !== undefined).length;
  const narrowed = (near ?? index ?? role) !== undefined;
  if (ways === 1 && text !== undefined) return { text, near, index, role };
  if (ways === 1 && !narrowed && ref !== undefined) return { ref: ref.replace(/^\[?ref=|\]$/g, "") };
  if (ways === 1 && !narrowed && x !== undefined && y !== undefined) return { at: { x, y } };
  if (ways === 1 && !narrowed)
    throw new InputError(`Missing required parameter: ${x === undefined ? "x" : "y"} (number)`);
  throw new InputError(
    `${tool} takes exactly one of: text (which near, index and role can narrow), ref, or x and y.`,
  );
}

export const pathArguments = { from_x: z.number(), from_y: z.number(), to_x: z.number(), to_y: z.number() };

export function pathOf({ from_x, from_y, to_x, to_y }: Record<keyof typeof pathArguments, number>) {
  return { from: { x: from_x, y: from_y }, to: { x: to_x, y: to_y } };
}

export function clampDuration(ms: number | undefined): number | undefined {
  return ms === undefined ? undefined : Math.min(Math.max(ms, 1), 60_000);
}
