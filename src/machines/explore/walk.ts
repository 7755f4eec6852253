import type { Brief } from "../../model/exploration.js";
import type { Sight, StepOutcome, Tuning, View } from "../../model/job.js";
import { placeAt, withPlace, type AppMap } from "../../model/map.js";
import type { Screen } from "../../model/screen.js";
import { fold } from "../../model/text.js";
import { lookOf } from "../../screen/map/look.js";
import { recogniseLater, revisited } from "../../screen/map/recognise.js";
import { viewOf } from "../../screen/refs.js";

/** What stays the same while an app is walked. */
export interface Outing {
  call: number;
  target: string;
  tuning: Tuning;
  brief: Brief;
}

/** What each move hands to the next. */
export interface Walk {
  sight: Sight;
  map: AppMap;
  /** The screen of the map that shows now, if one is known to, and those that led to it. */
  here?: number;
  trail: number[];
  /** The latest steps, and how many there have been. */
  played: StepOutcome[];
  steps: number;
  actions: number;
  /** Since the app was launched. */
  moves: number;
}

export function freshWalk(sight: Sight, map: AppMap): Walk {
  return { sight, map, trail: [], played: [], steps: 0, actions: 0, moves: 0 };
}

export function viewNow({ outing, walk }: { outing: Outing; walk: Walk }): View | undefined {
  return viewOf(walk.sight, outing.target);
}

/** The walk once a screen has been looked up in its map. */
export function located(walk: Walk, screen: Screen | undefined, expected?: number): Walk {
  const look = screen && lookOf(screen);
  const here = look && recogniseLater(walk.map, look, expected);
  if (!look || here === undefined) return { ...walk, here: undefined };
  const map =
    here === expected ? withPlace(walk.map, here, revisited(placeAt(walk.map, here), look)) : walk.map;
  return { ...walk, map, here };
}

/** The trail after a move from `from`. A phone forgets it at a tab; a browser's history does not. */
export function trailAfter(
  { device }: Brief,
  trail: number[],
  from: number,
  how: "back" | "tab" | "on",
): number[] {
  if (how === "back") return trail.slice(0, -1);
  return how === "tab" && device !== "browser" ? [] : [...trail.slice(-50), from];
}

/** Whether the screen is plainly not the app's. */
export function isAway({ app, origin, device, patterns }: Brief, screen: Screen): boolean {
  if (device === "browser")
    return !URL.canParse(screen.url ?? "") || new URL(screen.url ?? "").origin !== origin;
  if (device === "window") return false;
  if (screen.source !== "ocr" || screen.app !== undefined) return fold(screen.app ?? "") !== fold(app);
  // iOS names the app that opened another in its status bar.
  const leadsBack = screen.elements.some(
    ({ role, text }) => role === "status" && fold(text).includes(fold(app)),
  );
  return (
    leadsBack ||
    lookOf(screen).texts.some((text) => patterns?.lockScreen.some((phrase) => text.includes(fold(phrase))))
  );
}
