import { z } from "zod";
import { sizeSchema } from "./screen.js";

/** Each metric, with the key under which a file gives its threshold. Only `min` is a floor. */
export const metricKeys = {
  fingerprint_similarity: "min",
  judge_score_swing: "max_delta",
  response_levenshtein_pct: "max",
  step_latency_pct_increase: "max",
  scene_tokens_pct_increase: "max",
  scene_frames_pct_increase: "max",
} as const;

export type Metric = keyof typeof metricKeys;

const metricSchema = z.enum(Object.keys(metricKeys) as [Metric, ...Metric[]]);

export const thresholdsSchema = z.partialRecord(
  z.enum([...metricSchema.options, "latency_slack_ms"]),
  z.number(),
);

/** What a passing run showed. Judges and scenes go by their step's path, and measurements by name. */
export const readingsSchema = z.object({
  judge_scores: z.record(z.string(), z.number()).default({}),
  responses: z.record(z.string(), z.string()).default({}),
  metrics: z.record(z.string(), z.number()).default({}),
  scenes: z
    .record(
      z.string(),
      z.looseObject({ frames: z.number(), total_tokens: z.number(), model: z.string().nullish() }),
    )
    .default({}),
});

export const fingerprintSchema = z.object({
  hash: z.string().optional().describe("Only in a file"),
  iconCount: z.number(),
  structuralTexts: z.array(z.string()),
});

/** The screens that a phone block came to. */
export const tourSchema = z.object({
  size: sizeSchema,
  screens: z.record(z.string(), fingerprintSchema).describe("By the place of each step in its block"),
});

export const findingSchema = z.object({
  metric: z.enum([
    ...metricSchema.options,
    ...["declared", "negation", "screen_unobserved", "screen_unreferenced"],
    ...["compiled_source_changed", "compiled_device_changed"],
  ] as const),
  observed: z.number().optional(),
  threshold: z.number().optional(),
  detail: z.string(),
});

export type Thresholds = z.infer<typeof thresholdsSchema>;
export type Readings = z.infer<typeof readingsSchema>;
export type Fingerprint = z.infer<typeof fingerprintSchema>;
export type Tour = z.infer<typeof tourSchema>;
export type Finding = z.infer<typeof findingSchema>;
