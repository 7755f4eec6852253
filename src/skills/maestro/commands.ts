import { quote } from "../../model/text.js";
import { isFields } from "./flow.js";
import { constantOf, labelOf, textOf, Unsupported, written, type Scope } from "./text.js";

export interface Setting {
  scope: Scope;
  /** The header's, as it is written. */
  appId: unknown;
  /** The name on the home screen, by bundle id. */
  apps: Record<string, string>;
}

type Fields = Record<string, unknown>;

/** About as long as Maestro's own assertVisible goes on looking. */
const ASSERT_SECONDS = 7;
const ERASED = { usually: 50, most: 100 };
const MOST_TAPS = 100;
const DAY_MS = 86_400_000;
const keySteps = new Map([
  ["enter", 'press_key: "return"'],
  ["backspace", 'press_key: "delete"'],
  ["home", "home:"],
]);
/** Maestro names where the list goes on, and a scenario the way of the finger. */
const fingerToward = new Map([
  ["down", "up"],
  ["up", "down"],
  ["left", "right"],
  ["right", "left"],
]);
const reasons = new Map([
  ["clearState", "an app's data cannot be cleared from outside the phone"],
  ["optional", "an optional step cannot be written: a step passes or fails"],
  ["while", "a scenario has no loop on a condition"],
]);

/** A command's keys, of which a plain value fills the first. Any other key is unsupported. */
export function fieldsOf(value: unknown, ...known: string[]): Fields {
  const [first] = known;
  if (value === undefined) return {};
  if (!isFields(value)) {
    if (first === undefined) throw new Unsupported("it takes no value");
    return { [first]: value };
  }
  for (const [key, field] of Object.entries(value)) {
    const isOff = /^(optional|clearState|clearKeychain|retryTapIfNoChange)$/.test(key) && isFalse(field);
    if (key !== "label" && !isOff && !known.includes(key))
      throw new Unsupported(reasons.get(key) ?? `its key ${quote(key, 40)} has no equivalent`);
  }
  return value;
}

const isFalse = (value: unknown) => typeof value === "string" && /^(false|no|off)$/i.test(value);

export function countOf(value: unknown, scope: Scope, most: number): number {
  const digits = constantOf(value, scope, "a number").trim().replaceAll("_", "");
  if (/^\d+$/.test(digits) && Number(digits) <= most) return Number(digits);
  throw new Unsupported(`${quote(digits, 20)} must be a whole number up to ${most}`);
}

function choiceOf(value: unknown, scope: Scope, choices: Map<string, string>, what: string): string {
  const word = constantOf(value, scope, what);
  const choice = choices.get(word.toLowerCase());
  if (choice !== undefined) return choice;
  throw new Unsupported(`${quote(word, 40)} is not one of ${[...choices.keys()].join(", ")}`);
}

const selector = (value: unknown, scope: Scope) => written(labelOf(fieldsOf(value, "text").text, scope));
const times = (count: number, step: string) => Array<string>(count).fill(step);

function plainText(value: unknown, scope: Scope): string {
  const text = textOf(value, scope);
  if (text.length === 0) throw new Unsupported("its text is empty");
  return written(text);
}

export function appNameOf(id: unknown, { scope, appId, apps }: Setting): string {
  const asWritten = id ?? appId;
  const isMapped = typeof asWritten === "string" && Object.hasOwn(apps, asWritten);
  const bundle = isMapped ? asWritten : constantOf(asWritten, scope, "an appId");
  if (Object.hasOwn(apps, bundle)) return written([apps[bundle] ?? ""]);
  throw new Unsupported(
    `the phone opens an app by the name under its icon. Give that with --app ${quote(`${bundle}=NAME`)}`,
  );
}

const stop = (value: unknown, setting: Setting) => [
  `reset_app: ${appNameOf(fieldsOf(value, "appId").appId, setting)}`,
];

