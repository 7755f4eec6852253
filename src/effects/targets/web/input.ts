import { pointsOf, type PlainAction } from "../../../model/action.js";
import { Refusal } from "../../../model/errors.js";
import { holdsPoint, type Point, type Size } from "../../../model/screen.js";
import { untilAborted } from "../../waiting.js";
import type { ActReport } from "../target.js";
import { gesture, letGo } from "./gestures.js";
import { pressKey, typeText } from "./keyboard.js";
import { dragOnto, fill, revealMatch } from "./matched-input.js";
import { goBack } from "./navigate.js";
import { hover, pointerAfter, prepareRouting, scroll, swipe, wheel } from "./pointer.js";
import type { Tabs } from "./tabs.js";
import { GAVE_UP } from "./waiting.js";

export type Input = Exclude<
  PlainAction,
  {
    kind:
      "launch" | "reset" | "open" | "home" | "shake" | "spotlight" | "app_switcher" | "set_network" | "focus";
  }
>;

/** Delivers an action to the page in front, or to the dialog over it. */
export async function deliver(
  tabs: Tabs,
  action: Input,
  size: Size,
  signal: AbortSignal,
): Promise<ActReport> {
  const tab = tabs.front;
  if (action.kind === "touch" && action.phase === "cancel") return letGo(tab);
  if (tabs.dialog) return (await untilAborted(tabs.dialog.take(action), signal)) ? { secure: true } : {};
  const [start] = pointsOf(action);
  if (start) checkInside(size, start);
  if (action.kind === "back" && tab.loading.navigation) {
    await tabs.answer(tab.driver.stopLoading(), signal);
    return {};
  }

  await beginAction(tabs, action, signal);
  tab.pointer = pointsOf(action).at(-1) ?? tab.pointer;
  switch (action.kind) {
    case "type":
      return action.into ? fill(tabs, action.into, action.text, signal) : typeText(tabs, action.text, signal);
    case "key":
      return pressKey(tabs, action.key, action.modifiers, signal);
    case "back":
      await goBack(tabs, signal);
      return {};
    case "tap":
      await tabs.answer(tab.driver.click(action.at), signal);
      return {};
    case "swipe":
      await tabs.answer(swipe(tab, action.from, action.to), signal);
      return {};
    case "hover":
    case "nudge":
    case "wheel": {
      const at = pointerAfter(action, tab.pointer, size);
      await tabs.answer(action.kind === "wheel" ? wheel(tab, at, action) : hover(tab, at), signal);
      return action.kind === "wheel" ? { at } : {};
    }
    case "scroll":
      if (action.query) await revealMatch(tabs, action.query, signal);
      else await tabs.answer(scroll(tab, action.direction, action.toward), signal);
      return {};
    default:
      if (action.kind === "drag" && action.onto) await dragOnto(tabs, action, action.onto, signal);
      else await gesture(tabs, action, signal);
      return {};
  }
}

function checkInside(size: Size, point: Point): void {
  if (holdsPoint({ x: 0, y: 0, ...size }, point)) return;
  throw new Refusal(
    `(${point.x}, ${point.y}) is outside the window. Use a point within ${size.w} x ${size.h}.`,
  );
}

/** Tells the page that an action begins. Input for a page that is being replaced would land on the next. */
async function beginAction(tabs: Tabs, action: Input, signal: AbortSignal): Promise<void> {
  const tab = tabs.front;
  const { documents, loading } = tab;
  const isReplaced = () => !!loading.navigation || tab.documents !== documents;
  const begin = async () => {
    if (pointsOf(action).length > 0) await prepareRouting(tab);
    await tab.top.inAll((frame) => frame.call("begin"));
  };
  const begun = isReplaced() ? GAVE_UP : await tabs.answer(begin(), signal, isReplaced);
  if (begun === GAVE_UP)
    throw new Refusal("The page is being replaced, so nothing was done. Look again first.");
  loading.beginAction();
}
