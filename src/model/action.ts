import { z } from "zod";
import { querySchema } from "./match.js";
import { pointSchema, type Point, type Side } from "./screen.js";

/** Stands for text that only the gateway may read, because it could turn out to be a secret. */
export const handleSchema = z.object({
  handle: z.string(),
  fills: z.record(z.string(), z.string()).optional().describe("The values of the text's `{names}`"),
});
export const sealableSchema = z.union([z.string(), handleSchema]);

/** The way the finger moves: `up` shows what lies below. */
export const directionSchema = z.enum(["up", "down", "left", "right"]);
export const modifierSchema = z.enum(["command", "shift", "option", "control"]);

/** `delete` erases backwards, as on a Mac. Any other key is one character. */
export const namedKeys = [
  "return",
  "escape",
  "tab",
  "delete",
  "space",
  "up",
  "down",
  "left",
  "right",
] as const;

/** The keys that only a computer has. */
export const computerKeys = [
  ...[
    "forwarddelete",
    "home",
    "end",
    "pageup",
    "pagedown",
    "capslock",
    "insert",
    "apps",
    "fn",
    "printscreen",
  ],
  ...Array.from({ length: 24 }, (_, index) => `f${index + 1}`),
  ...Array.from({ length: 10 }, (_, digit) => `num${digit}`),
];

/** The Windows, Super or Command key itself, which can only be held. The modifier `command` is Control off a Mac. */
export const SYSTEM_KEY = "win";

export const buttonSchema = z.enum(["left", "right", "middle"]);
export const touchPhaseSchema = z.enum(["begin", "move", "end", "cancel"]);
export const cursorModeSchema = z.enum(["direct", "preserving"]);

const durationMs = z.number();

/** The gestures whose steps and actions have the same fields. */
export const gestureShapes = {
  touch: { phase: touchPhaseSchema, at: pointSchema.optional(), durationMs: durationMs.optional() },
  hold_keys: {
    keys: z.array(z.string()).describe("Modifiers, named keys and unshifted characters"),
    durationMs,
    drag: z.object({ from: pointSchema, to: pointSchema, button: z.enum(["left", "right"]) }).optional(),
  },
  pinch: { at: pointSchema, scale: z.number(), durationMs },
  rotate: { at: pointSchema, degrees: z.number().describe("Counter-clockwise"), durationMs },
  nudge: { dx: z.number(), dy: z.number() },
};

/** How far a notch of the wheel scrolls, where that is ours to say. */
export const POINTS_PER_NOTCH = 100;
export const MOST_CLICKS = 10;
export const MOST_NOTCHES = 200;
export const MOST_PRESSES = 200;

/** What makes a click other than a tap. */
export const clickShape = { button: buttonSchema, count: z.int(), holdMs: z.number().optional() };
export const notchShape = {
  dx: z.int().describe("Notches; over 0 shows what lies right"),
  dy: z.int().describe("Notches; over 0 shows what lies below"),
};

function kind<Kind extends string, Shape extends z.ZodRawShape>(name: Kind, shape: Shape) {
  return z.object({ kind: z.literal(name), ...shape });
}

function actionsWith<Text extends z.ZodType>(text: Text) {
  return z.discriminatedUnion("kind", [
    kind("tap", { at: pointSchema }),
    kind("double_tap", { at: pointSchema }),
    kind("long_press", { at: pointSchema, durationMs }),
    kind("click", { at: pointSchema, ...clickShape }),
    kind("hover", { at: pointSchema }),
    kind("nudge", gestureShapes.nudge),
    kind("wheel", { at: pointSchema.optional().describe("Absent: where the pointer is"), ...notchShape }),
    kind("focus", { name: z.string() }),
    kind("type", {
      text,
      paste: z.boolean().optional(),
      into: querySchema.optional().describe("On a page: the field whose value it replaces"),
    }),
    kind("key", { key: text, modifiers: z.array(modifierSchema), times: z.int().optional() }),
    kind("swipe", { from: pointSchema, to: pointSchema, durationMs }),
    kind("drag", {
      from: pointSchema,
      to: pointSchema,
      durationMs,
      button: buttonSchema.optional(),
      onto: querySchema.optional().describe("On a page: where it ends, which may have to be scrolled to"),
    }),
    kind("scroll", {
      direction: directionSchema,
      toward: z.string().describe("A target that knows where this label lies may go straight there"),
      query: querySchema
        .optional()
        .describe("On a page: what is brought within reach, whichever way it lies"),
    }),
    kind("touch", gestureShapes.touch),
    kind("hold_keys", gestureShapes.hold_keys),
    kind("pinch", gestureShapes.pinch),
    kind("rotate", gestureShapes.rotate),
    kind("launch", { name: z.string() }),
    kind("reset", { name: z.string() }),
    kind("open", {
      url: text,
      patient: z.boolean().optional().describe("A slow answer, or an error status, is left to the next look"),
    }),
    kind("back", {}),
    kind("home", {}),
    kind("shake", {}),
    kind("spotlight", {}),
    kind("app_switcher", {}),
    kind("set_network", {}),
  ]);
}

export const actionSchema = actionsWith(sealableSchema);

export type Handle = z.infer<typeof handleSchema>;
export type Sealable = z.infer<typeof sealableSchema>;
export type Direction = z.infer<typeof directionSchema>;
export type Modifier = z.infer<typeof modifierSchema>;
export type Button = z.infer<typeof buttonSchema>;
export type CursorMode = z.infer<typeof cursorModeSchema>;
export type NamedKey = (typeof namedKeys)[number];

/** An action as machines ask for it and the journal holds it. */
export type Action = z.infer<typeof actionSchema>;

/** An action as a target gets it: the gateway has opened its handles. */
export type PlainAction = z.infer<ReturnType<typeof actionsWith<z.ZodString>>>;
export type ActionOf<Kind extends Action["kind"]> = Extract<PlainAction, { kind: Kind }>;

/** One unit of a finger's way. */
export const fingerMotion: Record<Direction, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

/** What a finger that moves this way brings into view. */
export const sideShownBy: Record<Direction, Side> = {
  up: "below",
  down: "above",
  left: "right",
  right: "left",
};

/** The points that an action touches, the one where it comes down first. */
export function pointsOf(action: Action): Point[] {
  if (action.kind === "hold_keys") return action.drag ? [action.drag.from, action.drag.to] : [];
  if ("from" in action) return [action.from, action.to];
  return "at" in action && action.at ? [action.at] : [];
}

/** Whether an action goes away from the screen in front, and makes no use of it. */
export function leadsAway({ kind }: Pick<Action, "kind">): boolean {
  return /^(launch|reset|open|back|home|spotlight|app_switcher|focus)$/.test(kind);
}

/** The variables among a call's recorded arguments, each with its handle. */
export function handlesIn(vars: unknown): [name: string, handle: Handle][] {
  return Object.entries(z.record(z.string(), handleSchema).catch({}).parse(vars));
}
