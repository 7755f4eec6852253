import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Refusal } from "../model/errors.js";
import { holdsPoint, type Box, type Point } from "../model/screen.js";
import type { InputEvent } from "./input.js";

const GUARD_EVERY_MS = 100;

/** The most that a system takes in one event: pixels, but notches for `wheel`. */
export type Limits = Record<"point" | "nudge" | "scroll" | "wheel", number>;

export function requireInRange(events: InputEvent[], limits: Limits): void {
  if (!events.every((event) => isInRange(event, limits)))
    throw new Refusal("A point, distance or wait is out of range. Correct it.");
}

function isInRange(event: InputEvent, limits: Limits): boolean {
  const fits = (x: number, y: number, most: number) => Math.abs(x) <= most && Math.abs(y) <= most;
  if (event.type === "wait") return Number.isFinite(event.ms);
  if ("dx" in event && !fits(event.dx, event.dy, limits[event.type])) return false;
  return !("at" in event) || fits(event.at.x, event.at.y, limits.point);
}

/** The system would stop the pointer at the edge, and press there. */
export function requireOnDisplay(displays: Box[], at: Point): void {
  if (!displays.some((display) => holdsPoint(display, at)))
    throw new Refusal(`(${at.x}, ${at.y}) is off the screen. Move the window into view.`);
}

/** Calls `check` now and then during a long wait, which ends if that throws. */
export async function waitChecking(ms: number, signal: AbortSignal, check: () => unknown): Promise<void> {
  const end = performance.now() + ms;
  while (end - performance.now() > GUARD_EVERY_MS) {
    await sleep(GUARD_EVERY_MS, undefined, { signal });
    await check();
  }
  if (end > performance.now()) await sleep(Math.ceil(end - performance.now()), undefined, { signal });
}

export function nothingPosted(cause: unknown): Refusal {
  return new Refusal(`Nothing was posted. ${messageOf(cause)}`, { cause });
}

/** No longer a refusal, as some events have gone out. */
export function partlyPosted(cause: unknown): Error {
  return new Error(`The input stopped part of the way. ${messageOf(cause)}`, { cause });
}
