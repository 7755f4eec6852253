import { z } from "zod";
import {
  buttonSchema,
  clickShape,
  directionSchema,
  gestureShapes,
  modifierSchema,
  notchShape,
  sealableSchema,
  type Action,
} from "./action.js";
import { choreShapes } from "./chore.js";
import { boxSchema, pointSchema, roleSchema, sourceSchema, whichWindowSchema } from "./screen.js";

const labelSchema = z.object({
  text: z.string(),
  role: roleSchema.optional(),
  near: z.string().optional().describe("The row or card that holds it, or a text on its line"),
  index: z.int().min(1).optional().describe("Which of several matches, from 1, in reading order"),
});

const aimSchema = z.union([labelSchema, z.object({ ref: z.string() }), z.object({ at: pointSchema })]);

/** What a compiled skill recorded about a step. Playback waits until it holds. */
const guardSchema = z.object({
  title: z.string().optional().describe("The title of the screen that the step starts on"),
  texts: z.array(z.string()).optional().describe("Some of that screen's texts"),
  fresh: z.array(z.string()).optional().describe("Those that the action before brought"),
  stale: z.array(z.string()).optional().describe("Texts that the action before took away"),
  dialog: z
    .union([z.string(), z.boolean()])
    .optional()
    .describe("The title of the dialog in front; true if the title may vary, false if there was none"),
  follows: z
    .string()
    .optional()
    .describe("After a scroll, which never stops twice in one place: the label before its element"),
  varies: z.boolean().optional().describe("A variable came before, so that screen may hold other data"),
  repeats: z.boolean().optional().describe("The action before touched the same label"),
  element: z
    .object({
      text: z.string(),
      role: roleSchema,
      at: pointSchema,
      parent: z.string().optional(),
      twins: z.int(),
    })
    .optional()
    .describe("What it touches, or the field that it types into"),
  role: roleSchema.optional().describe("All that is known of that element, where its label is a variable"),
  pictured: z.boolean().optional().describe("That screen can be known by its pixels"),
  leadsTo: z.string().optional().describe("The gist of the screen after it"),
  still: z.boolean().optional().describe("It changed nothing that showed"),
});

/** A dialog that may get in the way, in words, and the label that dismisses it. */
export const obstacleSchema = z.object({ trigger: z.string(), label: z.string() });

export const checkedStates = ["checked", "unchecked", "selected"] as const;

/** How a step of a scenario finds what it names. */
const seekSchema = z.object({
  selector: z.literal(true).optional().describe("It is on a page, and its labels are selectors"),
  last: z.boolean().optional().describe("Of several matches the last is meant"),
  contains: z.string().optional().describe("A check is about this text within the match"),
  into: z.string().optional().describe("The selector of the field whose value typing replaces"),
  timeoutSeconds: z.number().optional(),
});

function verb<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({
    type: z.literal(type),
    ...shape,
    guard: guardSchema.optional(),
    seek: seekSchema.optional(),
  });
}

export const networkModeSchema = z.enum([
  "airplane_on",
  "airplane_off",
  "wifi_on",
  "wifi_off",
  "cellular_on",
  "cellular_off",
]);

/** The desktop tools' pictures, which are JPEG: a pixel for each point, or the display's own pixels. */
export const pictureStyleSchema = z.enum(["view", "zoom"]);

const looking = {
  settleMs: z.number().optional(),
  picture: z.boolean(),
  source: sourceSchema.optional(),
  window: whichWindowSchema.optional(),
};
const size = z.int().min(0);
const outsideFields = z.boolean().optional().describe("What a field holds does not count");

