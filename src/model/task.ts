import { z } from "zod";
import { usageSchema } from "./ask.js";
import { pageFaultSchema, surfaceSchema } from "./chore.js";
import { findingSchema, readingsSchema, thresholdsSchema, tourSchema } from "./drift.js";
import { originSchema } from "./scenario.js";

function kind<Kind extends string, Shape extends z.ZodRawShape>(name: Kind, shape: Shape) {
  return z.object({ kind: z.literal(name), ...shape });
}

/** The gateway takes commands, headers and paths from the loaded scenario, so no journal can supply one. */
const ofStep = { index: z.int().describe("Of the scenario's step") };
const id = z.string();

/** What a scenario asks of the world besides its screens. */
export const taskSchema = z.discriminatedUnion("kind", [
  kind("spawn", { ...ofStep, id }),
  kind("await_end", { ...ofStep, id }),
  kind("stop", { ...ofStep, id }),
  kind("await_port", { ...ofStep, port: z.int() }),
  kind("await_log", { ...ofStep, id }),
  kind("search_log", { ...ofStep, id }),
  kind("request", { ...ofStep, method: z.string(), url: z.string() }),
  kind("read", ofStep),
  kind("write", { ...ofStep, capture: z.int(), text: z.string() }),
  kind("score", { ...ofStep, text: z.string() }),
  kind("page_text", { ...ofStep, target: z.string(), capture: z.int().optional() }),
  kind("page_faults", { target: z.string() }),
  kind("watch", {}).describe("Lasts until a process ends"),
  kind("wind_up", { patient: z.boolean().describe("A process that is to end by itself gets the time") }),
  kind("keep", { readings: readingsSchema, tour: tourSchema.optional() }),
  kind("log_drift", { findings: z.array(findingSchema) }),
]);

export const processSchema = z.object({
  id,
  end: z
    .object({
      code: z.int().describe("128 + n for a signal"),
      signal: z.string().optional(),
      cause: z.enum(["itself", "stopped", "overdue"]),
    })
    .optional(),
  expectExit: z.int().optional(),
  lifeSeconds: z.number().optional(),
  tail: z.string().describe("The end of its log"),
});

/** What came of a task. Each fills the fields that are its own. */
export const reportSchema = z.object({
  processes: z.array(processSchema).optional(),
  shared: z.boolean().optional().describe("The process is the sample's, and was left as it is"),
  portWasOpen: z.boolean().optional(),
  reached: z.boolean().optional(),
  gaveUp: z.boolean().optional().describe("Nothing was left that could open the port"),
  texts: z
    .array(z.string())
    .optional()
    .describe("Files, a page's text, a process's output, or lines of a log"),
  response: z.object({ status: z.int(), lacks: z.array(z.string()), excerpt: z.string() }).optional(),
  scored: z.object({ reply: z.string(), model: z.string(), usage: usageSchema.optional() }).optional(),
  pageFaults: z.array(pageFaultSchema).optional(),
  files: z.array(z.string()).optional().describe("Those that were written"),
});

/** What the machines need of a scenario besides its steps. */
export const stagingSchema = z.object({
  origins: z.array(originSchema),
  targets: z.partialRecord(surfaceSchema, z.string()),
  thresholds: thresholdsSchema,
  baseline: readingsSchema.describe("Of its first pass, or the last that was accepted"),
  toured: z
    .record(z.string(), z.int())
    .describe("By a step's index, its place in the phone's block, where its screen counts"),
  tour: tourSchema.extend({ isStale: z.boolean().describe("The scenario has changed since") }).optional(),
});

export const judgedSchema = z.object({ text: z.string(), score: z.number(), model: z.string() });

export const rulingSchema = z.object({
  verdict: z.enum(["pass", "fail", "drift", "inconclusive"]),
  findings: z.array(findingSchema),
  notes: z.array(z.string()).describe("What else went wrong, or is worth knowing"),
  pictures: z.array(z.string()).describe("The frames that were taken after a failure"),
  files: z.array(z.string()).describe("The baselines and logs that were written"),
});

export type Task = z.infer<typeof taskSchema>;
export type TaskOf<Kind extends Task["kind"]> = Extract<Task, { kind: Kind }>;
export type ProcessFacts = z.infer<typeof processSchema>;
export type Report = z.infer<typeof reportSchema>;
export type Staging = z.infer<typeof stagingSchema>;
export type Judged = z.infer<typeof judgedSchema>;
export type Ruling = z.infer<typeof rulingSchema>;
