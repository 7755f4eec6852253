import { z } from "zod";
import { handleSchema } from "./action.js";
import { guideSchema } from "./guide.js";
import { appMapSchema } from "./map.js";
import { patternsSchema } from "./pattern.js";
import { stepSchema } from "./step.js";

export const strategySchema = z.enum(["mobile", "social", "desktop"]);

/** What a call asks of the explorer. */
export interface ExploreOrder {
  app: string;
  goals: string[];
  maxDepth: number;
  maxScreens: number;
  maxSeconds: number;
  strategy?: z.infer<typeof strategySchema>;
  depthFirst: boolean;
  seed?: number;
  /** False: it goes on from the app's map. */
  fresh: boolean;
  calibrates: boolean;
}

/** What holds for each action that is taken in an app's name. */
export const scopeSchema = z.object({
  app: z.string().describe("Its perApp rules apply"),
  origin: z.string().optional().describe("A browser may not leave this site, or change anything on it"),
  signsIn: z.boolean().optional().describe("But it may send a sign-in form"),
});

/** All that the machines are told before they walk an app. */
export const briefSchema = z.object({
  ...scopeSchema.omit({ signsIn: true }).shape,
  device: z.enum(["phone", "browser", "window"]),
  opening: z.array(stepSchema).describe("What brings the app to its first screen"),
  skip: z.array(z.string()),
  credentials: z.array(z.object({ key: z.string(), variable: z.string(), text: handleSchema })),
  guide: guideSchema.optional(),
  patterns: patternsSchema.optional(),
  mostUnclassified: z.number().optional().describe("The share of the first screen that may fit no pattern"),
  known: appMapSchema.optional(),
  warnings: z.array(z.string()),
});

const endingSchema = z.enum(["exhausted", "goal", "screens", "time", "lost", "cancelled", "failed"]);

/** How an exploration ended. Its screens and ways are the facts before it. */
export const exploredSchema = z.object({
  ...briefSchema.pick({ app: true, origin: true, device: true, opening: true, skip: true, guide: true })
    .shape,
  ...appMapSchema.pick({ start: true, interruptions: true, runs: true }).shape,
  target: z.string(),
  ending: endingSchema,
  complete: z.boolean().describe("No control that may be tapped is left untried"),
  fresh: z.boolean(),
  actions: z.int().describe("Those after the app was first opened"),
  goals: z.array(z.object({ goal: z.string(), place: z.int().optional() })),
  hints: z.record(z.string(), z.array(z.string())).describe("Those of each recipe that was matched"),
  notes: z.array(z.string()),
});

export type Scope = z.infer<typeof scopeSchema>;
export type Brief = z.infer<typeof briefSchema>;
export type Ending = z.infer<typeof endingSchema>;
export type Explored = z.infer<typeof exploredSchema>;
