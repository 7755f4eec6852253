import {
  takesText,
  type SimDialog,
  type SimElement,
  type SimObstacle,
  type SimScreen,
} from "../../../skills/app-md/index.js";
import type { Outcome } from "./state.js";
import { addItem, applyChange, holds, isShown, textIdOf, valueOf, type RunningApp } from "./values.js";

/** A saved state may name a screen that the APP.md has since lost; the root then stands in. */
export function currentScreen({ app, session }: RunningApp): SimScreen {
  const screen = app.screens.get(session.screen) ?? app.screens.get(app.root);
  if (!screen) throw new Error(`${app.name} has no root screen. Check its APP.md.`);
  return screen;
}

export function currentDialog(running: RunningApp): SimDialog | undefined {
  return currentObstacle(running) ?? running.app.dialogs.get(running.session.dialog ?? "");
}

export function fieldsOf(running: RunningApp): SimElement[] {
  return currentScreen(running).elements.filter((element) => takesText(element) && isShown(running, element));
}

export function focusedField(running: RunningApp): SimElement | undefined {
  const { focus } = running.session;
  if (focus === undefined || currentDialog(running)) return undefined;
  return fieldsOf(running).find((field) => field.line === focus);
}

/** Does what a control is described to do: now, after its delay, or not at all if it lacks something. */
export function press(running: RunningApp, control: SimElement, now: number): void {
  const { session } = running;
  const { line, changes, to, delayMs } = control;
  const unmet = control.requires.find(({ condition }) => !holds(running, condition));
  session.error = unmet?.message === undefined ? undefined : { line, message: unmet.message };
  if (unmet) return;
  if (control.kind === "switch") {
    session.values[control.id] = valueOf(running, control.id).toLowerCase() === "on" ? "Off" : "On";
  }
  if (delayMs === 0) {
    conclude(running, { changes, to });
  } else if (!session.pending.some((waiting) => waiting.line === line)) {
    session.pending.push({ line, changes, to, due: now + delayMs });
    session.pending.sort((a, b) => a.due - b.due);
  }
}

export function answerDialog(running: RunningApp, button: SimElement, now: number): void {
  const obstacle = currentObstacle(running);
  if (obstacle) running.session.dismissed.push(obstacle.id);
  else running.session.dialog = undefined;
  press(running, button, now);
}

export function send(running: RunningApp, composer: SimElement, now: number): void {
  const text = valueOf(running, textIdOf(composer));
  if (text.trim() === "") return;
  addItem(running, composer.id, { text });
  delete running.session.values[textIdOf(composer)];
  delete running.session.scroll[running.session.screen];
  press(running, composer, now);
}

export function goBack(running: RunningApp): void {
  const { back } = currentScreen(running);
  if (back !== undefined && running.app.screens.has(back) && !currentDialog(running)) show(running, back);
}

/** Carries out the delayed outcomes whose time has come. */
export function catchUp(running: RunningApp, now: number): void {
  const { session } = running;
  for (let next = session.pending[0]; next && next.due <= now; next = session.pending[0]) {
    session.pending.shift();
    conclude(running, next);
  }
}

function currentObstacle({ app, session }: RunningApp): SimObstacle | undefined {
  return app.obstacles.find(
    ({ id, afterTaps }) => session.taps >= afterTaps && !session.dismissed.includes(id),
  );
}

function conclude(running: RunningApp, { changes, to }: Outcome): void {
  const { app, session } = running;
  for (const change of changes) applyChange(running, change);
  if (to === undefined) return;
  if (app.screens.has(to)) {
    delete session.scroll[to];
    if (to !== session.screen) show(running, to);
  } else if (app.dialogs.has(to)) {
    session.dialog = to;
    session.focus = undefined;
  }
}

/** Leaving a screen drops whatever it was still waiting for. */
function show({ session }: RunningApp, screen: string): void {
  session.screen = screen;
  session.taps++;
  session.pending = [];
  session.dialog = session.focus = session.error = undefined;
}
