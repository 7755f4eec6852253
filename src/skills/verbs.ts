import { z } from "zod";
import { directionSchema, touchPhaseSchema } from "../model/action.js";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import { isObject } from "../model/json.js";
import { roleSchema } from "../model/screen.js";
import { checkedStates, networkModeSchema, type Aim, type Step } from "../model/step.js";
import { suggestion } from "../model/suggest.js";
import { heldKeys, KEYS_HELP, parseChord } from "./keys.js";

const text = z.union([z.string(), z.number().transform(String)]).pipe(z.string().min(1));
const number = z.coerce.number().min(0);
const count = number.pipe(z.int().min(1));
const point = z.tuple([number, number]).transform(([x, y]) => ({ x, y }));
const milliseconds = count.pipe(z.int().max(60_000));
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

function readAim(value: unknown): Aim {
  const at = tapAtPoint.safeParse(value).data;
  if (at) return { at };
  const { text, ref, x, y, ...choice } = tapFields.parse(value);
  if (text !== undefined) return { text, ...choice };
  if (ref !== undefined) return { ref };
  if (x !== undefined && y !== undefined) return { at: { x, y } };
  throw new InputError('A touch needs a label, such as tap: "General", or a point, such as tap: "@120,340".');
}

function readLongPress(value: unknown): Step {
  if (!isObject(value)) return { type: "long_press", aim: readAim(value) };
  const { duration, ...aim } = value;
  return { type: "long_press", aim: readAim(aim), durationMs: milliseconds.optional().parse(duration) };
}

function readMeasure(value: unknown): Step {
  const { name, until, max, ...rest } = z
    .looseObject({ name: text.default("measure"), until: text, max: number.optional() })
    .parse(value);
  const [entry, ...others] = Object.entries(rest);
  const action = entry && others.length === 0 ? readVerb(...entry) : undefined;
  if (action?.type !== "tap" && action?.type !== "launch" && action?.type !== "press_key")
    throw new InputError(
      'measure takes one of tap, launch and press_key, as in { tap: "Go", until: "Ready" }.',
    );
  return { type: "measure", name, action, label: until, maxSeconds: max };
}

function readKey(value: unknown): Step {
  const chord = parseChord(text.parse(value));
  if (!chord) throw new InputError(`press_key takes ${KEYS_HELP}, with modifiers joined by "+".`);
  return { type: "press_key", ...chord };
}

function readSwipe(value: unknown): Step {
  if (typeof value === "string") return { type: "swipe", path: directionSchema.parse(value.toLowerCase()) };
  const { from, to, duration } = z
    .strictObject({ from: point, to: point, duration: milliseconds.optional() })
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

const dragFields = z.strictObject({ from: z.unknown(), to: z.unknown(), duration: milliseconds.optional() });
const touchFields = fields("phase", {
  phase: touchPhaseSchema,
  at: point.optional(),
  duration: milliseconds.optional(),
}).refine(({ phase, at }) => at || phase === "end" || phase === "cancel", "begin and move need at: [x, y]");
const holdFields = z.strictObject({
  keys: z.array(text).min(1).max(6),
  duration: milliseconds.default(1000),
  drag: z
    .strictObject({ from: point, to: point, button: z.enum(["left", "right"]).default("left") })
    .optional(),
});
const twoFingers = { at: point, duration: milliseconds.default(500) };
const pinchFields = z.strictObject({ ...twoFingers, scale: number.pipe(z.number().min(0.1).max(10)) });
const rotateFields = z.strictObject({ ...twoFingers, degrees: z.coerce.number().min(-360).max(360) });

function timed<Fields extends { duration?: number }>({ duration, ...rest }: Fields) {
  return { ...rest, durationMs: duration as Fields["duration"] };
}

const readers: Record<string, (value: unknown) => Step> = {
  tap: (value) => ({ type: "tap", aim: readAim(value) }),
  double_tap: (value) => ({ type: "double_tap", aim: readAim(value) }),
  long_press: readLongPress,
  drag: (value) => {
    const { from, to, duration } = dragFields.parse(value);
    return { type: "drag", from: readAim(from), to: readAim(to), durationMs: duration };
  },
  touch: (value) => ({ type: "touch", ...timed(touchFields.parse(value)) }),
  hold_keys: (value) => {
    const held = holdFields.parse(value);
    return { type: "hold_keys", ...timed(held), keys: heldKeys(held.keys) };
  },
  pinch: (value) => ({ type: "pinch", ...timed(pinchFields.parse(value)) }),
  rotate: (value) => ({ type: "rotate", ...timed(rotateFields.parse(value)) }),
  shake: () => ({ type: "shake" }),
  spotlight: () => ({ type: "spotlight" }),
  app_switcher: () => ({ type: "app_switcher" }),
  set_network: (value) => ({ type: "set_network", mode: networkModeSchema.parse(value) }),
  measure: readMeasure,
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
