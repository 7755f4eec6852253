import type { Control, Fill, Place, Spot } from "../../model/map.js";
import type { Screen, ScreenElement } from "../../model/screen.js";
import { touchPoint } from "../../model/screen.js";
import type { Step } from "../../model/step.js";
import { elementAt } from "../../screen/find.js";
import { backArrow } from "../../screen/ios.js";
import { closingControl } from "../../screen/map/dialogs.js";
import { BOTTOM_STRIP, expectedAt, locate, strideStep } from "../../screen/map/page.js";
import { key, tapOn } from "../plain-steps.js";
import type { Outing } from "./walk.js";

/** One move: a control of a known screen, wherever its page has it, or some plain steps. */
export type Leg = { place: Place; control: Control } | { steps: Step[]; staysInDialog?: boolean };

/** The part of a browser's window that is left below a control, for what it may unfold. */
const ROOM_TO_OPEN = 0.25;

/** The element to tap for a spot, if it shows and is not too low in the window. */
export function inReach(
  place: Place,
  spot: Spot | Control,
  screen: Screen,
  isLastResort: boolean,
): ScreenElement | undefined {
  if ("exit" in spot && spot.exit === "back") return backArrow(screen);
  if ("unlabelled" in spot && spot.unlabelled) {
    const icon = elementAt(screen, spot.at);
    return icon?.role === "icon" ? icon : undefined;
  }
  const element = locate(place, spot, screen, isLastResort);
  const strip =
    screen.url === undefined
      ? BOTTOM_STRIP
      : element?.href === undefined && screen.more?.includes("below")
        ? ROOM_TO_OPEN
        : 0;
  const isLow = element && touchPoint(element).y > screen.size.h * (1 - strip);
  return isLow && !spot.fixed && place.page.length > 0 && !isLastResort ? undefined : element;
}

/** A scroll that brings a spot towards the upper part of the window, where most of what follows it shows too. */
export function scrollToward(place: Place, spot: Spot, screen: Screen): Step | undefined {
  if (spot.fixed || place.page.length === 0) return undefined;
  const { h } = screen.size;
  const distance = (expectedAt(place, spot, screen, false)?.y ?? -Infinity) - h * 0.3;
  return Math.abs(distance) < h * 0.1 ? undefined : strideStep(screen, distance);
}

/** The step of a way back that has no element. */
export function blindExit({ exit, text }: Control): Step | undefined {
  if (text !== "" || !exit) return undefined;
  return exit === "escape" ? key("escape") : { type: "back" };
}

export function fillingIn({ key: name }: Fill, field: ScreenElement, { brief }: Outing): Step[] {
  const text = brief.credentials.find((credential) => credential.key === name)?.text;
  const isFilled = !!field.value || field.state?.includes("filled");
  return text
    ? [tapOn(field), ...(isFilled ? [{ type: "clear_field" } as const] : []), { type: "type", text }]
    : [];
}

/** The steps that may lead back from a screen that is not on the map, the likeliest first. */
export function escapesFrom(screen: Screen, { brief: { device } }: Outing, hasHistory: boolean): Step[] {
  const control = backArrow(screen) ?? closingControl(screen);
  // With no history of ours, a browser's Back could lead to any site.
  if (device === "browser") return hasHistory ? [{ type: "back" }] : [];
  return [
    ...(control ? [tapOn(control)] : []),
    ...(device === "window" ? [key("escape"), { type: "back" } as const] : []),
  ];
}
