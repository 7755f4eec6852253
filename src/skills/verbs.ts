import { z } from "zod";
import { directionSchema } from "../model/action.js";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import { roleSchema } from "../model/screen.js";
import { checkedStates, type Step } from "../model/step.js";
import { suggestion } from "../model/suggest.js";
import { KEYS_HELP, parseChord } from "./keys.js";

const text = z.union([z.string(), z.number().transform(String)]).pipe(z.string().min(1));
const number = z.coerce.number().min(0);
const count = number.pipe(z.int().min(1));
const point = z.tuple([number, number]).transform(([x, y]) => ({ x, y }));
const flag = z.union([z.boolean(), z.stringbool()]);

/** A verb's value is its main field alone, or a map of all its fields. */
function fields<Shape extends z.ZodRawShape>(main: keyof Shape, shape: Shape) {
  const asMap = (value: unknown) => (typeof value === "object" && value !== null ? value : { [main]: value });
  return z.preprocess(asMap, z.strictObject(shape));
}

const tapAtPoint = z
  .string()
  .regex(/^@\s*\d+(\.\d+)?\s*,\s*\d+(\.\d+)?$/)
  .transform((value): unknown => value.slice(1).split(","))
  .pipe(point);

const tapFields = fields("text", {
  text: text.optional(),
  role: roleSchema.optional(),
  near: text.optional(),
  index: count.optional(),
  ref: text.optional(),
  x: number.optional(),
  y: number.optional(),
});

function readTap(value: unknown): Step {
  const at = tapAtPoint.safeParse(value).data;
  if (at) return { type: "tap", aim: { at } };
  const { text, ref, x, y, ...choice } = tapFields.parse(value);
  if (text !== undefined) return { type: "tap", aim: { text, ...choice } };
  if (ref !== undefined) return { type: "tap", aim: { ref } };
  if (x !== undefined && y !== undefined) return { type: "tap", aim: { at: { x, y } } };
  throw new InputError('tap needs a label, such as tap: "General", or a point, such as tap: "@120,340".');
}

function readKey(value: unknown): Step {
  const chord = parseChord(text.parse(value));
  if (!chord) throw new InputError(`press_key takes ${KEYS_HELP}, with modifiers joined by "+".`);
  return { type: "press_key", ...chord };
}

function readSwipe(value: unknown): Step {
  if (typeof value === "string") return { type: "swipe", path: directionSchema.parse(value.toLowerCase()) };
  const { from, to, duration } = z
    .strictObject({ from: point, to: point, duration: count.optional() })
    .parse(value);
  return { type: "swipe", path: { from, to }, durationMs: duration };
}

const scrollFields = fields("label", {
  label: text,
  direction: directionSchema.default("up"),
  max: count.optional(),
});
const waitFields = fields("label", { label: text, gone: flag.optional(), timeout: number.optional() });
const assertFields = fields("label", { label: text, state: z.enum(checkedStates).optional() });

const readers: Record<string, (value: unknown) => Step> = {
  tap: readTap,
  type: (value) => ({ type: "type", text: text.parse(value) }),
  press_key: readKey,
  swipe: readSwipe,
  scroll_to: (value) => {
    const { label, direction, max } = scrollFields.parse(value);
    return { type: "scroll_to", label, direction, maxScrolls: max };
  },
  launch: (value) => ({ type: "launch", name: text.parse(value) }),
  reset_app: (value) => ({ type: "reset_app", name: text.parse(value) }),
  open_url: (value) => ({ type: "open_url", url: text.parse(value) }),
  back: () => ({ type: "back" }),
  press_back: () => ({ type: "back" }),
  home: () => ({ type: "home" }),
  press_home: () => ({ type: "home" }),
  wait_for: (value) => {
    const { label, gone, timeout } = waitFields.parse(value);
    return { type: "wait_for", label, gone: gone || undefined, timeoutSeconds: timeout };
  },
  assert_visible: (value) => ({ type: "assert_visible", ...assertFields.parse(value) }),
  assert_not_visible: (value) => ({ type: "assert_not_visible", label: text.parse(value) }),
  screenshot: (value) => ({ type: "screenshot", name: text.parse(value) }),
  switch_target: (value) => ({ type: "target", name: text.parse(value) }),
};

export const verbs = Object.keys(readers);

/** The step that `verb: value` means. Its errors never repeat the value, which may be a secret. */
export function readVerb(verb: string, value: unknown): Step {
  const read = verbs.includes(verb) ? readers[verb] : undefined;
  if (!read)
    throw new InputError(
      `"${verb}" is not a verb.${suggestion(verb, verbs)} The verbs: ${verbs.join(", ")}.`,
    );
  try {
    return read(value);
  } catch (error) {
    throw error instanceof z.ZodError ? new InputError(`${verb}: ${firstIssue(error)}.`) : error;
  }
}

/** The `verb: value` form of a step, which can hold any text. */
export function writeVerb(step: Step): [verb: string, value: unknown] {
  switch (step.type) {
    case "tap":
      return ["tap", "at" in step.aim ? `@${step.aim.at.x},${step.aim.at.y}` : step.aim];
    case "type":
    case "prose":
      return [step.type, step.text];
    case "press_key":
      return ["press_key", typeof step.key === "string" ? [step.key, ...step.modifiers].join("+") : step.key];
    case "swipe": {
      if (typeof step.path === "string") return ["swipe", step.path];
      const { from, to } = step.path;
      return ["swipe", { from: [from.x, from.y], to: [to.x, to.y], duration: step.durationMs }];
    }
    case "scroll_to":
      return ["scroll_to", { label: step.label, direction: step.direction, max: step.maxScrolls }];
    case "wait_for":
      return ["wait_for", { label: step.label, gone: step.gone, timeout: step.timeoutSeconds }];
    case "assert_visible":
      return ["assert_visible", { label: step.label, state: step.state }];
    case "assert_not_visible":
    case "mark":
      return [step.type, step.label];
    case "open_url":
      return ["open_url", step.url];
    case "launch":
    case "reset_app":
    case "screenshot":
      return [step.type, step.name];
    case "target":
      return ["switch_target", step.name];
    case "back":
    case "home":
    case "look":
      return [step.type, true];
  }
}
