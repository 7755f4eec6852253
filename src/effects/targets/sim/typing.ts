import { Refusal } from "../../../model/errors.js";
import { namedKeys, type Modifier } from "../../../model/action.js";
import type { SimElement } from "../../../skills/app-md/index.js";
import { offsetShowing } from "./layout/app.js";
import { bringUp, frontApp, goHome, openApp, searchApps, type Phone } from "./phone.js";
import { currentDialog, currentScreen, fieldsOf, focusedField, press, send } from "./session.js";
import { isShown, textIdOf, valueOf, type RunningApp } from "./values.js";

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });

/** Returns whether any of the text went into a password field. */
export function typeText(phone: Phone, text: string): boolean {
  if (!hasFocus(phone)) throw new Refusal("No field has the focus, so nothing was typed. Tap a field first.");
  let secure = false;
  for (const piece of text.split(/(\r\n?|\n|\t)/).filter(Boolean)) {
    if (/^[\r\n\t]/.test(piece)) {
      pressKey(phone, piece === "\t" ? "tab" : "return", []);
    } else if (hasFocus(phone)) {
      secure ||= inPassword(phone);
      insert(phone, piece);
    } else {
      throw new Refusal(
        "A line break in the text would take the focus away from the rest, so nothing was typed. Type one line at a time.",
      );
    }
  }
  return secure;
}

/** Returns whether the key put a character into a password field. */
export function pressKey(phone: Phone, key: string, modifiers: Modifier[]): boolean {
  const isCharacter = key === "space" || characterCount(key) === 1;
  if (!isCharacter && !namedKeys.some((name) => name === key)) {
    throw new Refusal(`The phone has no such key. Press one character, or one of: ${namedKeys.join(", ")}.`);
  }
  if (modifiers.includes("command") || modifiers.includes("control")) {
    pressShortcut(phone, key.toLowerCase());
    return false;
  }
  const shifted = modifiers.includes("shift");
  if (isCharacter) insert(phone, key === "space" ? " " : shifted ? key.toUpperCase() : key);
  else if (key === "delete") edit(phone, withoutLastCharacter);
  else if (key === "return") pressReturn(phone);
  else if (key === "escape") pressEscape(phone);
  else if (key === "tab") moveFocus(phone, shifted ? -1 : 1);
  phone.state.allSelected = undefined;
  return isCharacter && inPassword(phone);
}

export function focusOn(running: RunningApp, field: SimElement): void {
  const { session } = running;
  session.focus = field.line;
  if (field.kind === "composer") delete session.scroll[session.screen];
  else session.scroll[session.screen] = offsetShowing(running, field);
}

function pressShortcut(phone: Phone, key: string): void {
  phone.state.allSelected = key === "a" && hasFocus(phone) ? true : undefined;
  if (key === "1") goHome(phone);
  else if (key === "2") bringUp(phone, { kind: "switcher", card: 0 });
  else if (key === "3") bringUp(phone, { kind: "spotlight", query: "" });
  else if (key === "delete") edit(phone, () => "");
}

function pressReturn(phone: Phone): void {
  const { front } = phone.state;
  if (front.kind === "spotlight" && front.query.trim() !== "") {
    const [topHit] = searchApps(phone.apps, front.query);
    if (topHit) openApp(phone, topHit);
    return;
  }
  const { running, field } = focusOf(phone) ?? {};
  if (!running || !field) return;
  if (field.kind === "composer") return send(running, field, phone.now);
  running.session.focus = undefined;
  const button = currentScreen(running).elements.find(
    (element) => element.kind === "button" && element.label === field.submits && isShown(running, element),
  );
  press(running, button ?? field, phone.now);
}

function pressEscape(phone: Phone): void {
  const running = frontApp(phone);
  if (running) running.session.focus = undefined;
  else if (phone.state.front.kind !== "home") goHome(phone);
}

function moveFocus(phone: Phone, step: 1 | -1): void {
  const running = frontApp(phone);
  if (!running || currentDialog(running)) return;
  const fields = fieldsOf(running);
  const index = fields.findIndex(({ line }) => line === running.session.focus);
  const next = fields.at(index < 0 ? Math.min(step, 0) : (index + step) % fields.length);
  if (next) focusOn(running, next);
}

/** A password is reduced to dots as it arrives, so nothing later can leak it. */
function insert(phone: Phone, text: string): void {
  const kept = inPassword(phone) ? "•".repeat([...text].length) : text;
  edit(phone, (before) => before + kept);
}

function edit(phone: Phone, change: (text: string) => string): void {
  const { front, allSelected } = phone.state;
  const focus = focusOf(phone);
  phone.state.allSelected = undefined;
  if (front.kind === "spotlight") {
    front.query = change(allSelected ? "" : front.query);
  } else if (focus) {
    const id = textIdOf(focus.field);
    focus.running.session.values[id] = change(allSelected ? "" : valueOf(focus.running, id));
    focus.running.session.error = undefined;
  }
}

function focusOf(phone: Phone): { running: RunningApp; field: SimElement } | undefined {
  const running = frontApp(phone);
  const field = running && focusedField(running);
  return field && { running, field };
}

function hasFocus(phone: Phone): boolean {
  return phone.state.front.kind === "spotlight" || focusOf(phone) !== undefined;
}

function inPassword(phone: Phone): boolean {
  return focusOf(phone)?.field.kind === "password";
}

function withoutLastCharacter(text: string): string {
  return text.slice(0, graphemes.segment(text).containing(text.length - 1)?.index ?? 0);
}

function characterCount(text: string): number {
  return [...graphemes.segment(text)].length;
}
