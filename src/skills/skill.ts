import { z } from "zod";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import type { Step } from "../model/step.js";

export interface Note {
  /** The index of the step that it stands before. */
  before: number;
  text: string;
}

export function notesByStep(notes: Note[]): Map<number, string[]> {
  const texts = new Map<number, string[]>();
  for (const { before, text } of notes) if (!texts.get(before)?.push(text)) texts.set(before, [text]);
  return texts;
}

/** A skill, whichever format it is written in. */
export interface Skill {
  name?: string;
  /** Several are separated by commas. */
  app?: string;
  /** The prose before the steps. */
  description?: string;
  /** The other keys of its header, as they were. */
  extra?: Record<string, unknown>;
  steps: Step[];
  notes?: Note[];
  /** The sections after the steps. */
  appendix?: string;
}

export interface ParsedSkill extends Skill {
  /** The line of each step in its file, from 1. */
  lines: number[];
}

const optionalText = z
  .string()
  .nullish()
  .transform((text) => text?.trim() || undefined);

const headerSchema = z.looseObject({
  version: z
    .string()
    .regex(/^1(\.\d+)?$/, "only version 1 is known; update reprise")
    .optional(),
  name: optionalText,
  app: z.preprocess((apps) => (Array.isArray(apps) ? apps.join(", ") : apps), optionalText),
  description: optionalText,
  appendix: optionalText,
});

/** Throws `InputError`, with no place. */
export function readHeader(header: object): Omit<Skill, "steps"> {
  const known = (key: string) =>
    Object.hasOwn(headerSchema.shape, key.toLowerCase()) ? key.toLowerCase() : key;
  const parsed = headerSchema.safeParse(
    Object.fromEntries(Object.entries(header).map(([key, value]) => [known(key), value])),
  );
  if (!parsed.success) throw new InputError(`In the header, ${firstIssue(parsed.error)}.`);
  const { version, name, app, description, appendix, ...extra } = parsed.data;
  return { name, app, description, appendix, extra };
}

/** What a listing says of a skill. */
export function summaryOf({ description = "" }: Skill): string {
  return (
    description
      .split(/\n\s*\n/, 1)[0]
      ?.replace(/\s+/g, " ")
      .trim() ?? ""
  );
}
