import { layouts, namedKeys } from "./layouts.js";

const TAP_SLOP = 10;
const LONG_PRESS_MS = 500;
const DOUBLE_TAP_MS = 400;
const PIXELS_PER_POINT_SCROLLED = 3;
const SCROLL_PAUSE_MS = 300;
const PAGE_TURN = 40;
const [SCROLL_PHASE, MAY_BEGIN] = [99, 128];
const NEVER = new AbortController().signal;

/**
 * Does to a simulator target what iOS does with a Mac's pointer and keys. It takes the Desktop port's
 * `InputEvent`s and knows of no window system.
 *
 * `toPhone` turns an event's point into the phone's, and `clipboard` gives what Command+V pastes.
 * `log` lists each gesture and key by `kind`: tap, double tap, long press, drag, scroll, type, key, paste
 * or shake, with the label that it `hit`, and `ignored` if the phone had no use for it.
 */
export function createPhoneInput(
  target,
  { layout = "US", toPhone = (at) => at, clipboard = () => undefined } = {},
) {
  const log = [];
  const [keys, buttons] = [new Set(), new Set()];
  let [now, deadKey] = [0, ""];
  let touch, lastTap, scrolling;

  const look = () => target.observe(0, NEVER);

  async function act(entry, action) {
    log.push(entry);
    try {
      if (action) await target.act(action, NEVER);
    } catch (error) {
      if (error.name !== "Refusal") throw error;
      entry.ignored = true;
    }
  }

  async function labelAt({ x, y }) {
    const holds = ({ box }) => x >= box.x && x < box.x + box.w && y >= box.y && y < box.y + box.h;
    return (await look()).elements.findLast(holds)?.text;
  }

  /** The simulator has only taps, so a long or a second one is logged as such and acts as a tap. */
  async function lift(to, clicks) {
    const { from, since, moved } = touch;
    const [ms, hit] = [now - since, await labelAt(from)];
    touch = undefined;
    if (moved) return act({ kind: "drag", from, to, ms, hit }, { kind: "swipe", from, to, durationMs: ms });
    const again = lastTap && since - lastTap.ms < DOUBLE_TAP_MS && distance(lastTap.at, from) < TAP_SLOP;
    const isDouble = clicks === undefined ? again : clicks === 2;
    const kind = ms >= LONG_PRESS_MS ? "long press" : isDouble ? "double tap" : "tap";
    lastTap = kind === "tap" ? { at: from, ms: now } : undefined;
    return act({ kind, at: from, ms, hit }, { kind: "tap", at: from });
  }

  /** In an app the content follows each event. Elsewhere a whole gesture turns one page. */
  async function scroll(at, event) {
    const [dx, dy] = [event.dx, event.dy].map((pixels) => pixels / PIXELS_PER_POINT_SCROLLED);
    const goesOn =
      scrolling &&
      event.fields?.[SCROLL_PHASE] !== MAY_BEGIN &&
      now - scrolling.ms < SCROLL_PAUSE_MS &&
      scrolling.entry === log.at(-1) &&
      scrolling.entry.dx * dx + scrolling.entry.dy * dy >= 0;
    if (!goesOn) {
      scrolling = { entry: { kind: "scroll", at, dx: 0, dy: 0 }, pixels: { dx: 0, dy: 0 }, followed: 0 };
      log.push(scrolling.entry);
    }
    const { entry, pixels } = scrolling;
    scrolling.ms = now;
    entry.dx = (pixels.dx += event.dx) / PIXELS_PER_POINT_SCROLLED;
    entry.dy = (pixels.dy += event.dy) / PIXELS_PER_POINT_SCROLLED;

    const { app, title, size } = await look();
    if (at.x < 0 || at.y < 0 || at.x >= size.w || at.y >= size.h) return void (entry.ignored = true);
    // Above where the simulator keeps its keyboard and the home gesture.
    const from = { x: at.x, y: Math.min(at.y, size.h / 2) };
    const swipe = (x, y) =>
      target.act({ kind: "swipe", from, to: { x: from.x + x, y: from.y + y }, durationMs: 0 }, NEVER);
    if (app !== undefined) {
      const step = Math.round(entry.dy) - scrolling.followed;
      scrolling.followed += step;
      if (step !== 0) await swipe(0, step);
    } else if (!scrolling.turned && Math.max(Math.abs(entry.dx), Math.abs(entry.dy)) >= PAGE_TURN) {
      scrolling.turned = true;
      // Only a drag throws a card away.
      await swipe(entry.dx, title === "App Switcher" ? 0 : entry.dy);
    }
  }

  async function press({ code, held }) {
    const { plain, shift, option, optionShift } = layouts[layout];
    const key = namedKeys.get(code) ?? plain.get(code);
    const accent = deadKey;
    deadKey = "";
    if (key === undefined) return act({ kind: "key", code, modifiers: held, ignored: true });
    if (held.includes("command") && key === "v") {
      const text = (await clipboard()) ?? "";
      return act({ kind: "paste", text }, { kind: "type", text });
    }
    if (held.includes("command") && held.includes("control") && key === "z") return act({ kind: "shake" });
    if (namedKeys.has(code) || held.includes("command") || held.includes("control")) {
      return act({ kind: "key", key, modifiers: held }, { kind: "key", key, modifiers: held });
    }
    const [lower, upper] = held.includes("option") ? [option, optionShift] : [plain, shift];
    const character = (held.includes("shift") ? upper : lower).get(code);
    if (character === undefined) return act({ kind: "key", key, modifiers: held, ignored: true });
    if (/\p{M}/u.test(character)) return void (deadKey = character);
    const text = (character + accent).normalize();
    return act({ kind: "type", text }, { kind: "type", text });
  }

  /** Await each call before the next. Time is `ms` where that is given, and otherwise passes by `wait` events. */
  async function receive(event, ms = now + (event.type === "wait" ? event.ms : 0)) {
    now = ms;
    const at = event.at && toPhone(event.at);
    if (touch && (event.type === "drag" || event.type === "up")) {
      touch.moved ||= distance(touch.from, at) >= TAP_SLOP;
    }
    if (event.type === "down") {
      buttons.add(event.button);
      touch ??= { from: at, since: now, moved: false };
    } else if (event.type === "up") {
      buttons.delete(event.button);
      if (touch) await lift(at, event.clicks);
    } else if (event.type === "scroll") {
      await scroll(at, event);
    } else if (event.type === "key" || event.type === "modifier") {
      keys[event.down ? "add" : "delete"](event.code);
      if (event.type === "key" && event.down) await press(event);
    }
  }

  return { receive, log, down: () => ({ keys: [...keys], buttons: [...buttons] }) };
}

function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
