import { randomUUID } from "node:crypto";
import type { InputTiming } from "../../../effects/targets/target.js";
import { keyed } from "../../../effects/targets/window/keys.js";
import { press, tap, withCursor } from "../../../effects/targets/window/pointer.js";
import { swipe, twoFingers } from "../../../effects/targets/window/trackpad.js";
import { messageOf } from "../../../model/errors.js";
import type { Point } from "../../../model/screen.js";
import { quote } from "../../../model/text.js";
import { modifierCodes, type InputEvent } from "../../../native/input.js";
import type { HeardInput } from "../../../native/port.js";
import { NotTried } from "../check.js";
import { describeNamedLayout } from "../mac.js";
import type { Bench } from "./bench.js";

const KEYED = "Tap 42";
const UNICODE = " é✓";
const LEAST_CHARACTERS = 40;

const isNear = (one: Point, other: Point) => Math.hypot(one.x - other.x, one.y - other.y) <= 2;

export async function tryPointer(bench: Bench): Promise<string> {
  const at = await bench.hover();
  await bench.until(
    `The pointer is not at (${at.x}, ${at.y}), where it was sent. Leave the mouse alone.`,
    async () => isNear(await bench.desktop.pointer(), at),
  );
  return `Moved to (${at.x}, ${at.y}), and the window felt it`;
}

export async function tryClick(bench: Bench, { clickHold }: InputTiming): Promise<string> {
  const { clicks } = bench.page;
  await bench.touch((at) => tap(at, clickHold));
  await bench.until("A click was posted, but the window got none.", () => bench.page.clicks > clicks);
  return "The window got it";
}

export async function tryScroll(bench: Bench): Promise<string> {
  await bench.touch(({ x, y }) =>
    swipe({ from: { x, y: y + 120 }, to: { x, y: y - 120 }, durationMs: 200, gain: 1, coasts: false }),
  );
  await bench.until("A swipe was posted, but the window got no scrolling.", () => bench.page.scrolled !== 0);
  if (bench.page.scrolled < 0)
    throw new Error("A swipe up scrolled towards the top, which is the wrong way.");
  return "A swipe up scrolled towards the end";
}

/** Adds text to the page's field. */
async function type(bench: Bench, text: string, events: InputEvent[]): Promise<string> {
  const { clicks, text: before } = bench.page;
  if (clicks === 0) throw new NotTried("no click has given the window's field the keys.");
  await bench.post(() => events);
  if (await bench.waitFor(() => bench.page.text === before + text)) return `${quote(text)} arrived`;
  throw new Error(
    `${quote(text)} was typed, but the window got ${quote(bench.page.text.slice(before.length))}.`,
  );
}

export async function tryKeys(bench: Bench, timing: InputTiming): Promise<string> {
  const layout = await bench.desktop.keyboardLayout();
  const events = layout && keyed(KEYED, layout, timing);
  if (!events) throw new NotTried("the current keyboard layout has no keys for Latin letters.");
  return `${await type(bench, KEYED, events)}, key by key`;
}

export function tryText(bench: Bench): Promise<string> {
  return type(bench, UNICODE, [{ type: "text", text: UNICODE }]);
}

export async function tryListen(bench: Bench, { clickHold }: InputTiming): Promise<string> {
  if (bench.page.clicks === 0) throw new NotTried("clicks do not reach the self-test's window.");
  const downs: Point[] = [];
  // Whatever the user types meanwhile is not kept.
  const stop = await bench.desktop.listen((input: HeardInput) => {
    if (input.type === "down") downs.push(input.at);
  });
  let at: Point;
  try {
    at = await bench.touch((middle) => tap(middle, clickHold), "another process");
    await bench.waitFor(() => downs.length > 0);
  } finally {
    // This delivers the last inputs too.
    await stop();
  }
  if (downs.some((down) => isNear(down, at))) return "Heard another process's click, in its place";
  const heard = downs.length > 0 ? "heard in another place" : "not heard";
  throw new Error(`Another process clicked the window, and that was ${heard}.`);
}

export async function tryRelease(bench: Bench): Promise<string> {
  const shift: InputEvent = { type: "modifier", code: modifierCodes.shift, down: true, held: ["shift"] };
  try {
    await bench.touch((at) => [shift, ...withCursor([press("down", at)])]);
    await bench.until("Shift and the button were put down, but the window did not feel both.", () => {
      return bench.page.shiftDown && bench.page.buttonDown;
    });
  } finally {
    bench.desktop.release();
  }
  await bench.until("Shift or the button is still down. Press each once.", () => {
    return !bench.page.shiftDown && !bench.page.buttonDown;
  });
  return "Lifted a held key and a held button";
}

export async function tryTrackpad(bench: Bench): Promise<string> {
  const sender = await bench.desktop.trackpad();
  if (sender === undefined) throw new NotTried("no Mac trackpad was found, which pinch and rotate need.");
  await bench.touch((at) => twoFingers({ at, durationMs: 300, scale: 1.5 }, sender));
  await bench.until(
    `Trackpad ${sender} was found, but the window felt no pinch.`,
    () => bench.page.pinches > 0,
  );
  return `The window felt a pinch from trackpad ${sender}`;
}

export async function tryLayouts({ desktop }: Bench, phoneLayout: string): Promise<string> {
  const count = (await desktop.keyboardLayout())?.size ?? 0;
  if (count < LEAST_CHARACTERS)
    throw new Error(`The current layout gives keys for only ${count} characters.`);
  const named =
    desktop.system === "macos" ? `; ${await describeNamedLayout(desktop, phoneLayout || "US")}` : "";
  return `The current one types ${count} characters${named}`;
}

export async function tryClipboard({ desktop }: Bench): Promise<string> {
  const before = await desktop.clipboardText();
  // What is put back on X11 is served by this process.
  if (desktop.system === "x11" && before)
    throw new NotTried("what is on the clipboard would be lost when this command ends.");
  const text = `reprise self-test ${randomUUID()}`;
  const giveBack = await desktop.lendClipboard(text);
  const lent = await desktop.clipboardText().catch(messageOf);
  await giveBack();
  if (lent !== text) throw new Error("Text was put on the clipboard, but did not read back.");
  if ((await desktop.clipboardText()) !== before)
    throw new Error("The clipboard did not get its contents back.");
  return "Lent, read back and restored";
}
