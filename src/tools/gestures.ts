import { z } from "zod";
import { touchPhaseSchema } from "../model/action.js";
import { InputError } from "../model/errors.js";
import { heldKeys } from "../skills/keys.js";
import {
  aimOf,
  clampDuration,
  defineAction,
  pathArguments,
  pathOf,
  pointerArguments,
  tapSchema,
} from "./define-action.js";
import { nothingToSeal, targetArgument } from "./tool.js";

const duration = (least: number, most: number) => z.number().min(least).max(most).optional();
const twoFingers = { x: z.number(), y: z.number(), duration_ms: duration(100, 5000), ...targetArgument };

export const gestureTools = [
  defineAction({
    name: "double_tap",
    description: "Tap twice, by text, ref, or x and y.",
    ...nothingToSeal(tapSchema),
    step: (args) => ({ type: "double_tap", aim: aimOf("double_tap", args) }),
  }),
  defineAction({
    name: "long_press",
    description: "Press and hold, by text, ref, or x and y.",
    ...nothingToSeal(tapSchema.extend({ duration_ms: z.number().optional() })),
    step: (args) => ({
      type: "long_press",
      aim: aimOf("long_press", args),
      durationMs: clampDuration(args.duration_ms),
    }),
  }),
  defineAction({
    name: "drag",
    description: "Press, move and let go, as for a slider. To scroll, use swipe.",
    ...nothingToSeal(
      z.strictObject({ ...pathArguments, duration_ms: z.number().optional(), ...pointerArguments }),
    ),
    step: (args) => {
      const { from, to } = pathOf(args);
      return {
        type: "drag",
        from: { at: from },
        to: { at: to },
        durationMs: clampDuration(args.duration_ms),
      };
    },
  }),
  defineAction({
    name: "touch",
    description: "Keep one finger down between calls. It is lifted after 30 idle seconds.",
    ...nothingToSeal(
      z.strictObject({
        action: touchPhaseSchema,
        x: z.number().optional(),
        y: z.number().optional(),
        duration_ms: duration(1, 5000).describe("Of a move"),
        ...targetArgument,
      }),
    ),
    step: ({ action: phase, x, y, duration_ms: durationMs }) => {
      if (phase === "cancel" || (phase === "end" && (x ?? y) === undefined)) return { type: "touch", phase };
      if (x !== undefined && y !== undefined) return { type: "touch", phase, at: { x, y }, durationMs };
      throw new InputError(`Missing required parameter: ${x === undefined ? "x" : "y"} (number)`);
    },
  }),
  defineAction({
    name: "hold_keys",
    description: "Hold keys down together, as for a game, with an optional drag alongside.",
    ...nothingToSeal(
      z.strictObject({
        keys: z.array(z.string()).min(1).max(6).describe("Unshifted characters, modifiers and named keys"),
        duration_ms: duration(100, 10_000),
        drag: z.strictObject({ ...pathArguments, button: z.enum(["left", "right"]).optional() }).optional(),
        ...targetArgument,
      }),
    ),
    step: ({ keys, duration_ms: durationMs = 1000, drag }) => ({
      type: "hold_keys",
      keys: heldKeys(keys),
      durationMs,
      drag: drag && { ...pathOf(drag), button: drag.button ?? "left" },
    }),
  }),
  defineAction({
    name: "pinch",
    description: "Pinch with two fingers. A scale over 1 zooms in.",
    harmless: true,
    ...nothingToSeal(
      z.strictObject({
        scale: z
          .number()
          .min(0.1)
          .max(10)
          .refine((scale) => scale !== 1, "1 would change nothing"),
        ...twoFingers,
      }),
    ),
    step: ({ x, y, scale, duration_ms = 500 }) => ({
      type: "pinch",
      at: { x, y },
      scale,
      durationMs: duration_ms,
    }),
  }),
  defineAction({
    name: "rotate",
    description: "Turn two fingers. Positive degrees are counter-clockwise.",
    harmless: true,
    ...nothingToSeal(
      z.strictObject({
        degrees: z
          .number()
          .min(-360)
          .max(360)
          .refine((degrees) => degrees !== 0, "0 would change nothing"),
        ...twoFingers,
      }),
    ),
    step: ({ x, y, degrees, duration_ms = 500 }) => ({
      type: "rotate",
      at: { x, y },
      degrees,
      durationMs: duration_ms,
    }),
  }),
];
