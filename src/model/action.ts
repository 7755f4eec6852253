import { z } from "zod";
import { pointSchema } from "./screen.js";

/** Stands for text that only the gateway may read, because it could turn out to be a secret. */
export const handleSchema = z.object({ handle: z.string() });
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

function actionsWith<Text extends z.ZodType>(text: Text) {
  return z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("tap"), at: pointSchema }),
    z.object({ kind: z.literal("type"), text }),
    z.object({ kind: z.literal("key"), key: text, modifiers: z.array(modifierSchema) }),
    z.object({ kind: z.literal("swipe"), from: pointSchema, to: pointSchema, durationMs: z.number() }),
    z.object({
      kind: z.literal("scroll"),
      direction: directionSchema,
      toward: z.string().describe("A target that knows where this label lies may go straight there"),
    }),
    z.object({ kind: z.literal("launch"), name: z.string() }),
    z.object({ kind: z.literal("reset"), name: z.string() }),
    z.object({ kind: z.literal("open"), url: text }),
    z.object({ kind: z.literal("back") }),
    z.object({ kind: z.literal("home") }),
  ]);
}

export const actionSchema = actionsWith(sealableSchema);

export type Handle = z.infer<typeof handleSchema>;
export type Sealable = z.infer<typeof sealableSchema>;
export type Direction = z.infer<typeof directionSchema>;
export type Modifier = z.infer<typeof modifierSchema>;
export type NamedKey = (typeof namedKeys)[number];

/** An action as machines ask for it and the journal holds it. */
export type Action = z.infer<typeof actionSchema>;

/** An action as a target gets it: the gateway has opened its handles. */
export type PlainAction = z.infer<ReturnType<typeof actionsWith<z.ZodString>>>;
