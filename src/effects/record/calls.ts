import type { Point, Screen, Size } from "../../model/screen.js";
import { meantPoint } from "./aim.js";
import type { Deed, Gesture } from "./gather.js";
import { searchFor } from "./long-scroll.js";
import { typingCalls } from "./typing.js";
import type { Glimpse } from "./witness.js";

/** A tool call, and what the target is to show on either side of its action. */
export interface Call {
  tool: string;
  args: Record<string, unknown>;
  before: Glimpse;
  after: Glimpse;
  /** For the person. It never holds what was typed. */
  note?: string;
}

const moveTools = {
  back: "press_back",
  home: "press_home",
  spotlight: "spotlight",
  app_switcher: "press_app_switcher",
};

/** The calls by which an agent would have done the same. `next` is the deed after it, if that is known. */
export async function callsFor(
  deed: Deed,
  { phone, next }: { phone: boolean; next?: Deed },
  signal: AbortSignal,
): Promise<Call[]> {
  const { gesture, before, after } = deed;
  if (gesture.kind === "type") return typingCalls({ ...gesture, before, after, sequel: next?.after }, signal);
  const search = gesture.kind === "wheel" && (await searchFor({ ...deed, gesture }, { phone, next }, signal));
  if (search) return [{ tool: "scroll_to", args: search, before, after }];
  const [tool, args] = callFor(gesture, await before.screen(signal), phone);
  return [{ tool, args, before, after }];
}

function callFor(
  gesture: Exclude<Gesture, { kind: "type" }>,
  screen: Screen,
  phone: boolean,
): [string, Call["args"]] {
  const { size } = screen;
  const aim = (at: Point) => meantPoint(screen, inside(at, size), phone);
  const path = (start: Point, end: Point) => {
    const [from, to] = [inside(start, size), inside(end, size)];
    return { from_x: from.x, from_y: from.y, to_x: to.x, to_y: to.y };
  };
  switch (gesture.kind) {
    case "tap":
    case "double_tap":
      return [gesture.kind, aim(gesture.at)];
    case "long_press":
      return ["long_press", { ...aim(gesture.at), duration_ms: gesture.durationMs }];
    case "drag":
      return ["drag", { ...path(gesture.from, gesture.to), duration_ms: gesture.durationMs }];
    case "wheel": {
      const { at, dx, dy } = gesture;
      const from = { x: withRoom(at.x, dx, size.w), y: withRoom(at.y, dy, size.h) };
      return ["swipe", path(from, { x: from.x + dx, y: from.y + dy })];
    }
    case "key":
      return ["press_key", { key: gesture.key, modifiers: gesture.modifiers }];
    case "open":
      return ["open_url", { url: gesture.url }];
    default:
      return [moveTools[gesture.kind], {}];
  }
}

/** A swipe starts under the pointer, which says what scrolls, unless the window's edge would stop it at once. */
function withRoom(start: number, travel: number, extent: number): number {
  const room = Math.min(Math.abs(travel), extent / 3);
  return travel < 0 ? Math.max(start, room) : Math.min(start, extent - 1 - room);
}

function inside({ x, y }: Point, { w, h }: Size): Point {
  const within = (value: number, extent: number) => Math.max(0, Math.min(Math.round(value), extent - 1));
  return { x: within(x, w), y: within(y, h) };
}
