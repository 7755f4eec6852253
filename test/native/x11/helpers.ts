import { expect } from "vitest";
import { modifierCodes } from "../../../src/native/input.js";
import { until } from "../../support/display.js";

export const never = new AbortController().signal;

export const wait = (ms) => ({ type: "wait", ms });
export const text = (characters) => ({ type: "text", text: characters });
export const down = (at, button = "left") => ({ type: "down", button, at });
export const up = (at, button = "left") => ({ type: "up", button, at });
export const click = (at, button = "left") => [down(at, button), up(at, button)];
export const modifier = (name, isDown) => ({
  ...{ type: "modifier", code: modifierCodes[name], down: isDown },
  held: isDown ? [name] : [],
});

export function stroke(code, ...held) {
  return [
    ...held.map((name) => modifier(name, true)),
    { type: "key", code, down: true, held },
    { type: "key", code, down: false, held },
    ...held.toReversed().map((name) => modifier(name, false)),
  ];
}

export function inside({ bounds }, x, y) {
  return { x: bounds.x + x, y: bounds.y + y };
}

export function pixelAt({ width, data }, x, y) {
  return [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
}

/** Without the fourth bytes, which mean nothing. */
export function samePixels(one, other) {
  const isEqual = (byte, index) => index % 4 === 3 || byte === other.data[index];
  return one.width === other.width && one.height === other.height && one.data.every(isEqual);
}

export function refusal(pattern) {
  return { name: "Refusal", message: expect.stringMatching(pattern) };
}

/** The port raises without waiting. */
export async function bringToFront(desktop, window) {
  await desktop.raise(window, false);
  await until("the window to take the keys", async () => {
    const [front] = await desktop.windows();
    return front.id === window.id && front.focused;
  });
}
