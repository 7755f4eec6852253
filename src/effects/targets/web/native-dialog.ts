import type { Dialog } from "playwright-core";
import type { PlainAction } from "../../../model/action.js";
import { Refusal } from "../../../model/errors.js";
import type { Located, Match, Query } from "../../../model/match.js";
import {
  holdsPoint,
  MAX_VALUE_LENGTH,
  type Box,
  type Screen,
  type ScreenElement,
  type Size,
} from "../../../model/screen.js";
import { soundsSecret } from "../../../model/secret.js";
import { clip, quote, tidy } from "../../../model/text.js";
import { ignore } from "./waiting.js";

const PADDING = 16;
const CONTROL_HEIGHT = 36;
const BUTTON_WIDTH = 88;
const CHARACTER_WIDTH = 8.5;
const MAX_LINES = 8;
export const LINE_HEIGHT = 20;

export interface DialogLayout {
  panel: Box;
  /** The message, broken to fit. */
  lines: string[];
  elements: ScreenElement[];
}

/** An alert, confirm, prompt or beforeunload. The browser draws it outside the page, so we lay it out ourselves. */
export class NativeDialog {
  /** Input that was planned before anyone saw the dialog was not meant for it. */
  private wasSeen = false;
  private entry: string;
  /** As in the real field, the suggested answer starts out selected, and typing replaces it. */
  private isEntrySelected = true;

  constructor(
    readonly source: Dialog,
    readonly size: Size,
    private readonly onAnswer: (accepted: boolean) => void,
  ) {
    this.entry = source.defaultValue();
  }

  private get message(): string {
    if (this.source.type() === "beforeunload") return "Leave this page? Changes may not be saved.";
    return clip(this.source.message().replace(/\s+/g, " ").trim(), 500) || "Dialog";
  }

  private get isPrompt(): boolean {
    return this.source.type() === "prompt";
  }

  get kind(): Located["native"] {
    return (["alert", "confirm", "prompt", "beforeunload"] as const).find(
      (kind) => kind === this.source.type(),
    );
  }

  /** A label finds a button or the message by its exact text, and a prompt's field by its name or its question. */
  match({ selector, contains, need }: Query): Match {
    const label = selector === undefined ? undefined : tidy(selector);
    const element = this.layout().elements.findLast(({ role, text }) => {
      if (need !== "fill") return text === label;
      return (role === "field" || role === "password") && [undefined, text, this.message].includes(label);
    });
    if (!element) return { count: 0, visible: false };
    const { text } = element;
    return {
      count: 1,
      visible: true,
      element,
      text,
      contains: contains === undefined ? undefined : text.includes(tidy(contains)),
    };
  }

  /** No to a question, but yes to leaving the page. */
  dismiss(): Promise<void> {
    return this.answer(this.kind === "beforeunload");
  }

  layout(): DialogLayout {
    const w = Math.min(420, this.size.w - 2 * PADDING);
    const panel = { x: Math.floor((this.size.w - w) / 2), y: Math.floor(this.size.h / 8), w };
    const inner = { x: panel.x + PADDING, w: w - 2 * PADDING };
    const perLine = Math.max(1, Math.floor(inner.w / CHARACTER_WIDTH));
    const pieces = this.message.match(new RegExp(`\\S.{0,${perLine - 1}}(?= |$)|\\S{${perLine}}`, "gu"));
    const lines = (pieces ?? []).slice(0, MAX_LINES);
    let y = panel.y + PADDING;
    const nextRow = (h: number): Box => {
      const row = { x: inner.x, y, w: inner.w, h };
      y += h + PADDING;
      return row;
    };

    const elements: ScreenElement[] = [
      { text: this.message, role: "text", box: nextRow(lines.length * LINE_HEIGHT) },
    ];
    const parent = clip(this.message, 80);
    if (this.isPrompt) {
      const box = nextRow(CONTROL_HEIGHT);
      const value = this.entry.slice(-MAX_VALUE_LENGTH);
      const field = { text: "Answer", box, parent };
      elements.push(
        this.asksForSecret()
          ? { ...field, role: "password", state: value ? ["focused", "filled"] : ["focused"] }
          : { ...field, role: "field", value, state: ["focused"] },
      );
    }
    const row = nextRow(CONTROL_HEIGHT);
    const labels = this.source.type() === "alert" ? ["OK"] : ["Cancel", "OK"];
    labels.forEach((text, index) => {
      const x = panel.x + w - (labels.length - index) * (BUTTON_WIDTH + PADDING);
      elements.push({ text, role: "button", box: { ...row, x, w: BUTTON_WIDTH }, parent });
    });
    return { panel: { ...panel, h: y - panel.y }, lines, elements };
  }

  /** The dialog over whatever was last read of the page. */
  show(page: Omit<Screen, "size">): Screen {
    this.wasSeen = true;
    const { app, title, url } = page;
    const dialog = clip(this.message, 80);
    const by = `the dialog ${quote(dialog)}`;
    const covered = [...page.elements, ...(page.covered ?? [])].map((element) => ({ ...element, by }));
    const screen = { app, title, url, size: this.size, elements: this.layout().elements, dialog };
    return covered.length > 0 ? { ...screen, covered } : screen;
  }

  /** Returns whether text went into a field for a secret. */
  async take(action: PlainAction): Promise<boolean> {
    const refusal = new Refusal(
      `The dialog ${quote(this.message, 80)} is in the way. Look again, and answer it first.`,
    );
    if (!this.wasSeen) throw refusal;
    if (action.kind === "tap") {
      const hit = this.layout().elements.find(({ box }) => holdsPoint(box, action.at));
      if (hit?.role === "button") await this.answer(hit.text === "OK");
      return false;
    }
    if (action.kind === "type" && this.isPrompt && !/[\t\n]./s.test(action.text)) {
      this.isEntrySelected ||= action.into !== undefined;
      this.insert(action.text.replace(/[\t\r\n]/g, ""));
      if (action.text.endsWith("\n")) await this.answer(true);
      return this.asksForSecret();
    }
    if (action.kind === "type" && action.text === "\n") await this.answer(true);
    else if (action.kind === "key") return this.press(action.key, action.modifiers);
    else throw refusal;
    return false;
  }

  async answer(accepted: boolean): Promise<void> {
    this.onAnswer(accepted);
    const reply = accepted
      ? this.source.accept(this.isPrompt ? this.entry : undefined)
      : this.source.dismiss();
    // It fails only if the dialog is gone already.
    await reply.catch(ignore);
  }

  private async press(key: string, modifiers: string[]): Promise<boolean> {
    const isShortcut = modifiers.some((modifier) => modifier !== "shift");
    if (key === "return" || key === "escape") {
      await this.answer(key === "return");
      return false;
    }
    if (isShortcut) this.isEntrySelected ||= key === "a";
    else if (key === "delete") this.entry = this.isEntrySelected ? "" : [...this.entry].slice(0, -1).join("");
    else if (key === "space") this.insert(" ");
    else if ([...key].length === 1) this.insert(modifiers.length > 0 ? key.toUpperCase() : key);
    return this.asksForSecret();
  }

  private insert(text: string): void {
    this.entry = (this.isEntrySelected ? "" : this.entry) + text;
    this.isEntrySelected = false;
  }

  private asksForSecret(): boolean {
    return this.isPrompt && soundsSecret(this.message);
  }
}
