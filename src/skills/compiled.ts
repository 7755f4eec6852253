import { z } from "zod";
import { firstIssue } from "../model/issues.js";
import { isObject, tryJson } from "../model/json.js";
import { guardSchema, type Step } from "../model/step.js";

export const COMPILED_FORMAT = 1;

const compiledSchema = z.object({
  reprise: z.literal(COMPILED_FORMAT),
  source: z.object({ sha256: z.string(), compiledAt: z.string(), run: z.string() }),
  device: z.object({
    target: z.string(),
    windowWidth: z.number(),
    windowHeight: z.number(),
    orientation: z.enum(["portrait", "landscape"]),
  }),
  steps: z.array(
    z.object({ index: z.int(), type: z.string(), label: z.string(), guard: guardSchema.optional() }),
  ),
});

/** What a recording adds to a skill's text. The text stays the source of the steps themselves. */
export type Compiled = z.infer<typeof compiledSchema>;

export function compiledPathOf(skillPath: string): string {
  return `${skillPath.replace(/\.md$/i, "")}.compiled.json`;
}

/** A skill's steps with their guards, or why the compiled file cannot be used. */
export function withGuards(
  steps: Step[],
  sha256: string,
  text: string,
): { steps: Step[]; recordedOn: string } | string {
  const json = tryJson(text);
  if (!isObject(json)) return "it is not valid JSON";
  if (json.reprise === undefined) return "another program wrote it";
  if (typeof json.reprise === "number" && json.reprise > COMPILED_FORMAT) return "a newer reprise wrote it";
  const parsed = compiledSchema.safeParse(json);
  if (!parsed.success) return `it is damaged (${firstIssue(parsed.error)})`;
  const { source, device, steps: recorded } = parsed.data;
  const fits =
    recorded.length === steps.length && steps.every(({ type }, index) => recorded[index]?.type === type);
  if (source.sha256 !== sha256 || !fits) return "the skill has changed since it was compiled";
  return {
    steps: steps.map((step, index) => ({ ...step, guard: recorded[index]?.guard })),
    recordedOn: device.target,
  };
}
