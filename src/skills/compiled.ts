import { z } from "zod";
import { firstIssue } from "../model/issues.js";
import { elementSchema, screenSchema } from "../model/screen.js";
import { soundsSecret } from "../model/secret.js";
import { mapTexts, obstacleSchema } from "../model/step.js";
import { skillExtension } from "./formats.js";
import { fill, type Lookup } from "./variables.js";

export const COMPILED_FORMAT = 1;

const compiledSchema = z.object({
  reprise: z.literal(COMPILED_FORMAT),
  source: z.object({ sha256: z.string(), compiledAt: z.string(), run: z.string() }),
  device: z.object({
    target: z.string(),
    windowWidth: z.number(),
    windowHeight: z.number(),
    orientation: z.enum(["portrait", "landscape"]),
    ocr: z.boolean().optional(),
  }),
  /** What a model did for each prose step. `steps` has these phrases in that step's place. */
  expansions: z
    .array(
      z.object({ index: z.int(), steps: z.array(z.string()), obstacles: z.array(obstacleSchema).optional() }),
    )
    .optional(),
  steps: z.array(
    z.object({
      index: z.int(),
      type: z.string(),
      label: z.string(),
      /** The title of its screen, with variables in place of their values. */
      title: z.string().optional(),
      element: elementSchema.optional(),
      before: z.string().optional(),
      after: z.string().optional(),
    }),
  ),
  /** The screens of the passing run, with variables likewise. A `look` is a small grey PNG in base64, for one that was read by OCR. */
  screens: z.record(z.string(), z.object({ screen: screenSchema, look: z.string().optional() })),
});

/** What a recording adds to a skill's text. The text stays the source of the steps themselves, but for prose. */
export type Compiled = z.infer<typeof compiledSchema>;

export function compiledPathOf(skillPath: string): string {
  return `${skillPath.replace(skillExtension, "")}.compiled.json`;
}

/** One of our compiled files, or why it cannot be used. */
export function readCompiled(json: Record<string, unknown>): Compiled | string {
  if (typeof json.reprise === "number" && json.reprise > COMPILED_FORMAT) return "a newer reprise wrote it";
  const parsed = compiledSchema.safeParse(json);
  return parsed.success ? parsed.data : `it is damaged (${firstIssue(parsed.error)})`;
}

const screenTexts = new Set(["text", "value", "parent", "title", "url", "href", "dialog", "by"]);

export function mapScreenTexts<Value>(value: Value, change: (text: string) => string): Value {
  return mapTexts(value, screenTexts, change);
}

/** The recording as it would have been with these values. Its steps' titles keep their variables. */
export function withValues(compiled: Compiled, lookup: Lookup): Compiled {
  const filled = <Value>(value: Value) =>
    mapScreenTexts(value, (text) => fill(text, (name) => (soundsSecret(name) ? undefined : lookup(name))));
  const steps = compiled.steps.map((step) => ({ ...step, element: filled(step.element) }));
  return { ...compiled, steps, screens: filled(compiled.screens) };
}

/** The file's text, piece by piece. It has a line for each step and each screen, so that a change is easy to review. */
export function* compiledText(
  head: Omit<Compiled, "steps" | "screens">,
  steps: Iterable<Compiled["steps"][number]>,
  screens: Iterable<[string, Compiled["screens"][string]]>,
): Generator<string> {
  function* block<Item>(items: Iterable<Item>, line: (item: Item) => string) {
    let lead = "";
    for (const item of items) {
      yield `${lead}    ${line(item)}`;
      lead = ",\n";
    }
  }
  yield `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "steps": [\n`;
  yield* block(steps, (step) => JSON.stringify(step));
  yield `\n  ],\n  "screens": {\n`;
  yield* block(screens, ([id, kept]) => `${JSON.stringify(id)}: ${JSON.stringify(kept)}`);
  yield "\n  }\n}\n";
}
