import { z } from "zod";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import type { Step } from "../model/step.js";
import { readSteps } from "./blocks.js";
import { inlineValue, unusualValue } from "./inline.js";
import { fingerFor, parsePhrase } from "./phrases.js";

export const NEWEST_MIRROIR_FORMAT = 6;

const mirroirStepSchema = z.object({
  index: z.int(),
  type: z.string(),
  label: z.string().nullish(),
  hints: z
    .looseObject({ scrollCount: z.number().nullish(), scrollDirection: z.string().nullish() })
    .nullish(),
});

const mirroirCompiledSchema = z.object({
  version: z.int().min(1).max(NEWEST_MIRROIR_FORMAT),
  source: z.looseObject({ sha256: z.string() }),
  steps: z.array(mirroirStepSchema).min(1),
});

export type MirroirStep = z.infer<typeof mirroirStepSchema>;

/** The steps of a compiled file of mirroir's. Its points and its sleeps are never used. Throws `InputError`. */
export function stepsOfMirroir(json: unknown): Step[] {
  const parsed = mirroirCompiledSchema.safeParse(json);
  if (!parsed.success) throw new InputError(`it is not as mirroir writes it (${firstIssue(parsed.error)})`);
  const { version, steps } = parsed.data;
  return steps
    .toSorted((one, other) => one.index - other.index)
    .flatMap((recorded) => {
      try {
        return readRecorded(recorded, version);
      } catch (error) {
        throw error instanceof InputError
          ? new InputError(`its step ${recorded.index}: ${error.message}`)
          : error;
      }
    });
}

function readRecorded({ type, label, hints }: MirroirStep, version: number): Step[] {
  const text = label ?? "";
  if (/^(tap|long_press)$/.test(type) && /^\s*(@|$)/.test(text))
    throw new InputError("it has a point and no label, and is not tapped blindly.");
  const isMap = /^(drag|measure|target|switch_target|scene)$/.test(type) && text.startsWith("{");
  const hasFields = /^(wait_for|long_press|press_key|condition|repeat)$/.test(type);
  let value = isMap ? inlineValue(type, text) : ((hasFields ? unusualValue(type, text) : undefined) ?? text);
  if (type === "scroll_to" && hints?.scrollDirection) {
    // From version 6 it names where the content lies, and no longer the way that the finger moves.
    const direction = version >= 6 ? fingerFor[hints.scrollDirection] : hints.scrollDirection;
    value = {
      label: text,
      direction,
      max: (hints.scrollCount ?? 0) > 5 ? (hints.scrollCount ?? 0) * 2 : undefined,
    };
  }
  const steps = readSteps([{ [type]: value }], parsePhrase).map(({ step }) => step);
  // A client can write this file, through save_compiled.
  if (steps.some((step) => step.type === "scene" && step.decider !== undefined))
    throw new InputError("it names a decider, and only a skill's own text may start a command.");
  return steps;
}