/** The actions that can be timed. */
export const timedSchema = z.discriminatedUnion("type", [
  verb("tap", { aim: aimSchema }),
  verb("double_tap", { aim: aimSchema }),
  verb("long_press", { aim: aimSchema, durationMs: z.number().optional() }),
  verb("click", { aim: aimSchema, ...clickShape }),
  verb("hover", { aim: aimSchema }),
  verb("nudge", gestureShapes.nudge),
  verb("wheel", { over: aimSchema.optional(), ...notchShape }),
  verb("drag", {
    from: aimSchema,
    to: aimSchema,
    durationMs: z.number().optional(),
    button: buttonSchema.optional(),
  }),
  verb("touch", gestureShapes.touch),
  verb("hold_keys", gestureShapes.hold_keys),
  verb("pinch", gestureShapes.pinch),
  verb("rotate", gestureShapes.rotate),
  verb("type", { text: sealableSchema, paste: z.boolean().optional() }),
  verb("press_key", { key: sealableSchema, modifiers: z.array(modifierSchema), times: z.int().optional() }),
  verb("swipe", {
    path: z.union([directionSchema, z.object({ from: pointSchema, to: pointSchema })]),
    durationMs: z.number().optional(),
  }),
  verb("scroll_to", { label: z.string(), direction: directionSchema, maxScrolls: z.int().optional() }),
  verb("launch", { name: z.string() }),
  verb("open_url", { url: sealableSchema }),
  verb("back", {}),
  verb("home", {}),
  verb("shake", {}),
  verb("spotlight", {}),
  verb("app_switcher", {}),
]);

const waitSchema = verb("wait_for", {
  label: z.string(),
  gone: z.boolean().optional(),
  outsideFields,
  timeoutSeconds: z.number().optional(),
});

/** The steps of a scenario that touch no screen. */
const choreSchema = z.discriminatedUnion("type", [
  verb("spawn", choreShapes.spawn),
  verb("wait_port", choreShapes.wait_port),
  verb("kill", choreShapes.kill),
  verb("assert_log", choreShapes.assert_log),
  verb("assert_log_clean", choreShapes.assert_log_clean),
  verb("http", choreShapes.http),
  verb("judge", choreShapes.judge),
  verb("cross_surface", choreShapes.cross_surface),
  verb("report", choreShapes.report),
  verb("assert_page_clean", choreShapes.assert_page_clean),
]);

/** The one language of live calls, batches and skills. A block's steps follow it in the same flat list. */
export const stepSchema = z.discriminatedUnion("type", [
  ...timedSchema.options,
  ...choreSchema.options,
  verb("focus", { name: z.string().describe("A window's title or app, or its id") }),
  verb("reset_app", { name: z.string() }),
  verb("set_network", { mode: networkModeSchema }),
  verb("clear_field", {}),
  verb("measure", {
    name: z.string(),
    action: z.discriminatedUnion("type", [...timedSchema.options, waitSchema]),
    label: z.string().describe("The clock stops when this shows"),
    maxSeconds: z.number().optional(),
  }),
  waitSchema,
  verb("assert_visible", { label: z.string(), state: z.enum(checkedStates).optional(), outsideFields }),
  verb("assert_not_visible", { label: z.string() }),
  verb("look", looking),
  verb("survey", looking),
  verb("start_recording", { path: z.string().optional() }),
  verb("stop_recording", {}),
  verb("screenshot", {
    name: z.string().optional(),
    settleMs: z.number().optional(),
    scale: z.number().optional(),
    region: boxSchema.optional(),
    window: z.string().optional(),
    style: pictureStyleSchema.optional(),
  }),
  verb("target", { name: z.string() }),
  verb("mark", { label: z.string() }),
  verb("condition", { label: z.string(), negated: z.boolean().optional(), ifSteps: size, elseSteps: size }),
  verb("repeat", {
    label: z.string().optional().describe("It goes on while this shows"),
    negated: z.boolean().optional(),
    max: size,
    bodySteps: size,
  }),
  verb("scene", {
    skill: z.string(),
    budget: z.object({ frames: z.int(), tokens: z.int(), seconds: z.int() }).partial(),
    decider: z.string().optional(),
  }),
  verb("remember", { text: z.string() }),
  verb("prose", { text: z.string(), verb: z.string().optional().describe("What a YAML file called it") }),
]);

