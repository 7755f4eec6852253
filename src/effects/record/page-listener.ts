import type { Modifier } from "../../model/action.js";
import type { Point } from "../../model/screen.js";
import type { Agent } from "../targets/web/page/agent.js";
import { AGENT, agentSource } from "../targets/web/page/source.js";
import type { Reading } from "../targets/web/page/types.js";
import type { Motion } from "./witness.js";

/** What a page says of one input. One that only continues the last has no reading, and nor has one in a frame. */
export interface PageReport {
  motion?: Motion;
  /** It was done, and no step can say it. */
  passedOver?: string;
  /** Since 1970, which all documents share. */
  ms: number;
  reading?: Reading;
}

/** The function by which the isolated world reports. The page's own scripts cannot reach it. */
export const BINDING = "repriseHeard";

/** Runs in each document, before its own scripts. It travels as its source text, so it uses only its arguments. */
function listenToPerson(agent: () => Agent, binding: () => ((report: string) => void) | undefined): void {
  const WHEEL_PAUSE_MS = 300;
  const keyNames = new Map([
    ["Enter", "return"],
    ["Escape", "escape"],
    ["Tab", "tab"],
    ["Backspace", "delete"],
    [" ", "space"],
    ...["Up", "Down", "Left", "Right"].map((way) => [`Arrow${way}`, way.toLowerCase()] as const),
  ]);
  let last: { type?: string; ms: number } = { ms: 0 };

  /** The page is read here and now, before any of its own handlers has seen the event. */
  function report(event: Event, motion?: Motion, passedOver?: string): void {
    const ms = performance.timeOrigin + event.timeStamp;
    const type = motion?.type;
    const goesOn = type === "text" || (type === "scroll" && ms - last.ms < WHEEL_PAUSE_MS);
    const continues = type === "up" || (goesOn && type === last.type);
    last = { type, ms };
    const reading = continues || window !== top ? undefined : agent().read(null);
    // This has a select draw its options in the page, where a click on one can be heard.
    if (type === "down" || type === "key") agent().begin();
    binding()?.(JSON.stringify({ motion, passedOver, ms, reading } satisfies PageReport));
  }

  /** Undefined in a frame of another origin, which cannot know where it lies. */
  function pointOf({ clientX: x, clientY: y }: MouseEvent): Point | undefined {
    for (let view: Window = window; view !== top; view = view.parent) {
      const frame = view.frameElement;
      if (!frame) return undefined;
      const { left, top: upper } = frame.getBoundingClientRect();
      [x, y] = [x + left + frame.clientLeft, y + upper + frame.clientTop];
    }
    return { x, y };
  }

  function onButton(type: "down" | "up", event: MouseEvent): void {
    const at = pointOf(event);
    if (at && event.button === 0) report(event, { type, at });
    else if (type === "down" && event.button <= 2)
      report(event, undefined, at ? "a right or middle click" : "a click in a frame of another origin");
  }

  function onText(event: Event, text: string | undefined): void {
    const { kind } = agent().focus();
    if (text && kind !== "none") report(event, { type: "text", text, secret: kind === "password" });
  }

  function onKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (event.isComposing || /^(Shift|Control|Alt.*|Meta|CapsLock|Dead|Process|Unidentified)$/.test(key))
      return;
    const isCharacter = [...key].length === 1;
    const isShortcut =
      !event.getModifierState("AltGraph") && (ctrlKey || metaKey || (altKey && /^[a-z\d]$/i.test(key)));
    const isInField = agent().focus().kind !== "none";
    if (isCharacter && !isShortcut && isInField) return onText(event, key);
    // The browser's own keys, and pasting, are recorded by what they lead to.
    const goesBack = (altKey && !isInField && /^Arrow(Left|Right)$/.test(key)) || key === "F5";
    if (goesBack || ((ctrlKey || metaKey) && /^[lnqrtvw[\]]$/i.test(key))) return report(event);
    const name = keyNames.get(key) ?? (isShortcut ? key.toLowerCase() : key);
    if (!isCharacter && !keyNames.has(key)) return report(event, undefined, `the key ${key}`);
    const held = { command: metaKey, control: ctrlKey, option: altKey, shift: shiftKey };
    const modifiers = (Object.keys(held) as Modifier[]).filter((modifier) => held[modifier]);
    report(event, { type: "key", key: name, modifiers: isCharacter && !isShortcut ? [] : modifiers });
  }

  function on<Type extends keyof WindowEventMap>(type: Type, hear: (event: WindowEventMap[Type]) => void) {
    // A passive listener would hear the wheel only after the page had scrolled.
    addEventListener(type, (event) => event.isTrusted && binding() && hear(event), {
      capture: true,
      passive: false,
    });
  }

  on("pointerdown", (event) => onButton("down", event));
  on("pointerup", (event) => onButton("up", event));
  on("dragend", (event) => onButton("up", event));
  on("keydown", onKey);
  on("paste", (event) => onText(event, event.clipboardData?.getData("text/plain")));
  // Chromium does not mark the end of a composition as trusted, so it counts after a start that is.
  on("compositionstart", (start) => {
    report(start, { type: "text", text: "" });
    addEventListener("compositionend", (end) => onText(end, end.data), { capture: true, once: true });
  });
  on("wheel", (event) => {
    const at = pointOf(event);
    if (at) report(event, { type: "scroll", at, dx: -event.deltaX, dy: -event.deltaY });
  });
}

/** The agent is made at the first input, so that these listeners come before its own. */
export const listenerSource = `(${listenToPerson.toString()})(
  () => { ${agentSource}; return globalThis.${AGENT}; },
  () => globalThis.${BINDING})`;

/** Stills the listeners of a page that outlives the recording. */
export const deafenSource = `delete globalThis.${BINDING}`;
