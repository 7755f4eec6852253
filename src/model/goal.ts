import { z } from "zod";
import { handleSchema, type Handle } from "./action.js";
import type { Usage } from "./ask.js";
import { obstacleSchema } from "./step.js";

export interface Budget {
  /** How often the model may choose what to do. */
  steps: number;
  tokens: number;
  seconds: number;
}

/** What a call, or a prose step of a skill, asks of the agent. */
export interface GoalOrder {
  goal: string;
  /** What the model may type, knowing only the names. */
  vars: Record<string, Handle>;
  /** The variables whose values were written into the goal. */
  filled?: Record<string, string>;
  agent?: string;
  budget: Budget;
  gated: boolean;
}

export const choices = [
  ...["tap", "double_tap", "long_press", "type", "key", "scroll", "back", "home", "launch", "open"],
  ...["skill", "go", "wait", "look", "done", "fail"],
] as const;

/** A run of typed text. Only the gateway knows what a handle holds. */
const pieceSchema = z.union([
  handleSchema,
  z.object({ variable: z.string() }),
  z.object({ mask: z.string() }),
]);

/** A model's choice as the journal holds it: what it wants typed has become `pieces`. */
export const choiceSchema = z.object({
  do: z.enum(choices),
  on: z.string(),
  text: z.string().optional(),
  pieces: z.array(pieceSchema).optional(),
  returns: z.boolean().optional(),
});

/** What is known of the app in front, and of the device, before any guess. */
export const adviceSchema = z.object({
  app: z.string().optional(),
  device: z.enum(["phone", "browser", "window"]),
  site: z.string().optional().describe("The host of the browser's own address"),
  tips: z.array(z.string()),
  obstacles: z.array(obstacleSchema).describe("These are dismissed without asking"),
  hinted: z.array(obstacleSchema).optional().describe("These are left to the model"),
  credentials: z.array(
    z.object({ variable: z.string(), text: handleSchema, mask: z.string(), isPassword: z.boolean() }),
  ),
  map: z.object({ app: z.string(), screens: z.array(z.string()) }).optional(),
  skills: z.array(z.object({ name: z.string(), description: z.string() })),
});

export const costSchema = z.object({
  questions: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  bytesSent: z.int(),
  pictures: z.int(),
});

const goalEndingSchema = z.enum([
  ...["reached", "steps", "tokens", "time", "loop", "gave_up", "refused", "nonsense", "cancelled", "failed"],
] as const);

/** How a goal ended. What was done for it is in the steps before. */
export const pursuedSchema = z.object({
  ending: goalEndingSchema,
  steps: z.int().describe("How often the model chose"),
  cost: costSchema,
  proof: z.string().optional().describe("What the screen showed of the goal"),
  answer: z.string().optional().describe("The model's own words"),
  variables: z.record(z.string(), z.string()).describe("What stands in the journal for each that was used"),
  obstacles: z.array(obstacleSchema).optional().describe("The known dialogs that were dismissed on the way"),
});

export type Choice = z.infer<typeof choiceSchema>;
export type Piece = z.infer<typeof pieceSchema>;
export type Advice = z.infer<typeof adviceSchema>;
export type Cost = z.infer<typeof costSchema>;
export type GoalEnding = z.infer<typeof goalEndingSchema>;
export type Pursued = z.infer<typeof pursuedSchema>;

export const NO_COST: Cost = { questions: 0, inputTokens: 0, outputTokens: 0, bytesSent: 0, pictures: 0 };

/** The cost with one more question. One that was never sent has no usage. */
export function costWith(cost: Cost, usage: Usage | undefined, hadPicture: boolean): Cost {
  if (!usage) return cost;
  return {
    questions: cost.questions + 1,
    inputTokens: cost.inputTokens + usage.inputTokens,
    outputTokens: cost.outputTokens + usage.outputTokens,
    bytesSent: cost.bytesSent + usage.bytesSent,
    pictures: cost.pictures + Number(hadPicture),
  };
}

export function tokensOf({ inputTokens, outputTokens }: Cost): number {
  return inputTokens + outputTokens;
}