export type Label = z.infer<typeof labelSchema>;
export type Aim = z.infer<typeof aimSchema>;
export type NetworkMode = z.infer<typeof networkModeSchema>;
export type TimedStep = z.infer<typeof timedSchema>;
export type Chore = z.infer<typeof choreSchema>;
export type Seek = z.infer<typeof seekSchema>;
export type Obstacle = z.infer<typeof obstacleSchema>;
export type Guard = z.infer<typeof guardSchema>;
export type Step = z.infer<typeof stepSchema>;
export type StepOf<Type extends Step["type"]> = Extract<Step, { type: Type }>;

export type Press = StepOf<"tap" | "double_tap" | "long_press" | "click" | "hover">;

/** The tool whose permission a step needs, for each step that changes anything. */
export const toolOfStep: Partial<Record<Step["type"], string>> = {
  tap: "tap",
  double_tap: "double_tap",
  long_press: "long_press",
  click: "click",
  hover: "move",
  nudge: "move",
  wheel: "scroll",
  focus: "focus",
  drag: "drag",
  touch: "touch",
  hold_keys: "hold_keys",
  pinch: "pinch",
  rotate: "rotate",
  type: "type_text",
  press_key: "press_key",
  swipe: "swipe",
  scroll_to: "scroll_to",
  launch: "launch_app",
  reset_app: "reset_app",
  open_url: "open_url",
  back: "press_back",
  home: "press_home",
  shake: "shake",
  spotlight: "spotlight",
  app_switcher: "press_app_switcher",
  set_network: "set_network",
  measure: "measure",
  clear_field: "press_key",
  target: "switch_target",
};

const renamedActions = {
  key: "press_key",
  scroll: "scroll_to",
  reset: "reset_app",
  open: "open_url",
} as const;

/** The kind of step that asks for an action. */
export function stepOfAction(kind: Action["kind"]): Step["type"] {
  return kind === "key" || kind === "scroll" || kind === "reset" || kind === "open"
    ? renamedActions[kind]
    : kind;
}

/** Steps that touch one element or point. */
export function isPress(step: Step): step is Press {
  return "aim" in step;
}

export function isChore(step: Step): step is Chore {
  return Object.hasOwn(choreShapes, step.type);
}

export function isCheck(step: Step): step is StepOf<"wait_for" | "assert_visible" | "assert_not_visible"> {
  return step.type === "wait_for" || step.type === "assert_visible" || step.type === "assert_not_visible";
}

/** The checks that pass when their label is not shown. */
export function expectsAbsence(step: Step): boolean {
  return step.type === "assert_not_visible" || (step.type === "wait_for" && step.gone === true);
}

/** Steps that lead to the same place, whatever the device showed before. */
export function startsAfresh(
  step: Step,
): step is StepOf<"launch" | "reset_app" | "open_url" | "home" | "focus"> {
  return /^(launch|reset_app|open_url|home|focus)$/.test(step.type);
}

const textKeys = new Set(["text", "near", "label", "name", "url", "title"]);

/** A copy of the step with each of its free texts changed. Its structure cannot change. */
export function mapStepTexts(step: Step, change: (text: string) => string): Step {
  return mapTexts(step, textKeys, change);
}

/** A copy of a JSON value in which each string under one of `keys` is changed. */
export function mapTexts<Value>(value: Value, keys: Set<string>, change: (text: string) => string): Value {
  const visit = (node: unknown, key: string): unknown => {
    if (typeof node === "string") return keys.has(key) ? change(node) : node;
    if (Array.isArray(node)) return node.map((item) => visit(item, key));
    if (typeof node !== "object" || node === null) return node;
    return Object.fromEntries(Object.entries(node).map(([name, item]) => [name, visit(item, name)]));
  };
  return visit(value, "") as Value;
}

/** A plain click is a tap, which every target, map and skill knows. */
export function clickStep(aim: Aim, how: Omit<StepOf<"click">, "type" | "aim">): Step {
  const isPlain = how.button === "left" && how.count === 1 && how.holdMs === undefined;
  return isPlain ? { type: "tap", aim } : { type: "click", aim, ...how };
}

/** What a step points at, if at one thing. */
export function aimOfStep(step: Step): Aim | undefined {
  return isPress(step) ? step.aim : step.type === "wheel" ? step.over : undefined;
}
