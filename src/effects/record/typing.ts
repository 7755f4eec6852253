import { distance } from "fastest-levenshtein";
import { touchPoint, type Screen, type ScreenElement } from "../../model/screen.js";
import { soundsSecret } from "../../model/secret.js";
import { changesBetween } from "../../screen/changes.js";
import { asksForSecret, asOcrReads, echoOf, likelyField } from "../../screen/echo.js";
import { focusedField } from "../../screen/find.js";
import type { Call } from "./calls.js";
import type { Glimpse } from "./witness.js";

/** So few keys that leave no text are an app's shortcuts. No passcode is this short. */
const MOST_SHORTCUT_KEYS = 3;

const UNSEEN = "The screen did not show what was typed, so it is kept out of the skill, as a variable.";

interface Typing {
  text: string;
  secret: boolean;
  before: Glimpse;
  after: Glimpse;
  sequel?: Glimpse;
}

/**
 * Decides whether typed text is a secret. The keys were heard, so the step is known to have happened:
 * where the screens would fail its read-back, they are corrected by what was heard.
 */
export async function typingCalls(typing: Typing, signal: AbortSignal): Promise<Call[]> {
  const [earlier, later] = [await typing.before.screen(signal), await typing.after.screen(signal)];
  return earlier.source === "ocr"
    ? onPixels(typing, earlier, later, signal)
    : [inTree(typing, earlier, later)];
}

async function onPixels(
  typing: Typing,
  earlier: Screen,
  later: Screen,
  signal: AbortSignal,
): Promise<Call[]> {
  const { text, before, after, sequel } = typing;
  const typed = (secret: boolean, rest: Partial<Call> = {}): Call[] => [
    { tool: "type_text", args: { text, secret }, before, after, ...rest },
  ];
  const echo = echoOf(text, earlier, later);
  if (echo === "dots") return typed(true);
  const shown = likeliestEcho(text, earlier, later);
  if (shown && likelyField(earlier, touchPoint(shown))?.role === "password") return typed(true);
  if (echo === "shown" || echo === "partly") return typed(false);
  if (shown) {
    const elements = later.elements.map((element) => (element === shown ? { ...element, text } : element));
    return typed(false, { after: showing(after, { ...later, elements }) });
  }
  const mayBeSecret = asksForSecret(earlier);
  // Return can come before any of the text is drawn, which then shows only on the screen that follows.
  const next = mayBeSecret ? undefined : await sequel?.screen(signal);
  const late = next && echoOf(text, earlier, next) === "shown" && likeliestEcho(text, earlier, next);
  if (late)
    return typed(false, {
      after: showing(after, { ...later, elements: [...later.elements, { ...late, text }] }),
    });
  if (echo === "unreadable" && !mayBeSecret && later.elements.some((element) => element.text))
    return typed(false);
  if (mayBeSecret || [...text].length > MOST_SHORTCUT_KEYS) return typed(true, { note: UNSEEN });
  return [...text].map((key) => ({ tool: "press_key", args: { key }, before, after }));
}

/** New text that is at least half right. OCR misreads, and the last keys may not have been drawn yet. */
function likeliestEcho(text: string, earlier: Screen, later: Screen): ScreenElement | undefined {
  const { appeared } = changesBetween(earlier, later);
  const wanted = asOcrReads(text);
  const errors = (element: ScreenElement) => {
    const read = asOcrReads(element.text);
    return read.includes(wanted) ? 0 : distance(read, wanted);
  };
  return later.elements
    .filter((element) => appeared.some((fresh) => fresh.text === element.text))
    .filter((element) => errors(element) <= wanted.length / 2)
    .sort((one, other) => errors(one) - errors(other))[0];
}

function inTree({ text, secret, before, after }: Typing, earlier: Screen, later: Screen): Call {
  const [first, last] = [focusedField(earlier), focusedField(later)];
  // A field that had been scrolled out of view comes back with the first key.
  const field: ScreenElement = first ??
    last ?? { text: "", role: "field", box: { x: 0, y: 0, w: 0, h: 0 }, state: ["focused"] };
  const holdsIt = last?.role === "password" ? last.state?.includes("filled") : last?.value?.includes(text);
  // A field that cut the text short or rewrote it cannot vouch for it.
  const released = later.elements.map((element) =>
    element === last ? { ...element, state: element.state?.filter((state) => state !== "focused") } : element,
  );
  return {
    tool: "type_text",
    args: { text, secret: secret || field.role === "password" || soundsSecret(field.text) },
    before: first ? before : showing(before, { ...earlier, elements: [...earlier.elements, field] }),
    after: !last || holdsIt ? after : showing(after, { ...later, elements: released }),
  };
}

function showing({ picture }: Glimpse, screen: Screen): Glimpse {
  return { screen: () => Promise.resolve(screen), picture };
}
