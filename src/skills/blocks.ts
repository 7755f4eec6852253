import { z } from "zod";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import { isObject } from "../model/json.js";
import { DEEPEST_BLOCK, MOST_PASSES } from "../model/limits.js";
import type { Step, StepOf } from "../model/step.js";
import { BLOCKS_TOO_DEEP } from "./bounds.js";
import { mainFieldOf, readVerb } from "./verbs.js";

export type Path = (string | number)[];

/** A step, and the way to it in the value that it was read from. */
export interface Placed {
  step: Step;
  path: Path;
}

/** A fault in a list of steps, with the way to it. */
export class StepFault extends InputError {
  constructor(
    message: string,
    readonly path: Path,
  ) {
    super(message);
  }
}

const label = z.string().min(1).optional();
const passes = z.coerce.number().pipe(z.int().min(1).max(MOST_PASSES)).optional();
const list = z.array(z.unknown(), "expected a list of steps").min(1);

const conditionSchema = z
  .strictObject({ if_visible: label, if_not_visible: label, then: list, else: list.optional() })
  .refine(
    (block) => !block.if_visible !== !block.if_not_visible,
    "give one of if_visible and if_not_visible",
  );
const repeatSchema = z
  .strictObject({ while_visible: label, until_visible: label, times: passes, max: passes, steps: list })
  .refine(
    (block) => [block.while_visible, block.until_visible, block.times].filter(Boolean).length === 1,
    "give one of while_visible, until_visible and times",
  )
  .refine((block) => block.times ?? block.max, "give max, the most passes that it may make");

function lowerKeys(value: unknown): unknown {
  if (!isObject(value) || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toLowerCase(), item]));
}

/** Reads a list of `verb: value` maps and phrases, with their blocks, into one flat list. */
export function readSteps(items: unknown[], phrase: (line: string) => Step[], path: Path = []): Placed[] {
  return items.flatMap((item, index) => {
    const here = [...path, index];
    try {
      if (typeof item === "string") return phrase(item).map((step) => ({ step, path: here }));
      return readItem(lowerKeys(item), phrase, here);
    } catch (error) {
      throw error instanceof InputError && !(error instanceof StepFault)
        ? new StepFault(error.message, here)
        : error;
    }
  });
}

function readItem(item: unknown, phrase: (line: string) => Step[], path: Path): Placed[] {
  const [entry, ...beside] = isObject(item) && !Array.isArray(item) ? Object.entries(item) : [];
  if (!entry)
    throw new InputError('This is not a step. Write one verb and its value, as in: tap: "General".');
  const [verb, written] = entry;
  const fields = isObject(written) ? lowerKeys(written) : written ? { [mainFieldOf(verb)]: written } : {};
  const value =
    beside.length > 0 ? { ...(fields as object), ...Object.fromEntries(beside) } : lowerKeys(written);
  if (verb !== "condition" && verb !== "repeat") return [{ step: readVerb(verb, value), path }];
  if (path.filter((part) => part === "condition" || part === "repeat").length >= DEEPEST_BLOCK)
    throw new InputError(BLOCKS_TOO_DEEP);
  const inner = (key: string, steps: unknown[] = []) => readSteps(steps, phrase, [...path, verb, key]);
  const checked = <Block>(schema: z.ZodType<Block>): Block => {
    const parsed = schema.safeParse(value);
    if (!parsed.success) throw new InputError(`${verb}: ${firstIssue(parsed.error)}.`);
    return parsed.data;
  };
  if (verb === "condition") {
    const block = checked(conditionSchema);
    const [ifs, elses] = [inner("then", block.then), inner("else", block.else)];
    const step = conditionOn(block.if_visible ?? block.if_not_visible ?? "", !block.if_visible);
    return [{ step: { ...step, ifSteps: ifs.length, elseSteps: elses.length }, path }, ...ifs, ...elses];
  }
  const { while_visible, until_visible, times = Infinity, max = Infinity, steps } = checked(repeatSchema);
  const body = inner("steps", steps);
  const step = repeatOn(while_visible ?? until_visible, !!until_visible, Math.min(times, max));
  return [{ step: { ...step, bodySteps: body.length }, path }, ...body];
}

export function conditionOn(text: string, negated: boolean): StepOf<"condition"> {
  return { type: "condition", label: text, negated: negated || undefined, ifSteps: 0, elseSteps: 0 };
}

export function repeatOn(text: string | undefined, negated: boolean, max: number): StepOf<"repeat"> {
  if (!(max >= 1 && max <= MOST_PASSES))
    throw new InputError(`A Repeat needs its most passes, from 1 to ${MOST_PASSES}, as in: (max 10).`);
  return { type: "repeat", label: text, negated: negated || undefined, max, bodySteps: 0 };
}
