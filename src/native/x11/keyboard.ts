import { Refusal } from "../../model/errors.js";
import { modifierCodes, namedKeyCodes, type InputEvent, type Stroke } from "../input.js";
import { keycodes } from "./key-codes.js";
import { keysymOf, type Keymap } from "./keymap.js";
import { directStrokes, hasLevel3 } from "./layout.js";
import { focusedPingable, letCatchUp } from "./ping.js";
import type { Seat } from "./seat.js";

type KeyEvent = InputEvent & { type: "key" | "modifier" };

/** A modifier is found by its symbol, since people move Control and Super about. */
const modifierKeysyms = new Map([
  [modifierCodes.shift, 0xffe1],
  [modifierCodes.control, 0xffe3],
  [modifierCodes.option, 0xffe9],
  [modifierCodes.command, 0xffeb],
]);

/** The keyboard for the length of one `post`. */
export class Keyboard {
  private readonly strokes: Map<string, Stroke>;
  /** Spare key codes that stand for characters which the layout lacks, and the window that is typed into. */
  private borrowed?: { keys: Map<string, number>; reader: number | undefined };

  constructor(
    private readonly seat: Seat,
    readonly keymap: Keymap,
  ) {
    this.strokes = directStrokes(keymap)
      .set("\n", { code: namedKeyCodes.return, modifiers: [] })
      .set("\t", { code: namedKeyCodes.tab, modifiers: [] });
  }

  /** Throws `Refusal` if the event could not be posted. */
  check(event: InputEvent): void {
    if (event.type === "key" || event.type === "modifier") this.keycodeOf(event.code);
    if (event.type !== "text") return;
    const keyless = charactersOf(event.text).filter((character) => !this.strokes.has(character));
    if (keyless.some((character) => /[\p{Cc}\p{Cs}]/u.test(character))) {
      throw new Refusal("The text holds a control character or half a surrogate pair. Take it out.");
    }
    if (keyless.length > 0 && this.keymap.spare.length === 0) {
      throw new Refusal(
        "The layout lacks some of the text, and has no spare key code. Paste the text instead.",
      );
    }
  }

  /** `later` are the events that follow, which show whether Option is meant as Alt or as AltGr. */
  post(event: KeyEvent, later: InputEvent[]): Promise<void> {
    const name = `key ${event.code}`;
    if (!event.down) return this.seat.held.undo(name);
    const altGr =
      event.code === modifierCodes.option && this.typesLevel3(later) ? this.keymap.level3 : undefined;
    return this.seat.press("key", altGr?.keycode ?? this.keycodeOf(event.code), name);
  }

  async type(text: string, beforeEachKey: () => Promise<void>): Promise<void> {
    const characters = charactersOf(text);
    for (const [index, character] of characters.entries()) {
      if (!this.keysFor(character)) await this.borrowKeys(characters.slice(index));
      await beforeEachKey();
      await this.seat.strike("key", this.keysFor(character) ?? []);
    }
  }

  /** An app looks a key up when it gets to it, so a borrowed key must keep its meaning until then. */
  async letAppFinish(): Promise<void> {
    const { borrowed } = this;
    this.borrowed = undefined;
    if (borrowed) await letCatchUp(this.seat.server, borrowed.reader);
  }

  private async borrowKeys(upcoming: string[]): Promise<void> {
    await this.letAppFinish();
    const wanted = [...new Set(upcoming)].filter((character) => !this.strokes.has(character));
    const keys = new Map<string, number>();
    for (const [index, keycode] of this.keymap.spare.entries()) {
      const character = wanted[index];
      if (character) keys.set(character, keycode);
    }
    const [apply, undo] = [this.keymap.bindSpare([...keys.keys()].map(keysymOf)), this.keymap.bindSpare([])];
    await this.seat.held.take("setting", { name: "spare keys", apply, undo });
    const reader = await focusedPingable(this.seat.server);
    await letCatchUp(this.seat.server, reader);
    this.borrowed = { keys, reader };
  }

  private keysFor(character: string): number[] | undefined {
    const stroke = this.strokes.get(character);
    if (!stroke) {
      const keycode = this.borrowed?.keys.get(character);
      return keycode === undefined ? undefined : [keycode];
    }
    const modifiers = stroke.modifiers.map(
      (name) => (name === "option" && this.keymap.level3?.keycode) || this.keycodeOf(modifierCodes[name]),
    );
    return [...modifiers, this.keycodeOf(stroke.code)];
  }

  private typesLevel3(later: InputEvent[]): boolean {
    const next = later.find((event) => event.type === "key" && event.down);
    if (next?.type !== "key" || !next.held.includes("option")) return false;
    return (
      !next.held.includes("control") && !next.held.includes("command") && hasLevel3(this.keymap, next.code)
    );
  }

  private keycodeOf(code: number): number {
    const keysym = modifierKeysyms.get(code);
    const keycode = (keysym && this.keymap.keycodeOf(keysym)) ?? keycodes.get(code);
    if (keycode === undefined)
      throw new Refusal(`X11 has no key for the code ${code}. Type it as text instead.`);
    return keycode;
  }
}

function charactersOf(text: string): string[] {
  return [...text.replace(/\r\n?/g, "\n")];
}
