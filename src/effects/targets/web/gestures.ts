import { setTimeout as sleep } from "node:timers/promises";
import type { ActionOf, Button } from "../../../model/action.js";
import { Refusal } from "../../../model/errors.js";
import type { Point } from "../../../model/screen.js";
import type { ActReport } from "../target.js";
import { chord } from "./keys.js";
import type { Tab } from "./tab.js";
import type { Tabs } from "./tabs.js";
import { GAVE_UP, ignore, within } from "./waiting.js";

type Gesture = ActionOf<
  "double_tap" | "long_press" | "click" | "drag" | "touch" | "hold_keys" | "pinch" | "rotate"
>;

const FRAME_MS = 25;
const LEAST_FRAMES = 5;
const TOUCH_MOVE_MS = 100;
const RELEASE_LIMIT_MS = 1000;
/** How far from the middle the two fingers of a pinch are at their nearest. */
const FINGER_SPREAD = 30;

/** Thrown to end a gesture early, when a dialog or a new tab has come of it. */
class Interrupted extends Error {}

/** The gestures that take time. Whatever ends one, its keys and its button are let go. */
export async function gesture(tabs: Tabs, action: Gesture, signal: AbortSignal): Promise<void> {
  const tab = tabs.front;
  const hand = new Hand(tabs, tab, signal);
  let staysDown = false;
  try {
    await perform(hand, tab, action);
    staysDown = action.kind === "touch" && action.phase !== "end";
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    if (!staysDown) await letGo(tab);
  }
}

export async function letGo(tab: Tab): Promise<ActReport> {
  const { held } = tab;
  tab.held = undefined;
  if (!held) return {};
  const release = { type: "mouseReleased", ...held.at, button: held.button, clickCount: 1 } as const;
  await within(RELEASE_LIMIT_MS, tab.driver.mouse(release).catch(ignore));
  return {};
}

async function perform(hand: Hand, tab: Tab, action: Gesture): Promise<void> {
  switch (action.kind) {
    case "double_tap":
      for (const clicks of [1, 2]) await hand.click(action.at, clicks);
      return;
    case "long_press":
      await hand.press(action.at);
      return hand.over(action.durationMs, () => Promise.resolve());
    case "click":
      for (let clicks = 1; clicks <= action.count; clicks++)
        await hand.click(action.at, clicks, action.button, action.holdMs);
      return;
    case "drag":
      await hand.press(action.from, action.button);
      return hand.over(action.durationMs, (done) => hand.slide(action.from, action.to, done));
    case "touch": {
      const [from, to] = [tab.held?.at, action.at];
      if (action.phase === "begin" && to) return hand.press(to);
      if (from && to)
        return hand.over(action.durationMs ?? TOUCH_MOVE_MS, (done) => hand.slide(from, to, done));
      return;
    }
    case "hold_keys":
      return hand.hold(action);
    default:
      return hand.twoFingers(action);
  }
}

class Hand {
  private modifiers = 0;

  constructor(
    private readonly tabs: Tabs,
    private readonly tab: Tab,
    private readonly signal: AbortSignal,
  ) {}

  async press(at: Point, button: Button = "left", clickCount = 1): Promise<void> {
    await this.mouse("mouseMoved", at);
    this.tab.held = { at, button };
    await this.mouse("mousePressed", at, clickCount);
  }

  async click(at: Point, clickCount: number, button: Button = "left", holdMs = 0): Promise<void> {
    await this.press(at, button, clickCount);
    if (holdMs > 0) await sleep(holdMs, undefined, { signal: this.signal });
    const released = this.mouse("mouseReleased", at, clickCount);
    this.tab.held = undefined;
    await released;
  }

  async slide(from: Point, to: Point, done: number): Promise<void> {
    const at = { x: from.x + (to.x - from.x) * done, y: from.y + (to.y - from.y) * done };
    if (this.tab.held) this.tab.held.at = at;
    await this.mouse("mouseMoved", at);
  }

  /** Calls `frame` with the fraction of the time that has passed, up to 1. */
  async over(durationMs: number, frame: (done: number) => Promise<unknown>): Promise<void> {
    const start = performance.now();
    for (let done = 0; done < 1;) {
      await sleep(Math.min(FRAME_MS, durationMs / LEAST_FRAMES), undefined, { signal: this.signal });
      done = Math.min((performance.now() - start) / durationMs, done + 1 / LEAST_FRAMES, 1);
      await frame(done);
    }
  }

  async hold({ keys, durationMs, drag }: ActionOf<"hold_keys">): Promise<void> {
    const { driver } = this.tab;
    const { downs, ups } = chord(keys);
    const repeating = downs.filter(({ key }) => !/^(Shift|Control|Alt|Meta)$/.test(key));
    this.modifiers = downs.at(-1)?.modifiers ?? 0;
    try {
      for (const event of downs) await this.sent(driver.key(event));
      if (drag) await this.press(drag.from, drag.button);
      await this.over(durationMs, async (done) => {
        for (const event of repeating) await this.sent(driver.key({ ...event, autoRepeat: true }));
        if (drag) await this.slide(drag.from, drag.to, done);
      });
    } finally {
      await letGo(this.tab);
      const released = Promise.all(ups.map((event) => driver.key(event)));
      await within(RELEASE_LIMIT_MS, released.catch(ignore));
    }
  }

  async twoFingers(action: ActionOf<"pinch" | "rotate">): Promise<void> {
    const { driver } = this.tab;
    const [scale, degrees] = action.kind === "pinch" ? [action.scale, 0] : [1, action.degrees];
    const fingers = (done: number) => {
      const reach = (FINGER_SPREAD / Math.min(scale, 1)) * scale ** done;
      const angle = (-degrees * done * Math.PI) / 180;
      return [1, -1].map((side, id) => ({
        id,
        x: action.at.x + side * reach * Math.cos(angle),
        y: action.at.y + side * reach * Math.sin(angle),
      }));
    };
    const touch = driver.touch?.bind(driver);
    if (!touch)
      throw new Refusal(`Only Chromium takes two fingers, so there is no ${action.kind} in this browser.`);
    try {
      await this.sent(touch("touchStart", fingers(0)));
      await this.over(action.durationMs, (done) => this.sent(touch("touchMove", fingers(done))));
    } finally {
      await within(RELEASE_LIMIT_MS, touch("touchEnd", []).catch(ignore));
    }
  }

  private mouse(
    type: "mouseMoved" | "mousePressed" | "mouseReleased",
    at: Point,
    clickCount = 0,
  ): Promise<void> {
    const button = this.tab.held?.button ?? "none";
    const event = { type, ...at, button, clickCount, modifiers: this.modifiers } as const;
    return this.sent(this.tab.driver.mouse(event));
  }

  private async sent(work: Promise<unknown>): Promise<void> {
    if ((await this.tabs.answer(work, this.signal)) === GAVE_UP) throw new Interrupted();
  }
}
