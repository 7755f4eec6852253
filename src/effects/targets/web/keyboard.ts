import type { Modifier } from "../../../model/action.js";
import { Refusal } from "../../../model/errors.js";
import type { ActReport } from "../target.js";
import type { Frame } from "./frame.js";
import { keystroke, type KeyEvent } from "./keys.js";
import { readPage } from "./read-page.js";
import type { Tab } from "./tab.js";
import type { Tabs } from "./tabs.js";
import { GAVE_UP } from "./waiting.js";

/** A longer line goes in at once but for its last character, as if it were pasted. */
const MAX_KEYED_LENGTH = 200;

type FocusKind = "none" | "text" | "password";

export async function typeText(tabs: Tabs, text: string, signal: AbortSignal): Promise<ActReport> {
  const tab = tabs.front;
  const { documents } = tab;
  const hasMovedOn = () => !!tab.loading.navigation || tab.documents !== documents;
  let secure = false;
  // The page may move the focus after any key, and a space on a button would press it.
  for (const [index, piece] of piecesOf(text).entries()) {
    const focus = await tabs.answer(findFocus(tab.top), signal, hasMovedOn);
    const isControlKey = piece === "\n" || piece === "\t";
    if (index === 0 && (focus === GAVE_UP || focus === "none")) {
      throw new Refusal("Nothing that takes text has the focus. Tap a field first.");
    }
    if (focus === GAVE_UP || (focus === "none" && !isControlKey)) {
      throw new Error(
        "Only part of the text was typed, because the field lost the focus. Look before typing the rest.",
      );
    }
    secure ||= focus === "password";
    const isOneKey = isControlKey || (piece.length === 1 && !/\p{Cc}/u.test(piece));
    const input = isOneKey ? send(tab, keystroke(piece, [])) : tab.driver.insertText(piece);
    await tabs.answer<unknown>(input, signal);
  }
  return secure ? { secure } : {};
}

export async function pressKey(
  tabs: Tabs,
  key: string,
  modifiers: Modifier[],
  signal: AbortSignal,
): Promise<ActReport> {
  const tab = tabs.front;
  const events = keystroke(key, modifiers);
  const focus = await tabs.answer(findFocus(tab.top), signal);
  if (focus === GAVE_UP) throw new Refusal("The page changed before the key was pressed. Look again.");
  await tabs.answer(send(tab, events), signal);
  return focus === "password" ? { secure: true } : {};
}

function piecesOf(text: string): string[] {
  const segmenter = new Intl.Segmenter();
  return text
    .replace(/\r\n?/g, "\n")
    .split(/([\n\t])/)
    .flatMap((line) => {
      const last = segmenter.segment(line).containing(line.length - 1);
      if (last && last.index >= MAX_KEYED_LENGTH) return [line.slice(0, last.index), last.segment];
      return Array.from(segmenter.segment(line), ({ segment }) => segment);
    });
}

/** A keystroke's events are sent together, so no abort can leave a key down. */
async function send({ driver }: Tab, events: KeyEvent[]): Promise<void> {
  await Promise.all(events.map((event) => driver.key(event)));
}

async function findFocus(top: Frame): Promise<FocusKind> {
  const focus = await focusIn(top);
  if (focus !== "none") return focus;
  // The field may be in a closed shadow tree that no read has opened yet.
  await readPage(top);
  return focusIn(top);
}

async function focusIn(frame: Frame): Promise<FocusKind> {
  const focus = await frame.call("focus");
  return focus.kind === "frame" ? ((await frame.inChild(focus.id, focusIn)) ?? "none") : focus.kind;
}
