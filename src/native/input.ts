import type { Modifier } from "../model/action.js";
import type { Point } from "../model/screen.js";

/** One physical key, by its macOS virtual key code on every system, with the modifiers held for it. */
export interface Stroke {
  code: number;
  /** In a layout, `option` is also the AltGr of other systems. */
  modifiers: Modifier[];
}

export type Button = "left" | "right" | "middle";

/** CGEvent fields by number, which other systems pass over. "now" is the system's clock at posting. */
export interface EventFields {
  fields?: Record<number, number | "now">;
  doubles?: Record<number, number>;
}

/** One thing for `Desktop.post` to do. Gestures are planned as lists of these, so the native side decides nothing. */
export type InputEvent =
  | { type: "wait"; ms: number }
  | ({ type: "move"; at: Point } & EventFields)
  | { type: "down" | "up" | "drag"; button: Button; at: Point; clicks?: number }
  /** Moves the pointer with no event. */
  | { type: "warp"; at: Point }
  /** `take` hides the pointer and parts it from the user's mouse; `give` undoes both. */
  | { type: "cursor"; action: "take" | "give" }
  /** In pixels, the way that a finger on the content would move: a negative `dy` shows what lies below. */
  | ({ type: "scroll"; at: Point; dx: number; dy: number; clearFlags?: boolean } & EventFields)
  /** A trackpad's gesture event (CGEvent type 29). A system without them refuses the whole list. */
  | ({ type: "gesture"; at: Point } & EventFields)
  /** A modifier key goes down or up. `held` is all that are down afterwards. */
  | { type: "modifier"; code: number; down: boolean; held: Modifier[] }
  | { type: "key"; code: number; down: boolean; held: Modifier[]; repeat?: boolean }
  /** Types these characters whatever the layout. Ordinary apps take it; iPhone Mirroring does not. */
  | { type: "text"; text: string };

export const modifierCodes: Record<Modifier, number> = {
  control: 0x3b,
  option: 0x3a,
  shift: 0x38,
  command: 0x37,
};

export const namedKeyCodes = {
  return: 0x24,
  tab: 0x30,
  space: 0x31,
  delete: 0x33,
  escape: 0x35,
  left: 0x7b,
  right: 0x7c,
  down: 0x7d,
  up: 0x7e,
} as const;
