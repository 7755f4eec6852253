// Like types.ts, this imports no inner type. All geometry is in points from the top left of the window.
import type { Image } from "./types.js";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  w: number;
  h: number;
}

export interface ScreenElement {
  text: string;
  /** What is typed into a `password` becomes a secret. */
  role:
    | ("text" | "heading" | "image" | "status")
    | ("button" | "link" | "row" | "tab" | "icon" | "option" | "menuitem")
    | ("field" | "password" | "checkbox" | "radio" | "switch" | "select" | "slider");
  box: Point & Size;
  /** What a field, select or slider holds; never a password. */
  value?: string;
  state?: (
    | "checked"
    | "unchecked"
    | "mixed"
    | "selected"
    | "expanded"
    | "collapsed"
    | "focused"
    | "disabled"
    | "filled"
  )[];
}

export interface Screen {
  /** The app in front, by which `blockedApps` and `perApp` apply. */
  app?: string;
  title?: string;
  size: Size;
  /** What a person could see and hit now, in reading order. */
  elements: ScreenElement[];
  /** The title of the dialog in front. */
  dialog?: string;
  /** Where scrolling would show more. */
  more?: ("above" | "below" | "left" | "right")[];
  /** Why it had not come to rest when it was read. */
  busy?: string;
}

export type Action =
  | { kind: "tap" | "double_tap"; at: Point }
  | { kind: "long_press"; at: Point; durationMs: number }
  | { kind: "type"; text: string }
  | { kind: "key"; key: string; modifiers: ("command" | "shift" | "option" | "control")[] }
  | { kind: "swipe" | "drag"; from: Point; to: Point; durationMs: number }
  | { kind: "scroll"; /** The way that a finger would move. */ direction: "up" | "down" | "left" | "right" }
  | { kind: "launch" | "reset"; name: string }
  | { kind: "open"; url: string }
  | { kind: "back" | "home" };

/**
 * A device of your own. `observe` and `act` are called one at a time. A method ends soon after its
 * signal aborts, and throws `Refusal` when it touched nothing.
 */
export interface Target {
  readonly size: Size;
  /** What `act` can do. Any other action is refused. */
  readonly actions: readonly Action["kind"][];
  /** Set it where other processes can reach the same device, which is then locked by this name. */
  readonly device?: string;
  /** Reads the screen once it is at rest, or as it is after `settleMs`. */
  observe(settleMs: number, signal: AbortSignal): Screen | Promise<Screen>;
  /** Returns once the input is delivered. Waiting for what follows is the job of `observe`. */
  act(action: Action, signal: AbortSignal): void | Promise<void>;
  /** The whole window. Without it there are no screenshots, frames or OCR. */
  capture?(signal: AbortSignal): Image | Promise<Image>;
  /** Called as a run that has opened the target ends. */
  close?(): void | Promise<void>;
}
