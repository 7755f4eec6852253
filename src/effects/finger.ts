import type { PlainAction } from "../model/action.js";
import { Refusal } from "../model/errors.js";
import type { Point } from "../model/screen.js";

export const TOUCH_IDLE_MS = 30_000;

/** Keeps a touch that is held between calls from being forgotten, or lifted by another gesture. */
export class Finger {
  /** Where it was last put. */
  at?: Point;
  private timer?: NodeJS.Timeout;

  constructor(private readonly onIdle: () => void) {}

  get isDown(): boolean {
    return this.timer !== undefined;
  }

  check(action: PlainAction): void {
    const phase = action.kind === "touch" ? action.phase : undefined;
    if (!this.isDown && (phase === "move" || phase === "end")) {
      throw new Refusal(
        `No touch is held: none was begun, or it was lifted after ${TOUCH_IDLE_MS / 1000} s. Begin one first.`,
      );
    }
    const needsPointer = phase === undefined ? !isKeyboard(action) : phase === "begin";
    if (this.isDown && needsPointer)
      throw new Refusal("A touch is held. End or cancel it first, with the touch tool.");
  }

  /** For an action that has been performed. */
  follow(action: PlainAction): void {
    if (action.kind !== "touch") return;
    this.forget();
    this.at = action.at ?? this.at;
    if (action.phase === "begin" || action.phase === "move")
      this.timer = setTimeout(this.onIdle, TOUCH_IDLE_MS).unref();
  }

  forget(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}

function isKeyboard({ kind }: PlainAction): boolean {
  return kind === "type" || kind === "key";
}
