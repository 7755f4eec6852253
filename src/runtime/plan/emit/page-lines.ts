import { showsNativeDialog } from "../../../journal/export/playwright-steps.js";
import { swipeDirection } from "../../../model/describe.js";
import { InputError } from "../../../model/errors.js";
import { selectorKind } from "../../../model/match.js";
import { isControl, type Role, type Screen } from "../../../model/screen.js";
import { withoutSecrets } from "../../../model/secret.js";
import type { Aim, Step } from "../../../model/step.js";
import { escapeVariables } from "../../../skills/variables.js";
import { labelOf, line, plainLine, plainLines, type Beat, type Line } from "./flow.js";
import { typingLines } from "./typing.js";

// A skill's label is matched loosely, among what is on the screen. On a page it is a selector: exact, and over the whole document.

/** A recorded swipe is named by the finger, and a page's by the wheel. */
const wheelTurns = { up: "down", down: "up", left: "right", right: "left" } as const;
const ariaRoles: Partial<Record<Role, string>> = {
  ...{ button: "button", link: "link", tab: "tab", checkbox: "checkbox", radio: "radio", switch: "switch" },
  ...{ select: "combobox", option: "option", slider: "slider", field: "textbox", password: "textbox" },
};

const inQuotes = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
const whole = (text: string) => (selectorKind(text) === "label" ? text : `text=${inQuotes(text)}`);

function partial(text: string): string {
  // Each of these would end the selector or change its kind.
  const pattern = () =>
    `/${text.replace(/[^\p{L}\p{N} ]/gu, (sign) => (/^[!-~]$/.test(sign) ? `\\x${sign.charCodeAt(0).toString(16)}` : sign))}/i`;
  return `text=${/>>|["'`]|^\//.test(text) && !text.includes("${") ? pattern() : text} >> visible=true`;
}

function touched(aim: Aim, { before, element }: Beat): string {
  const { text, near, index } = labelOf(aim);
  if (!before || !element) {
    if ((near ?? index) === undefined) return whole(text);
    throw new InputError("it chooses among equal labels on a screen that was not kept");
  }
  const beside = (above: boolean) =>
    before.offscreen?.filter(({ side }) => (side === "above") === above) ?? [];
  const namesakes = [...beside(true), ...before.elements, ...beside(false)].filter(
    (other) => other.text === element.text,
  );
  const aria = ariaRoles[element.role];
  // A link is often there again in a footer that was never read.
  if (namesakes.length <= 1 && element.role !== "link") return whole(text);
  const equals = namesakes.filter((other) => aria === undefined || other.role === element.role);
  if (
    before.more?.includes("above") &&
    equals.some(({ href }) => equals.length > 1 && (!href || href !== element.href))
  )
    throw new InputError("it taps one of several alike by how far it has scrolled");
  const place = equals.findIndex(({ box }) => box.x === element.box.x && box.y === element.box.y);
  const kind =
    aria === undefined ? `text=${inQuotes(text)} >> visible=true` : `role=${aria}[name=${inQuotes(text)}i]`;
  return `${kind} >> nth=${Math.max(place, 0)}`;
}

function checked(label: string, screens: (Screen | undefined)[]): string {
  const now = screens.find(Boolean);
  // Only its whole text reaches the browser's own dialog; any other selector dismisses that.
  const said =
    showsNativeDialog(now) &&
    now?.elements
      .map(({ text }) => escapeVariables(text))
      .find((text) => text.toLowerCase().includes(label.toLowerCase()));
  if (said) return said;
  const named = screens
    .flatMap((screen) => screen?.elements ?? [])
    .filter(({ text }) => escapeVariables(text) === label);
  // A control's name may be in an attribute, where only a whole label finds it.
  return named.some((element) => isControl(element) || element.role === "image")
    ? whole(label)
    : partial(label);
}