/** The steps of a scenario, as lines of YAML, for each command that holds no others. */
export const translations: Record<string, (value: unknown, setting: Setting) => string[]> = {
  launchApp(value, setting) {
    const { appId, stopApp } = fieldsOf(value, "appId", "stopApp");
    const name = appNameOf(appId, setting);
    return [...(isFalse(stopApp) ? [] : [`reset_app: ${name}`]), `launch: ${name}`];
  },
  stopApp: stop,
  killApp: stop,
  // The keys that only pace Maestro are passed over: each step here waits until the screen is still.
  tapOn(value, { scope }) {
    const { text, repeat = "1" } = fieldsOf(value, "text", "repeat", "delay", "waitToSettleTimeoutMs");
    return times(countOf(repeat, scope, MOST_TAPS), `tap: ${selector(text, scope)}`);
  },
  doubleTapOn: (value, { scope }) => [
    `double_tap: ${selector(fieldsOf(value, "text", "delay").text, scope)}`,
  ],
  longPressOn: (value, { scope }) => [`long_press: ${selector(value, scope)}`],
  inputText: (value, { scope }) => [`type: ${plainText(fieldsOf(value, "text").text, scope)}`],
  eraseText(value, { scope }) {
    const { charactersToErase = `${ERASED.usually}` } = fieldsOf(value, "charactersToErase");
    return times(countOf(charactersToErase, scope, ERASED.most), 'press_key: "delete"');
  },
  pressKey: (value, { scope }) => [choiceOf(fieldsOf(value, "key").key, scope, keySteps, "a key")],
  scroll: (value) => (fieldsOf(value), ['swipe: "up"']),
  swipe(value, { scope }) {
    const { direction } = fieldsOf(value, "direction", "duration", "waitToSettleTimeoutMs");
    const ways = new Map([...fingerToward.keys()].map((way) => [way, way]));
    return [`swipe: "${choiceOf(direction, scope, ways, "a direction")}"`];
  },
  scrollUntilVisible(value, { scope }) {
    const pacing = ["timeout", "speed", "visibilityPercentage", "centerElement", "waitToSettleTimeoutMs"];
    const { element, direction = "down" } = fieldsOf(value, "element", "direction", ...pacing);
    const [label, way] = [selector(element, scope), choiceOf(direction, scope, fingerToward, "a direction")];
    return [`scroll_to: ${way === "up" ? label : `{ label: ${label}, direction: ${way} }`}`];
  },
  assertVisible: (value, { scope }) => [
    `wait_for: { label: ${selector(value, scope)}, timeout_s: ${ASSERT_SECONDS} }`,
  ],
  extendedWaitUntil(value, { scope }) {
    const { visible, notVisible, timeout } = fieldsOf(value, "visible", "notVisible", "timeout");
    if (visible !== undefined && notVisible !== undefined)
      throw new Unsupported("it has both visible and notVisible");
    const label = selector(visible ?? notVisible, scope);
    const seconds =
      timeout === undefined ? 0 : Math.max(1, Math.ceil(countOf(timeout, scope, DAY_MS) / 1000));
    const keys = `${notVisible === undefined ? "" : ", gone: true"}${seconds ? `, timeout_s: ${seconds}` : ""}`;
    return [`wait_for: ${keys ? `{ label: ${label}${keys} }` : label}`];
  },
  waitForAnimationToEnd: (value) => (fieldsOf(value, "timeout"), []),
  assertNotVisible: (value, { scope }) => [`assert_not_visible: ${selector(value, scope)}`],
  // Its other two keys are for Android.
  openLink: (value, { scope }) => [
    `open_url: ${plainText(fieldsOf(value, "link", "autoVerify", "browser").link, scope)}`,
  ],
  takeScreenshot: (value, { scope }) => [`screenshot: ${plainText(fieldsOf(value, "path").path, scope)}`],
  setAirplaneMode(value, { scope }) {
    const modes = new Map([
      ["enabled", "airplane_on"],
      ["disabled", "airplane_off"],
    ]);
    return [`set_network: "${choiceOf(fieldsOf(value, "value").value, scope, modes, "a mode")}"`];
  },
};
