import type { Modifier, PlainAction } from "../../model/action.js";
import type { Point, Screen } from "../../model/screen.js";
import type { Picture } from "../targets/target.js";

/** The screen at one moment. It is kept as it was, and can be read at any later time. */
export interface Glimpse {
  screen(signal: AbortSignal): Promise<Screen>;
  picture?: Picture;
}

/** What takes a whole step by itself. */
export type Move = Extract<PlainAction, { kind: "open" | "back" | "home" | "spotlight" | "app_switcher" }>;

/** One thing that a person did, in the target's points. A scroll goes the way that a finger would. */
export type Motion =
  | { type: "down" | "up"; at: Point }
  | { type: "scroll"; at: Point; dx: number; dy: number }
  | { type: "text"; text: string; secret?: boolean }
  | { type: "key"; key: string; modifiers: Modifier[] }
  | { type: "move"; move: Move };

/** `before` is what the person saw as they did it. */
export type Input = Motion & { ms: number; before: Glimpse };

export interface Hearer {
  hear(input: Input): void;
  /** Something was done that no step can say. */
  passOver(what: string): void;
  /** The window or the browser has closed. */
  gone(): void;
}

/** Watches a person work one target, and touches nothing. */
export interface Witness {
  /** Finds the window or opens the browser, and gives what it shows. */
  open(signal: AbortSignal): Promise<Glimpse>;
  listen(hearer: Hearer): Promise<void>;
  /** The newest glimpse. */
  now(): Glimpse;
  /** Delivers the last inputs, and gives the screen time to rest. */
  stop(): Promise<void>;
}