/** A gesture, or a timed one, in the words of a page. */
function gesture<Kind extends Step>(step: Kind): Kind {
  const exact = (aim: Aim) => ({ text: whole(labelOf(aim).text) });
  if (step.type === "tap") return { ...step, aim: { ...step.aim, ...exact(step.aim) } };
  if (step.type === "drag") return { ...step, from: exact(step.from), to: exact(step.to) };
  if (step.type !== "swipe") return step;
  return { ...step, path: wheelTurns[typeof step.path === "string" ? step.path : swipeDirection(step.path)] };
}

/** A scenario answers the browser's own dialog by its buttons. Any key would dismiss it. */
function inDialog([verb, value]: Line, dialog: Screen): Line {
  if (verb !== "press_key") return [verb, value];
  const canCancel = dialog.elements.some(({ role, text }) => role === "button" && text === "Cancel");
  if (value === "return" || value === "escape")
    return ["tap", value === "escape" && canCancel ? "Cancel" : "OK"];
  throw new InputError("it edits a prompt's answer with keys");
}

function addressLine(address: string | undefined, step: string): Line {
  if (address === undefined) throw new InputError(`the address that its ${step} leads to is not known`);
  return ["open_url", escapeVariables(withoutSecrets(address))];
}

/** The steps of a web block. `home` is where a launch leads. Throws `InputError` with the reason why there are none. */
export function pageLines(beats: Beat[], home: string | undefined): Line[] {
  let isInField = false;
  return beats.flatMap((beat, at): Line[] => {
    const { step, element, after } = beat;
    const [last, next] = [beats[at - 1]?.step, beats[at + 1]?.step];
    const acted = beats.slice(0, at).findLast((earlier) => earlier.after);
    const seen = [beat.before, acted?.after, acted?.before];
    const dialog = showsNativeDialog(beat.before) ? beat.before : undefined;
    switch (step.type) {
      case "launch":
        return last?.type === "reset_app" ? [] : [addressLine(home ?? after?.url, step.type)];
      case "reset_app":
        return [addressLine(home ?? after?.url, step.type)];
      case "back":
        return [addressLine(after?.url, step.type)];
      case "tap":
      case "long_press": {
        isInField = element === undefined || element.role === "field" || element.role === "password";
        const duration_ms = step.type === "long_press" ? step.durationMs : undefined;
        return [line(step.type, { label: touched(step.aim, beat), duration_ms })];
      }
      case "clear_field":
        return next?.type === "type" ? [] : [line("type", { text: "", into: dialog ? "Answer" : ":focus" })];
      case "type":
        if (dialog) return typingLines(beats, at, () => "Answer").map((one) => inDialog(one, dialog));
        return typingLines(beats, at, (start) =>
          isInField && beats[start - 1]?.step.type === "tap" ? undefined : ":focus",
        );
      case "scroll_to":
        // A tap brings its element into view.
        if (next?.type === "tap" && labelOf(next.aim).text === step.label) return [];
        return [["scroll_to", `${partial(step.label)} >> nth=0`]];
      case "wait_for":
      case "assert_visible":
      case "assert_not_visible": {
        const isGone = step.type === "wait_for" && step.gone;
        const state = step.type === "assert_visible" ? step.state : undefined;
        const timeout_s = step.type === "wait_for" ? step.timeoutSeconds : undefined;
        const label = state ? whole(step.label) : checked(step.label, seen);
        return [[isGone ? "assert_not_visible" : step.type, { label, last: true, state, timeout_s }]];
      }
      case "press_key":
        return plainLines(beat).map((one) => (dialog ? inDialog(one, dialog) : one));
      case "measure": {
        const until = checked(step.label, [after]);
        const label = selectorKind(until) === "label" ? until : `${until} >> nth=0`;
        return [plainLine({ ...step, action: gesture(step.action), label })];
      }
      case "swipe":
      case "drag":
      case "open_url":
      case "screenshot":
      case "remember":
        return [plainLine(gesture(step))];
      default:
        throw new InputError(`a web block has no ${step.type}`);
    }
  });
}
