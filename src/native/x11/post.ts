import { Refusal } from "../../model/errors.js";
import { sameJson } from "../../model/json.js";
import type { Point } from "../../model/screen.js";
import { keypadCodes, pixelOf, type InputEvent } from "../input.js";
import type { WindowRef } from "../port.js";
import {
  nothingPosted,
  partlyPosted,
  requireInRange,
  requireOnDisplay,
  waitChecking,
  type Limits,
} from "../posting.js";
import { listDisplays } from "./displays.js";
import { guardFor, type Guard } from "./guard.js";
import { Keyboard } from "./keyboard.js";
import type { Seat } from "./seat.js";
import { buttonNumbers, notchButtons, Wheel } from "./wheel.js";

/** The protocol's coordinates are 16 bits. */
const LIMITS: Limits = { point: 32_767, nudge: 32_767, scroll: 1_000_000, wheel: 10_000 };

interface Posting {
  seat: Seat;
  guard?: Guard;
  keyboard?: Keyboard;
  wheel: Wheel;
  signal: AbortSignal;
}

export async function postEvents(
  seat: Seat,
  events: InputEvent[],
  window: WindowRef | undefined,
  signal: AbortSignal,
): Promise<void> {
  const posting = await prepare(seat, events, window, signal).catch((error: unknown) => {
    throw nothingPosted(error);
  });
  const { keyboard } = posting;
  try {
    signal.throwIfAborted();
    if (keyboard) await seat.suspendCapsLock(keyboard.keymap);
    if (keyboard && events.some((event) => event.type === "key" && keypadCodes.includes(event.code)))
      await seat.lockNumbers(keyboard.keymap);
    for (const [index, event] of events.entries()) await post(posting, event, () => events.slice(index + 1));
    await keyboard?.letAppFinish();
  } catch (error) {
    seat.held.undoAll("input");
    await keyboard?.letAppFinish().catch(() => {});
    signal.throwIfAborted();
    throw partlyPosted(error);
  } finally {
    seat.held.undoAll("setting");
  }
}

/** Finds all that would stop the list, before any of it is posted. */
async function prepare(seat: Seat, events: InputEvent[], window: WindowRef | undefined, signal: AbortSignal) {
  if (events.some(({ type }) => type === "gesture")) {
    throw new Refusal("X11 has no trackpad gestures. Use the app's own keys or buttons to zoom and rotate.");
  }
  requireInRange(events, LIMITS);
  const guard = window && (await guardFor(seat.server, window));
  await guard?.checkKeys();

  const presses = events.flatMap((event) =>
    event.type === "down" || event.type === "scroll" || event.type === "wheel" ? [pixelOf(event)] : [],
  );
  const displays = presses.length > 0 ? await listDisplays(seat.server) : [];
  for (const at of new Map(presses.map((point) => [`${point.x} ${point.y}`, point])).values()) {
    requireOnDisplay(displays, at);
    await guard?.checkPress(at);
  }

  const usesKeys = events.some(({ type }) => type === "key" || type === "modifier" || type === "text");
  const keyboard = usesKeys ? new Keyboard(seat, await seat.keymap()) : undefined;
  for (const event of events) keyboard?.check(event);
  return { seat, guard, keyboard, wheel: new Wheel(), signal };
}

/** Lifting, warping and waiting with nothing down are not guarded: a press may well have closed the window. */
async function post(posting: Posting, event: InputEvent, later: () => InputEvent[]): Promise<void> {
  const { seat, keyboard, wheel, signal } = posting;
  signal.throwIfAborted();
  switch (event.type) {
    case "wait":
      return waitChecking(event.ms, signal, () => seat.held.hasInput && check(posting));
    case "warp":
      return seat.moveTo(pixelOf(event));
    case "move":
    case "drag":
      await check(posting);
      return seat.moveTo(pixelOf(event));
    case "down":
      await seat.moveTo(pixelOf(event));
      await check(posting, pixelOf(event));
      return seat.press("button", buttonNumbers[event.button], `${event.button} button`);
    case "up":
      // Even a move to the same place tells GTK 3 that the list which the press opened is being dragged over.
      if (!sameJson(await seat.server.pointer(), pixelOf(event))) await seat.moveTo(pixelOf(event));
      return seat.held.undo(`${event.button} button`);
    case "nudge":
      await check(posting);
      return seat.moveBy(Math.round(event.dx), Math.round(event.dy));
    case "scroll":
    case "wheel":
      for (const button of event.type === "wheel"
        ? notchButtons(event.dx, event.dy)
        : wheel.turn(event.dx, event.dy)) {
        await seat.moveTo(pixelOf(event));
        await check(posting, pixelOf(event));
        await seat.strike("button", [button]);
      }
      return;
    case "modifier":
    case "key":
      if (event.down) await check(posting);
      return keyboard?.post(event, event.type === "modifier" ? later() : []);
    case "text":
      return keyboard?.type(event.text, () => check(posting));
    case "cursor":
    case "gesture":
      return;
  }
}

async function check({ guard, signal }: Posting, pressAt?: Point): Promise<void> {
  await Promise.all([guard?.checkKeys(), pressAt && guard?.checkPress(pressAt)]);
  signal.throwIfAborted();
}
