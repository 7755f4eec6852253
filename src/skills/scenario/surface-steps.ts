import { directionSchema } from "../../model/action.js";
import { InputError } from "../../model/errors.js";
import type { Label, Seek, Step, StepOf } from "../../model/step.js";
import { readVerb } from "../verbs.js";
import type { SurfaceValues } from "./schema.js";

/** What a step needs to know of its block. */
export interface Setting {
  isWeb: boolean;
  /** What was last touched, which is where text goes on a page. */
  touched?: { label: string; last?: boolean };
}

type Sought = { last?: boolean; timeout_s?: number; contains?: string };

const WEB_PRESS_MS = 1000;
const MOST_SCROLLS = 10;
const TIMED = "tap, type, press_key, swipe, open_url, wait_for or wait_visible";

function seeking(
  { isWeb }: Setting,
  { last, timeout_s, contains }: Sought = {},
  into?: string,
): { seek?: Seek } {
  const seek = {
    selector: isWeb || undefined,
    last: last || undefined,
    contains,
    into,
    timeoutSeconds: timeout_s,
  };
  return Object.values(seek).some((value) => value !== undefined) ? { seek } : {};
}

function aimOf({ label, role, near, index, last }: SurfaceValues["tap"], setting: Setting): Label {
  if (setting.isWeb && (role ?? near ?? index) !== undefined)
    throw new InputError(
      "On a page, a selector chooses among matches, as in `role=button[name=Open] >> nth=1`. Remove role, near and index.",
    );
  setting.touched = { label, last };
  return { text: label, role, near, index };
}

function offThePage<Value>(verb: string, read: (value: Value) => Step) {
  return (value: Value, { isWeb }: Setting): Step[] => {
    if (isWeb) throw notOnPage(verb);
    return [read(value)];
  };
}

export function notOnPage(verb: string): InputError {
  return new InputError(`A page has no ${verb}. Move the step to an ios or macos block, or remove it.`);
}

function typing({ text, into, ...how }: SurfaceValues["type"], setting: Setting): Step[] {
  if (setting.isWeb) {
    const field = into === undefined ? setting.touched : { label: into, last: how.last };
    return [
      { type: "type", text, ...seeking(setting, { ...how, last: how.last ?? field?.last }, field?.label) },
    ];
  }
  if (into === undefined) return [{ type: "type", text, ...seeking(setting, { timeout_s: how.timeout_s }) }];
  const typed: Step[] = text === "" ? [] : [{ type: "type", text }];
  return [{ type: "tap", aim: { text: into }, ...seeking(setting, how) }, { type: "clear_field" }, ...typed];
}

function measuring({ name, action, until, max_seconds }: SurfaceValues["measure"], setting: Setting): Step[] {
  const [, verb = "", value = ""] = /^\s*(\w+)\s*:\s*(.+)$/s.exec(action) ?? [];
  const waits = verb === "wait_for" || verb === "wait_visible";
  const timed: Record<string, () => Step[]> = {
    tap: () => readers.tap({ label: value }, setting),
    type: () => readers.type({ text: value }, setting),
    press_key: () => readers.press_key({ key: value }, setting),
    open_url: () => readers.open_url({ url: value }, setting),
    swipe: () => {
      const direction = directionSchema.safeParse(value.trim().toLowerCase()).data;
      if (!direction) throw new InputError("A swipe goes up, down, left or right.");
      return readers.swipe({ direction }, setting);
    },
  };
  if (!waits && !Object.hasOwn(timed, verb))
    throw new InputError(`Its action is written as in "tap:Save", with ${TIMED}.`);
  if (!waits && until === undefined)
    throw new InputError("It needs `until`: what shows when the action is done.");
  const [first] = waits ? readers.wait_for({ label: value }, setting) : (timed[verb]?.() ?? []);
  const step = { type: "measure", name, label: until ?? value, maxSeconds: max_seconds } as const;
  return [{ ...step, action: first as StepOf<"measure">["action"], ...seeking(setting) }];
}

const readers: { [Verb in keyof SurfaceValues]: (value: SurfaceValues[Verb], setting: Setting) => Step[] } = {
  tap: (value, setting) => [{ type: "tap", aim: aimOf(value, setting), ...seeking(setting, value) }],
  long_press: (value, setting) => [
    {
      type: "long_press",
      aim: aimOf(value, setting),
      durationMs: value.duration_ms ?? (setting.isWeb ? WEB_PRESS_MS : undefined),
      ...seeking(setting, value),
    },
  ],
  type: typing,
  wait_for: (value, setting) => [
    {
      type: "wait_for",
      label: value.label,
      gone: value.gone || undefined,
      timeoutSeconds: value.timeout_s,
      ...seeking(setting, value),
    },
  ],
  assert_visible: (value, setting) => {
    if (value.state !== undefined && value.contains !== undefined)
      throw new InputError("It checks either state or contains. Write a step for each.");
    return [{ type: "assert_visible", label: value.label, state: value.state, ...seeking(setting, value) }];
  },
  assert_not_visible: (value, setting) => [
    { type: "assert_not_visible", label: value.label, ...seeking(setting, value) },
  ],
  press_key: (value, setting) => {
    const step = readVerb("press_key", value);
    if (step.type === "press_key" && step.key === "tab") setting.touched = undefined;
    return [{ ...step, ...seeking(setting) }];
  },
  swipe: ({ direction }, setting) => [{ type: "swipe", path: direction, ...seeking(setting) }],
  scroll_to: ({ label, direction = "up", max_scrolls = MOST_SCROLLS }, setting) => [
    { type: "scroll_to", label, direction, maxScrolls: max_scrolls, ...seeking(setting) },
  ],
  drag: ({ from, to }, setting) => [
    { type: "drag", from: { text: from }, to: { text: to }, ...seeking(setting) },
  ],
  open_url: ({ url }, setting) => {
    setting.touched = undefined;
    return [{ type: "open_url", url, ...seeking(setting) }];
  },
  screenshot: ({ name }, setting) => [{ type: "screenshot", name, ...seeking(setting) }],
  measure: measuring,
  launch: offThePage("launch", ({ app }) => ({ type: "launch", name: app })),
  reset_app: offThePage("reset_app", ({ app }) => ({ type: "reset_app", name: app })),
  set_network: offThePage("set_network", ({ mode }) => ({ type: "set_network", mode })),
  home: offThePage("home", () => ({ type: "home" })),
  shake: offThePage("shake", () => ({ type: "shake" })),
  scene: offThePage("scene", (value) => readVerb("scene", value)),
};

/** Throws `InputError`. */
export function surfaceSteps<Verb extends keyof SurfaceValues>(
  verb: Verb,
  value: SurfaceValues[Verb],
  setting: Setting,
): Step[] {
  return readers[verb](value, setting);
}
