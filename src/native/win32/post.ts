import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../model/errors.js";
import type { Point } from "../../model/screen.js";
import { computerKeyCodes, namedKeyCodes, pixelOf, type InputEvent } from "../input.js";
import type { WindowRef } from "../port.js";
import {
  nothingPosted,
  partlyPosted,
  requireInRange,
  requireOnDisplay,
  waitChecking,
  type Limits,
} from "../posting.js";
import { characterScans } from "../scan-codes.js";
import { user32 } from "./api.js";
import { listDisplays, pointer, virtualScreen } from "./displays.js";
import { Guard } from "./guard.js";
import type { Held } from "./held.js";
import { CAPS_LOCK, keys, type Key } from "./key-codes.js";
import { activeLayout, isCapsLockOn, virtualKeyOf } from "./layout.js";
import {
  buttonInput,
  characterInputs,
  keyInput,
  moveInput,
  nudgeInput,
  send,
  WHEEL_NOTCH,
  wheelInputs,
} from "./send.js";

/** An app's queue holds 10,000 messages, and drops what comes after. */
const CHARACTERS_A_BREATH = 16;
const LIMITS: Limits = { point: 1_000_000, nudge: 120_000, scroll: 1000 * WHEEL_NOTCH, wheel: 1000 };
const textKeys: Record<string, number> = { "\n": namedKeyCodes.return, "\t": namedKeyCodes.tab };

interface Posting {
  held: Held;
  guard: Guard;
  /** The pixels of `scroll` that have not yet made a notch. */
  owed: { dx: number; dy: number };
  signal: AbortSignal;
}

export async function postEvents(
  held: Held,
  events: InputEvent[],
  window: WindowRef | undefined,
  signal: AbortSignal,
): Promise<void> {
  let guard;
  try {
    guard = prepare(events, window);
  } catch (error) {
    throw nothingPosted(error);
  }
  const posting = { held, guard, owed: { dx: 0, dy: 0 }, signal };
  try {
    signal.throwIfAborted();
    const toggle = strike(CAPS_LOCK);
    if (mindsCapsLock(events) && isCapsLockOn()) held.press("caps lock", toggle, toggle);
    for (const event of events) await post(posting, event);
    held.lift("caps lock");
  } catch (error) {
    held.liftAll();
    signal.throwIfAborted();
    throw partlyPosted(error);
  }
}

/** Finds all that would stop the list, before any of it is posted. */
function prepare(events: InputEvent[], window: WindowRef | undefined): Guard {
  if (events.some(({ type }) => type === "gesture"))
    throw new Refusal(
      "Windows takes no trackpad gestures. Use the app's own keys or buttons to zoom and rotate.",
    );
  requireInRange(events, LIMITS);
  const guard = new Guard(window);
  // This fails while the screen is locked.
  pointer();
  guard.checkKeys();
  const displays = listDisplays();
  for (const event of events) {
    if (event.type === "key" || event.type === "modifier") keyOf(event.code);
    if (event.type !== "down" && event.type !== "scroll" && event.type !== "wheel") continue;
    const at = pixelOf(event);
    requireOnDisplay(displays, at);
    guard.checkPress(at);
  }
  return guard;
}

/** Lifting, warping and waiting with nothing down are not guarded: a press may well have closed the window. */
async function post(posting: Posting, event: InputEvent): Promise<void> {
  const { held, guard, signal } = posting;
  signal.throwIfAborted();
  switch (event.type) {
    case "wait":
      return waitChecking(event.ms, signal, () => held.isEmpty || guard.checkFront());
    case "warp":
      return void user32.SetCursorPos(pixelOf(event).x, pixelOf(event).y);
    case "move":
    case "drag":
      guard.checkFront();
      return send([moveInput(pixelOf(event), virtualScreen())]);
    case "nudge":
      guard.checkFront();
      return send([nudgeInput({ x: Math.round(event.dx), y: Math.round(event.dy) })]);
    case "down": {
      guard.checkPress(pixelOf(event));
      const down = [...wayTo(event), buttonInput(event.button, true)];
      return held.press(event.button, down, [buttonInput(event.button, false)]);
    }
    case "up":
      send(wayTo(event));
      return held.lift(event.button);
    case "scroll":
    case "wheel": {
      const { dx, dy } = event.type === "wheel" ? event : notchesOf(event, posting.owed);
      guard.checkPress(pixelOf(event));
      return send([...wayTo(event), ...wheelInputs(Math.round(dx), Math.round(dy))]);
    }
    case "modifier":
    case "key": {
      if (!event.down) return held.lift(`key ${event.code}`);
      guard.checkKeys();
      const key = keyOf(event.code);
      return held.press(`key ${event.code}`, [keyInput(key, true)], [keyInput(key, false)]);
    }
    case "text":
      return type(posting, event.text);
    case "cursor":
    case "gesture":
      return;
  }
}

async function type({ guard, signal }: Posting, text: string): Promise<void> {
  for (const [index, character] of [...text.replace(/\r\n?/g, "\n")].entries()) {
    if (index > 0) await (index % CHARACTERS_A_BREATH === 0 ? sleep(1) : breathe());
    signal.throwIfAborted();
    guard.checkKeys();
    const code = textKeys[character];
    send(code === undefined ? characterInputs(character) : strike(keyOf(code)));
  }
}

function keyOf(code: number): Key {
  const key = keys.get(code);
  if (!key) throw new Refusal("A keyboard on Windows has no such key. Choose another.");
  return { ...key, virtual: key.virtual ?? virtualKeyOf(key.scan, activeLayout()) };
}

const strike = (key: Key) => [keyInput(key, true), keyInput(key, false)];

/** A letter's key would type the other case. */
function mindsCapsLock(events: InputEvent[]): boolean {
  const pressed = events.flatMap((event) => (event.type === "key" && event.down ? [event] : []));
  return (
    pressed.some(({ code, held }) => characterScans.has(code) && held.every((name) => name === "shift")) &&
    !pressed.some(({ code }) => code === computerKeyCodes.capslock)
  );
}

/** No move if the pointer is there, since a game would turn its view. */
function wayTo(event: { at: Point }): Buffer[] {
  const [from, to] = [pointer(), pixelOf(event)];
  return from.x === to.x && from.y === to.y ? [] : [moveInput(to, virtualScreen())];
}

/** Content follows a finger, so the wheel turns the other way. */
function notchesOf(pixels: Posting["owed"], owed: Posting["owed"]): Posting["owed"] {
  const take = (way: "dx" | "dy") => {
    const notches = Math.round((owed[way] -= pixels[way]) / WHEEL_NOTCH);
    owed[way] -= notches * WHEEL_NOTCH;
    return notches;
  };
  return { dx: take("dx"), dy: take("dy") };
}
