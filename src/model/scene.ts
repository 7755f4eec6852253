import { z } from "zod";
import { handleSchema } from "./action.js";
import { costSchema } from "./goal.js";
import { boxSchema, pointSchema } from "./screen.js";

const sceneBudgetSchema = z.object({ frames: z.int(), tokens: z.int(), seconds: z.int() });

function control<Gesture extends string, Shape extends z.ZodRawShape>(gesture: Gesture, shape: Shape) {
  return z.object({ name: z.string(), gesture: z.literal(gesture), ...shape });
}

const durationMs = z.number();

/** Points and boxes are fractions of the window, and `reach` is a fraction of its shorter side. */
export const sceneControlSchema = z.discriminatedUnion("gesture", [
  control("tap", { at: pointSchema }),
  control("hold", { at: pointSchema, durationMs }),
  control("drag", { at: pointSchema, reach: z.number(), durationMs }),
  control("swipe", { at: pointSchema, reach: z.number(), durationMs }),
  control("grid", { box: boxSchema, columns: z.int(), rows: z.int() }),
  control("keys", { keys: z.array(z.string()), durationMs }),
]);

const signSchema = z.object({ label: z.string(), gone: z.boolean().optional() });

/** A scene skill as it is played, with the budget of the step that named it. */
export const sceneSchema = z.object({
  objective: z.string(),
  controls: z.array(sceneControlSchema),
  budget: sceneBudgetSchema,
  success: signSchema,
  fail: signSchema.optional(),
  crop: boxSchema.optional(),
  source: z.enum(["auto", "tree", "ocr"]).describe("Where the conditions are looked for"),
  decider: handleSchema.optional().describe("Its command, which no journal can supply"),
});

export const sceneReportSchema = z.object({
  skill: z.string(),
  verdict: z.enum(["pass", "fail", "inconclusive"]),
  reason: z.enum([
    ...["success_seen", "fail_seen", "frames_spent", "tokens_spent", "seconds_spent"],
    ...["unusable_frame", "decider_failed", "model_failed", "move_failed", "cancelled"],
  ] as const),
  frames: z.int(),
  waits: z.int(),
  rejectedReplies: z.int(),
  deciderCalls: z.int(),
  seconds: z.number(),
  cost: costSchema,
  agent: z.string().optional().describe("The one that read its frames"),
});

/** The control that touches nothing, and waits. */
export const NO_CONTROL = "none";

export type SceneControl = z.infer<typeof sceneControlSchema>;
export type GameScene = z.infer<typeof sceneSchema>;
export type Sign = z.infer<typeof signSchema>;
export type SceneReport = z.infer<typeof sceneReportSchema>;
