import {
  holdsPoint,
  type Box,
  type Point,
  type Screen,
  type ScreenElement,
  type Side,
} from "../../../../model/screen.js";
import type { SimApp, SimElement } from "../../../../skills/app-md/index.js";
import { band, intersect, SIZE, WINDOW } from "./geometry.js";
import { clock } from "./status-bar.js";

/** What a touch means. `nothing` swallows it. */
export type Intent =
  | { kind: "press"; control: SimElement }
  | { kind: "answer"; button: SimElement }
  | { kind: "focus"; field: SimElement }
  | { kind: "send"; composer: SimElement }
  | { kind: "slide"; id: string; left: number; width: number }
  | { kind: "open"; app: SimApp }
  | { kind: "key"; key: string }
  | { kind: "back" | "spotlight" | "nothing" };

/** One thing on the screen. Reading, touching and drawing all use its box, so they cannot disagree. */
export interface Part {
  box: Box;
  element?: Omit<ScreenElement, "box">;
  intent?: Intent;
  spins?: boolean;
  /** Gives SVG. It is lazy because most scenes are never drawn. */
  draw?: () => string;
}

export interface Layer {
  parts: Part[];
  clip?: Box;
  /** It hides the layers before it, from this height down. */
  covers?: { top: number; by: string };
}

export interface Scene extends Pick<Screen, "app" | "title" | "url" | "dialog"> {
  /** From back to front, which is also reading order. */
  layers: Layer[];
  more: Side[];
  /** Absent where nothing can scroll. A drag must start above `bottom`. */
  scroll?: { offset: number; max: number; page: number; bottom: number };
  /** Which page of the home screen, or card of the switcher, is showing. */
  page?: number;
}

/** A tall part can be read and hit once this much of it shows; any other needs over half. */
const ENOUGH_HEIGHT = 44;

export function readScene({ app, title, url, dialog, layers, more }: Scene): Screen {
  const elements: ScreenElement[] = [{ ...clock, box: { ...clock.box } }];
  const covered: NonNullable<Screen["covered"]> = [];
  let spinning = false;

  for (const [index, { parts, clip = WINDOW }] of layers.entries()) {
    const cover = layers.slice(index + 1).findLast((layer) => layer.covers)?.covers;
    const uncovered = cover ? intersect(clip, band(0, cover.top)) : clip;
    for (const { box, element, spins } of parts) {
      if (!element && !spins) continue;
      const inWindow = showing(box, clip);
      const visible = inWindow && showing(box, uncovered);
      if (visible && spins) spinning = true;
      if (!element || element.text === "") continue;
      if (visible) elements.push(withoutGaps({ ...element, box: visible }));
      else if (inWindow && cover) covered.push(withoutGaps({ ...element, box: inWindow, by: cover.by }));
    }
  }
  return withoutGaps({
    app,
    title,
    url,
    size: { ...SIZE },
    elements,
    covered: covered.length > 0 ? covered : undefined,
    dialog,
    more: more.length > 0 ? [...more] : undefined,
    busy: spinning ? "a spinner is turning" : undefined,
  });
}

export function intentAt({ layers }: Scene, point: Point): Intent | undefined {
  for (const { parts, clip = WINDOW, covers } of layers.toReversed()) {
    const hit =
      holdsPoint(clip, point) && parts.findLast(({ box, intent }) => intent && holdsPoint(box, point));
    if (hit) return hit.intent;
    if (covers && point.y >= covers.top) return { kind: "nothing" };
  }
  return undefined;
}

export function decoration(draw: () => string): Part {
  return { box: WINDOW, draw };
}

function showing(box: Box, area: Box): Box | undefined {
  const shown = intersect(box, area);
  return shown.w > 0 && (shown.h > box.h / 2 || shown.h >= ENOUGH_HEIGHT) ? shown : undefined;
}

/** Drops undefined members, so that a screen equals its own copy through JSON. */
function withoutGaps<Value extends object>(value: Value): Value {
  const kept: Partial<Value> = {};
  for (const key in value) if (value[key] !== undefined) kept[key] = value[key];
  return kept as Value;
}
