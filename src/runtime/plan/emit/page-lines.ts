import { InputError } from "../../../model/errors.js";
import { isControl, type Role, type Screen } from "../../../model/screen.js";
import { withoutSecrets } from "../../../model/secret.js";
import type { Aim } from "../../../model/step.js";
import { escapeVariables } from "../../../skills/variables.js";
import { labelOf, line, plainLine, plainLines, type Beat, type Line } from "./flow.js";

// A skill's label is matched loosely, among what is on the screen. On a page it is a selector: exact, and over the whole document.

const READS_AS_SELECTOR = /^([[#.:>*]|(role|text|xpath|css|id|data-testid)=)/;
const ariaRoles: Partial<Record<Role, string>> = {
  ...{ button: "button", link: "link", tab: "tab", checkbox: "checkbox", radio: "radio", switch: "switch" },
  ...{ select: "combobox", option: "option", slider: "slider", field: "textbox", password: "textbox" },
};

const inQuotes = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
const whole = (text: string) => (READS_AS_SELECTOR.test(text) ? `text=${inQuotes(text)}` : text);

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
  const named = screens
    .flatMap((screen) => screen?.elements ?? [])
    .filter(({ text }) => escapeVariables(text) === label);
  // A control's name may be in an attribute, where only a whole label finds it.
  return named.some((element) => isControl(element) || element.role === "image")
    ? whole(label)
    : partial(label);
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
        return next?.type === "type" ? [] : [line("type", { text: "", into: ":focus" })];
      case "type": {
        // Here typing replaces what a field holds.
        const start = beats.findLastIndex((other, index) => index < at && other.step.type !== "type") + 1;
        const text = beats
          .slice(start, at + 1)
          .map((other) =>
            other.step.type === "type" && typeof other.step.text === "string" ? other.step.text : "",
          );
        const isAimed = isInField && beats[start - 1]?.step.type === "tap";
        return next?.type === "type"
          ? []
          : [line("type", { text: text.join(""), into: isAimed ? undefined : ":focus" })];
      }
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
        return plainLines(beat);
      case "swipe":
      case "drag":
      case "open_url":
      case "screenshot":
      case "measure":
      case "remember":
        return [plainLine(step)];
      default:
        throw new InputError(`a web block has no ${step.type}`);
    }
  });
}
