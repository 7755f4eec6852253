import { stepLabel, stepText, swipeDirection } from "../../model/describe.js";
import { POINTS_PER_NOTCH, type Modifier, type Sealable } from "../../model/action.js";
import type { Point } from "../../model/screen.js";
import type { Aim, Press, Step, StepOf } from "../../model/step.js";
import { jsonLine } from "../write-verb.js";
import { argumentsOf, indented, objectOf, type Code } from "./code.js";

/** How the steps of a scenario, or those of a run, name what is on the page. Each answer is code. */
export interface Finder {
  aim(aim: Aim, step: Step): string | Point;
  /** What a wait or a scroll looks for. */
  label(label: string, step: Step): string;
}

/** How long a step on a page may take, unless it says otherwise. */
export const STEP_MS = 30_000;
export const MOST_SCROLLS = 10;
const HELD_MS = 500;

const modifierKeys: Record<Modifier, string> = {
  command: "ControlOrMeta",
  control: "Control",
  option: "Alt",
  shift: "Shift",
};
const keyNames = new Map(
  Object.entries({
    ...{ return: "Enter", delete: "Backspace", forwarddelete: "Delete", apps: "ContextMenu" },
    ...{ up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight" },
    ...{ pageup: "PageUp", pagedown: "PageDown", capslock: "CapsLock", printscreen: "PrintScreen" },
  }),
);

export const opened = (text: Sealable) => (typeof text === "string" ? text : "");

export function timeoutOf(step: Step): number | undefined {
  const seconds = step.seek?.timeoutSeconds ?? (step.type === "wait_for" ? step.timeoutSeconds : undefined);
  // To Playwright, 0 is no limit at all.
  return seconds === undefined ? undefined : Math.max(Math.ceil(seconds * 1000), 100);
}

/** The longest that a step on a page may take. */
export function pageLimitOf(step: Step): number {
  const own = timeoutOf(step) ?? STEP_MS;
  if (step.type === "measure") return pageLimitOf(step.action) + Math.max(own, (step.maxSeconds ?? 0) * 1000);
  if (step.type === "scroll_to") return own + (step.maxScrolls ?? MOST_SCROLLS) * 1000;
  return own + (step.type === "long_press" ? (step.durationMs ?? HELD_MS) : 0);
}

/** The statements for a step that reads the same in a scenario and in a run. */
export function pageLines(step: Step, code: Code, finder: Finder): string[] {
  const { page } = code;
  switch (step.type) {
    case "tap":
    case "double_tap":
    case "long_press":
    case "click":
    case "hover":
      return [pressLine(step, finder.aim(step.aim, step))];
    case "drag":
      return dragLines(finder.aim(step.from, step), finder.aim(step.to, step));
    case "type":
      return [`await ${page}.keyboard.type(${code.text(opened(step.text))});`];
    case "press_key": {
      const line = `await ${page}.keyboard.${keyCall(step, code)};`;
      return [(step.times ?? 1) > 1 ? `for (let times = 0; times < ${step.times}; times++) ${line}` : line];
    }
    case "clear_field":
      return [`await ${page}.locator("*:focus").clear();`];
    case "swipe": {
      const way = typeof step.path === "string" ? step.path : swipeDirection(step.path);
      return [`await ${code.call("swipe", page, jsonLine(way))};`];
    }
    case "wheel":
      return [
        ...(step.over ? pageLines({ type: "hover", aim: step.over }, code, finder) : []),
        `await ${page}.mouse.wheel(${step.dx * POINTS_PER_NOTCH}, ${step.dy * POINTS_PER_NOTCH});`,
      ];
    case "scroll_to": {
      const [wanted, most] = [finder.label(step.label, step), step.maxScrolls ?? MOST_SCROLLS];
      return [`await ${code.call("scrollTo", wanted, jsonLine(step.direction), most)};`];
    }
    case "open_url":
      return [`await ${page}.goto(${code.text(opened(step.url))});`];
    case "back":
      return [`await ${page}.goBack();`];
    case "screenshot": {
      const name = code.words(step.name ?? "page").replace(/[^\p{L}\p{N}._-]+/gu, "-");
      const path = code.call("beside", jsonLine(`screenshots/${name}.png`));
      return [`await ${page}.screenshot({ path: ${path}, fullPage: true });`];
    }
    case "mark":
      return [code.comment(step.label)];
    default:
      return code.gap(`${stepText(step.type, stepLabel({ step }))} has no equivalent in Playwright.`);
  }
}

/** `action` is the statements of what is timed, and `until` writes the wait that ends it. */
export function measureLines(
  step: StepOf<"measure">,
  action: string[],
  code: Code,
  until: (options?: string) => string,
): string[] {
  const most = step.maxSeconds === undefined ? undefined : step.maxSeconds * 1000;
  const limit = most !== undefined && most > STEP_MS ? objectOf({ timeout: most }) : undefined;
  const name = jsonLine(code.words(step.name));
  return [
    `await test.step(${name}, async () => {`,
    ...indented([
      "const begun = Date.now();",
      ...action,
      `await ${until(limit)};`,
      "const ms = Date.now() - begun;",
      `test.info().annotations.push({ type: "measure", description: ${jsonLine(`${code.words(step.name)}: `)} + ms + " ms" });`,
      ...(most === undefined ? [] : [`expect(ms, ${name}).toBeLessThanOrEqual(${most});`]),
    ]),
    "});",
  ];
}

export const untilVisible =
  (element: string) =>
  (options = "") =>
    `expect(${element}).toBeVisible(${options})`;

/** Checks that an element is there and, if asked, in a state. */
export function visibleLine(step: Step, element: string, code: Code): string {
  const options = objectOf({ timeout: timeoutOf(step) }) ?? "";
  const state = step.type === "assert_visible" ? step.state : undefined;
  if (state === "checked" || state === "unchecked")
    return `await expect(${element})${state === "checked" ? "" : ".not"}.toBeChecked(${options});`;
  return `await expect(${state ? code.call("selected", element) : element}).toBeVisible(${options});`;
}

function pressLine(step: Press, target: string | Point): string {
  const how = {
    button: step.type === "click" && step.button !== "left" ? jsonLine(step.button) : undefined,
    clickCount: step.type === "click" && step.count > 1 ? step.count : undefined,
    delay:
      step.type === "long_press"
        ? (step.durationMs ?? HELD_MS)
        : step.type === "click"
          ? step.holdMs
          : undefined,
  };
  const verb = step.type === "double_tap" ? "dblclick" : step.type === "hover" ? "hover" : "click";
  if (typeof target !== "string")
    return `await page.mouse.${verb === "hover" ? "move" : verb}(${argumentsOf(target.x, target.y, objectOf(how))});`;
  const own = timeoutOf(step);
  return `await ${target}.${verb}(${objectOf({ ...how, timeout: own && own + (how.delay ?? 0) }) ?? ""});`;
}

function dragLines(from: string | Point, to: string | Point): string[] {
  if (typeof from === "string" && typeof to === "string") return [`await ${from}.dragTo(${to});`];
  const move = (end: string | Point) =>
    typeof end === "string"
      ? `await ${end}.hover();`
      : `await page.mouse.move(${end.x}, ${end.y}, { steps: 10 });`;
  return [move(from), "await page.mouse.down();", move(to), "await page.mouse.up();"];
}

function keyCall({ key: sealable, modifiers }: StepOf<"press_key">, code: Code): string {
  const key = opened(sealable);
  const isWord = /^[a-z]\w+$/.test(key);
  // Playwright has keys only for what a US keyboard prints.
  if (!isWord && modifiers.length === 0 && !/^[ -~]$/.test(key)) return `type(${code.text(key)})`;
  const capital = key.replace(/^num(?=\d)/, "numpad").replace(/^./, (first) => first.toUpperCase());
  const isShifted = modifiers.length === 1 && modifiers[0] === "shift";
  const name = keyNames.get(key) ?? (isWord || isShifted ? capital : key);
  return `press(${code.text([...modifiers.map((modifier) => modifierKeys[modifier]), name].join("+"))})`;
}
