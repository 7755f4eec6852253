import { namedKeys } from "../../model/action.js";
import { namedKeyCodes } from "../../native/input.js";
import type { HeardInput } from "../../native/port.js";
import { usLayout } from "../targets/window/us-layout.js";
import type { Motion } from "./witness.js";

/** iPhone Mirroring's own shortcuts, with Command. */
const viewKeys = new Map<string, "home" | "app_switcher" | "spotlight">([
  ["1", "home"],
  ["2", "app_switcher"],
  ["3", "spotlight"],
]);

/** macOS gives function keys characters of the private use area. */
const printable = /^[^\p{Cc}\p{Co}]+$/u;

/** A key of the desktop as text, a key or a move. Undefined if no step can press it. */
export function motionOfKey(
  { code, text, modifiers }: HeardInput & { type: "key" },
  phone: boolean,
): Motion | undefined {
  // Option makes other characters of keys. Where it made none, it is Alt in a shortcut.
  const isShortcut =
    modifiers.includes("command") ||
    modifiers.includes("control") ||
    (modifiers.includes("option") && /^[a-z\d]$/i.test(text));
  if (!isShortcut && printable.test(text)) return { type: "text", text };
  // The keypad's Enter has a code of its own.
  const isEnter = text === "\r" || text === "\u0003";
  const named = namedKeys.find((name) => namedKeyCodes[name] === code);
  const key = named ?? (isShortcut ? characterOf(code, text) : isEnter ? "return" : undefined);
  if (key === undefined) return undefined;
  const kind = phone && modifiers.join() === "command" ? viewKeys.get(key) : undefined;
  return kind ? { type: "move", move: { kind } } : { type: "key", key, modifiers };
}

/** It takes the keys to another app, and so is not meant for this one. */
export function switchesApps({ code, modifiers }: HeardInput & { type: "key" }): boolean {
  return code === namedKeyCodes.tab && (modifiers.includes("command") || modifiers.includes("option"));
}

function characterOf(code: number, text: string): string | undefined {
  if (printable.test(text)) return text.toLowerCase();
  // With Control, macOS reports a control character.
  return [...usLayout].find(([, [stroke]]) => stroke?.code === code && stroke.modifiers.length === 0)?.[0];
}
