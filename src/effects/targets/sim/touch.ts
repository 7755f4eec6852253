import type { Direction } from "../../../model/action.js";
import { Refusal } from "../../../model/errors.js";
import { holdsPoint, type Point } from "../../../model/screen.js";
import { clamp, WINDOW } from "./layout/geometry.js";
import { intentAt, type Intent, type Scene } from "./layout/scene.js";
import { bringUp, frontApp, goHome, openApp, quitApp, runningApps, type Phone } from "./phone.js";
import { answerDialog, goBack, press, send } from "./session.js";
import { focusOn, pressKey } from "./typing.js";
import type { RunningApp } from "./values.js";

/** A shorter swipe turns no page and opens nothing. */
const MIN_FLICK = 40;
const BOTTOM_EDGE = WINDOW.h - 20;
const PAGE_FRACTION = 0.7;

/** Returns whether the tap pressed a key into a password field. */
export function tap(phone: Phone, scene: Scene, at: Point): boolean {
  requireOnScreen(at);
  const intent = intentAt(scene, at);
  if (intent?.kind === "key") return pressKey(phone, intent.key, []);
  if (intent?.kind === "nothing") return false;
  phone.state.allSelected = undefined;
  const running = frontApp(phone);
  if (running) tapInApp(running, intent, at, phone.now);
  else if (intent?.kind === "open") openApp(phone, intent.app);
  else if (intent?.kind === "spotlight") bringUp(phone, { kind: "spotlight", query: "" });
  else if (phone.state.front.kind !== "home") goHome(phone);
  return false;
}

export function swipe(phone: Phone, scene: Scene, from: Point, to: Point): void {
  requireOnScreen(from);
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const sideways = Math.abs(dx) > Math.abs(dy);
  const isFlick = Math.abs(sideways ? dx : dy) >= MIN_FLICK;
  const direction = sideways ? (dx < 0 ? "left" : "right") : dy < 0 ? "up" : "down";
  const intent = intentAt(scene, from);
  const running = frontApp(phone);
  const { front } = phone.state;

  if (from.y >= BOTTOM_EDGE && direction === "up" && isFlick) {
    bringUp(phone, { kind: "switcher", card: 0 });
  } else if (running) {
    if (sideways && intent?.kind === "slide") slide(running, intent, to);
    else if (!sideways && from.y < (scene.scroll?.bottom ?? 0)) scrollBy(running, scene, -dy);
  } else if (!isFlick) {
    return;
  } else if (sideways) {
    turnPage(phone, scene, direction);
  } else if (front.kind === "switcher" && direction === "up" && intent?.kind === "open") {
    quitApp(phone, intent.app);
    const left = runningApps(phone).length;
    if (left === 0) goHome(phone);
    else front.card = Math.min(front.card, left - 1);
  } else if (front.kind === "spotlight") {
    if (direction === "up") goHome(phone);
  } else if (front.kind !== "switcher" && direction === "down") {
    bringUp(phone, { kind: "spotlight", query: "" });
  }
}

export function scroll(phone: Phone, scene: Scene, direction: Direction): void {
  const running = frontApp(phone);
  if (!running) return turnPage(phone, scene, direction);
  const distance = (scene.scroll?.page ?? 0) * PAGE_FRACTION;
  if (direction === "up") scrollBy(running, scene, distance);
  if (direction === "down") scrollBy(running, scene, -distance);
}

function tapInApp(running: RunningApp, intent: Intent | undefined, at: Point, now: number): void {
  if (intent?.kind === "focus") return focusOn(running, intent.field);
  if (intent?.kind === "send") return send(running, intent.composer, now);
  running.session.focus = undefined;
  if (intent?.kind === "press") press(running, intent.control, now);
  else if (intent?.kind === "answer") answerDialog(running, intent.button, now);
  else if (intent?.kind === "slide") slide(running, intent, at);
  else if (intent?.kind === "back") goBack(running);
}

function slide({ session }: RunningApp, { id, left, width }: Intent & { kind: "slide" }, to: Point): void {
  session.values[id] = String(Math.round(clamp((to.x - left) / width, 0, 1) * 100) / 100);
}

function scrollBy({ session }: RunningApp, { scroll }: Scene, distance: number): void {
  if (scroll) session.scroll[session.screen] = clamp(Math.round(scroll.offset + distance), 0, scroll.max);
}

function turnPage({ state }: Phone, { more, page = 0 }: Scene, direction: Direction): void {
  const step = direction === "left" ? 1 : -1;
  if (direction === "up" || direction === "down" || !more.includes(step > 0 ? "right" : "left")) return;
  // Older apps lie to the left in the switcher.
  state.front =
    state.front.kind === "switcher"
      ? { kind: "switcher", card: page - step }
      : { kind: "home", page: page + step };
}

function requireOnScreen(point: Point): void {
  if (holdsPoint(WINDOW, point)) return;
  throw new Refusal(
    `(${point.x}, ${point.y}) is off the screen. Use a point within its ${WINDOW.w} x ${WINDOW.h} points.`,
  );
}
