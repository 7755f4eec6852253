import type { ActionOf } from "../../model/action.js";
import type { Point } from "../../model/screen.js";
import type { Glimpse, Input, Move } from "./witness.js";

/** A hand wavers by this many points without meaning to drag. */
const SLOP = 8;
const LONG_PRESS_MS = 500;
/** From one release to the next press. */
const DOUBLE_TAP_MS = 250;

export type Gesture =
  | Move
  | ActionOf<"tap" | "double_tap" | "long_press" | "drag" | "key">
  | { kind: "type"; text: string; secret: boolean }
  | { kind: "wheel"; at: Point; dx: number; dy: number };

/** What will be one step, with the screens on either side of it. */
export interface Deed {
  gesture: Gesture;
  before: Glimpse;
  after: Glimpse;
}

type InputOf<Type extends Input["type"]> = Input & { type: Type };

/** Gathers inputs into deeds. The last one stays open, since the next input may add to it. */
export class Gatherer {
  private open?: { gesture: Gesture; before: Glimpse; ms: number };
  private pressed?: InputOf<"down">;

  constructor(private readonly onDeed: (deed: Deed) => void) {}

  take(input: Input): void {
    switch (input.type) {
      case "down":
        this.pressed = { ...input, type: "down" };
        return;
      case "up":
        return this.release(input.at, input.ms);
      case "scroll":
        return this.scroll(input);
      case "text":
        return this.type(input);
      case "key":
        return this.press(input);
      case "move":
        return this.begin(input.move, input);
    }
  }

  /** The person has paused. Text goes on after any pause, so that a password is never cut in two. */
  rest(now: Glimpse): void {
    if (!this.pressed && this.open?.gesture.kind !== "type") this.close(now);
  }

  finish(now: Glimpse): void {
    const gesture = this.open?.gesture;
    const isInterrupt =
      gesture?.kind === "key" && gesture.key === "c" && gesture.modifiers.join() === "control";
    if (!isInterrupt) this.close(now);
  }

  private release(to: Point, ms: number): void {
    const { pressed, open } = this;
    if (!pressed) return;
    this.pressed = undefined;
    const { at, before } = pressed;
    const durationMs = Math.round(ms - pressed.ms);
    if (distance(at, to) > SLOP)
      return this.begin({ kind: "drag", from: at, to, durationMs }, { before, ms });
    if (durationMs >= LONG_PRESS_MS)
      return this.begin({ kind: "long_press", at, durationMs }, { before, ms });
    if (open?.gesture.kind === "tap" && pressed.ms - open.ms <= DOUBLE_TAP_MS) {
      const first = open.gesture.at;
      if (distance(first, at) <= SLOP) return void (open.gesture = { kind: "double_tap", at: first });
    }
    this.begin({ kind: "tap", at }, { before, ms });
  }

  private scroll(input: InputOf<"scroll">): void {
    const { at, dx, dy } = input;
    const wheel = this.open?.gesture;
    if (dx === 0 && dy === 0) return;
    if (wheel?.kind !== "wheel" || wheel.dx * dx + wheel.dy * dy < 0)
      return this.begin({ kind: "wheel", at, dx, dy }, input);
    wheel.dx += dx;
    wheel.dy += dy;
  }

  private type(input: InputOf<"text">): void {
    const { text, secret = false } = input;
    const typing = this.open?.gesture;
    if (typing?.kind !== "type") return this.begin({ kind: "type", text, secret }, input);
    typing.text += text;
    typing.secret ||= secret;
  }

  private press(input: InputOf<"key">): void {
    const { key, modifiers } = input;
    const typing = this.open?.gesture;
    const erases = key === "delete" && modifiers.every((modifier) => modifier === "shift");
    if (!erases || typing?.kind !== "type" || typing.text === "")
      return this.begin({ kind: "key", key, modifiers }, input);
    const last = [...new Intl.Segmenter().segment(typing.text)].at(-1);
    typing.text = typing.text.slice(0, last?.index);
  }

  private begin(gesture: Gesture, { before, ms }: { before: Glimpse; ms: number }): void {
    this.close(before);
    this.open = { gesture, before, ms };
  }

  private close(after: Glimpse): void {
    const { open } = this;
    this.open = undefined;
    if (!open || (open.gesture.kind === "type" && open.gesture.text === "")) return;
    this.onDeed({ gesture: open.gesture, before: open.before, after });
  }
}

function distance(one: Point, other: Point): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
