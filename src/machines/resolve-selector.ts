import { sideShownBy, type Action, type Direction } from "../model/action.js";
import type { Fault } from "../model/job.js";
import type { Located, Match, Query } from "../model/match.js";
import {
  hasState,
  middleOf,
  touchPoint,
  type Screen,
  type ScreenElement,
  type State,
} from "../model/screen.js";
import { isPress, type Aim, type Step, type StepOf } from "../model/step.js";
import { plural, quote } from "../model/text.js";
import { sameBox } from "../screen/find.js";
import { matchFault } from "../screen/selector.js";
import type { Resolution, Situation } from "./resolve.js";

const LONG_PRESS_MS = 1000;
const SWIPE_NOTCHES = 3;
const MOST_REVEALS = 10;
const MOST_DIALOGS = 50;

/** What a step has done so far to get at its element. */
export interface Reaching {
  scrolls: number;
  reveals: number;
  /** Where the last reveal left it. From there another would change nothing. */
  revealed?: ScreenElement;
  /** The browser's own dialogs that were dismissed. */
  dialogs: string[];
}

const NOT_BEGUN: Reaching = { scrolls: 0, reveals: 0, dialogs: [] };

export function queriesOf(step: Step): Query[] {
  const { last, contains, into } = step.seek ?? {};
  const touching = (aim: Aim): Query[] =>
    "text" in aim ? [{ selector: aim.text, last, need: "touch" }] : [];
  if (isPress(step)) return touching(step.aim);
  switch (step.type) {
    case "drag":
      return [...touching(step.from), ...touching(step.to)];
    case "type":
      return [{ selector: into, last, need: "fill" }];
    case "scroll_to":
      return touching({ text: step.label });
    case "assert_visible":
      return [{ selector: step.label, last, contains, need: step.state && "state" }];
    case "wait_for":
    case "assert_not_visible":
    case "condition":
    case "repeat":
      return step.label === undefined ? [] : [{ selector: step.label, last, contains }];
    default:
      return [];
  }
}

/** What a step whose labels are selectors makes of what they matched. Undefined: they play no part in it. */
export function resolveSelector(
  situation: Situation,
  located: Located,
  screen: Screen,
): Resolution | undefined {
  const { step, tuning, reaching = NOT_BEGUN } = situation;
  const sought = queriesOf(step).map((query, index): Sought => {
    const match = located.matches[index] ?? { count: 0, visible: false };
    return {
      query,
      match,
      name: query.selector === undefined ? "The focused element" : quote(query.selector),
    };
  });
  const [first, second] = sought;
  if (located.native && !first?.match.count) return dismissal(located, screen, reaching);
  if (step.type === "swipe" && typeof step.path === "string") return wheelAcross(step.path, screen);
  if (!first) return undefined;
  const malformed = sought.find(({ match }) => match.malformed !== undefined);
  if (malformed) return unidentified(malformed);
  switch (step.type) {
    case "tap":
      return touch(first, reaching, (at) => ({ kind: "tap", at }));
    case "long_press": {
      const { durationMs = LONG_PRESS_MS } = step;
      return touch(first, reaching, (at) => ({ kind: "long_press", at, durationMs }));
    }
    case "drag":
      return second && drag(first, second, reaching);
    case "type":
      return fill(step, first);
    case "scroll_to":
      return bringIntoView(step, first, reaching, screen, step.maxScrolls ?? tuning.maxScrolls);
    case "wait_for":
      return step.gone ? expectAbsent(first) : expectShown(first);
    case "assert_visible":
      return step.state ? expectState(first, step.state) : expectShown(first);
    case "assert_not_visible":
      return expectAbsent(first);
    case "condition":
    case "repeat": {
      if (first.query.contains !== undefined && first.match.count > 1) return unidentified(first);
      const isShown = first.match.visible && first.match.contains !== false;
      return { kind: "met", holds: isShown !== (step.negated ?? false), provisional: !isShown };
    }
    default:
      return undefined;
  }
}

interface Sought {
  query: Query;
  match: Match;
  name: string;
}

const unmet = (code: Fault["code"], message: string): Resolution => ({
  kind: "unmet",
  fault: { code, message },
});

/** Only a missing element is waited for. */
function unidentified({ query: { selector }, match }: Sought): Resolution | undefined {
  if (selector === undefined)
    return match.count > 0
      ? undefined
      : unmet("no_focus", "No field has the focus. Tap one first, or give into.");
  const fault = matchFault(selector, match);
  return fault && { kind: fault.code === "missing" ? "unmet" : "impossible", fault };
}

function unseen(sought: Sought): Resolution | undefined {
  const hidden = () => unmet("unmet", `${sought.name} is on the page, but hidden.`);
  return unidentified(sought) ?? (sought.match.visible ? undefined : hidden());
}

function expectState(sought: Sought, state: State): Resolution {
  const { element } = sought.match;
  const now = element?.state?.join(", ") ?? "in no state";
  const wrong =
    element && hasState(element, state)
      ? undefined
      : unmet("unmet", `${sought.name} is not ${state}. It is ${now}.`);
  return unseen(sought) ?? wrong ?? { kind: "met" };
}

function disabled({ match: { element }, name }: Sought): Resolution | undefined {
  return element && hasState(element, "disabled") ? unmet("disabled", `${name} is disabled.`) : undefined;
}

function outOfReach({ query, match, name }: Sought, { reveals, revealed }: Reaching): Resolution | undefined {
  const { element, outside, by, moving } = match;
  if (moving) return unmet("unmet", `${name} keeps moving.`);
  if (!outside && by === undefined) return undefined;
  // A sticky bar covers it only at this scroll position.
  if (reveals < MOST_REVEALS && !(revealed && element && sameBox(revealed, element)))
    return { kind: "act", aside: "reveal", action: { kind: "scroll", direction: "up", toward: "", query } };
  return by === undefined
    ? unmet("outside", `${name} lies outside the window, where scrolling does not reach.`)
    : unmet("covered", `${name} is covered by ${by}.`);
}

function touch(
  sought: Sought,
  reaching: Reaching,
  actionAt: (at: ReturnType<typeof touchPoint>) => Action,
): Resolution | undefined {
  const { element } = sought.match;
  const hindrance = unseen(sought) ?? disabled(sought) ?? outOfReach(sought, reaching);
  return hindrance ?? (element && { kind: "act", action: actionAt(touchPoint(element)), element });
}

/** The goal may be scrolled to while the button is down, so only what covers it in view is waited for. */
function drag(start: Sought, goal: Sought, reaching: Reaching): Resolution | undefined {
  const { element, moving } = goal.match;
  const hindrance = unseen(start) ?? unseen(goal) ?? (moving ? outOfReach(goal, reaching) : undefined);
  if (hindrance || !element) return hindrance;
  const to = touchPoint(element);
  return touch(start, reaching, (from) => ({ kind: "drag", from, to, durationMs: 0, onto: goal.query }));
}

function fill({ text }: StepOf<"type">, sought: Sought): Resolution {
  const { query, match, name } = sought;
  const { element, unfillable } = match;
  const hindrance = unseen(sought) ?? disabled(sought);
  if (hindrance) return hindrance;
  if (unfillable === "readonly") return unmet("disabled", `${name} is read-only.`);
  if (!unfillable) return { kind: "act", action: { kind: "type", text, into: query }, element };
  const message = `${name} takes no text: its role is ${element?.role ?? "unknown"}. Name the field with into.`;
  // The focus may be about to move.
  return {
    kind: query.selector === undefined ? "unmet" : "impossible",
    fault: { code: "no_focus", message },
  };
}

function bringIntoView(
  { direction }: StepOf<"scroll_to">,
  sought: Sought,
  reaching: Reaching,
  screen: Screen,
  maxScrolls: number,
): Resolution {
  const { scrolls } = reaching;
  if (sought.match.count === 0 && scrolls < maxScrolls && screen.more?.includes(sideShownBy[direction]))
    return { kind: "act", aside: "scroll", action: { kind: "scroll", direction, toward: "" } };
  const hindrance = unseen(sought) ?? outOfReach(sought, reaching);
  if (hindrance?.kind !== "unmet") return hindrance ?? { kind: "met" };
  const { code, message } = hindrance.fault;
  if (code === "covered") return { kind: "met" };
  return code === "missing"
    ? unmet(code, `${message} That is after ${plural(scrolls, "scroll")}.`)
    : hindrance;
}

function expectShown(sought: Sought): Resolution {
  const { query, match, name } = sought;
  if (query.contains === undefined) return unseen(sought) ?? { kind: "met" };
  const lack = `${name} does not contain ${quote(query.contains)}. Its text is ${quote(match.text ?? "")}.`;
  return unidentified(sought) ?? (match.contains ? { kind: "met" } : unmet("unmet", lack));
}

function expectAbsent(sought: Sought): Resolution {
  const { query, match, name } = sought;
  if (query.contains === undefined)
    return match.visible ? (unidentified(sought) ?? unmet("unmet", `${name} is visible.`)) : { kind: "met" };
  const excess = `${name} contains ${quote(query.contains)}. Its text is ${quote(match.text ?? "")}.`;
  return unidentified(sought) ?? (match.contains ? unmet("unmet", excess) : { kind: "met" });
}

/** As a wheel turns, not as a finger moves: `down` shows what lies below. */
function wheelAcross(direction: Direction, { size }: Screen): Resolution {
  const notches = direction === "up" || direction === "left" ? -SWIPE_NOTCHES : SWIPE_NOTCHES;
  const [dx, dy] = direction === "up" || direction === "down" ? [0, notches] : [notches, 0];
  return { kind: "act", action: { kind: "wheel", at: middleOf({ x: 0, y: 0, ...size }), dx, dy } };
}

/** As Playwright answers them: no to a question, but yes to leaving the page. */
function dismissal({ native }: Located, screen: Screen, { dialogs }: Reaching): Resolution {
  const label = native === "confirm" || native === "prompt" ? "Cancel" : "OK";
  const element = screen.elements.find(({ role, text }) => role === "button" && text === label);
  if (element && dialogs.length < MOST_DIALOGS)
    return { kind: "act", aside: "dismiss", action: { kind: "tap", at: touchPoint(element) }, element };
  const message = `The page keeps opening dialogs, the last of them ${quote(screen.dialog ?? "")}.`;
  return { kind: "impossible", fault: { code: "covered", message } };
}

/** Takes note of an action that only prepared for the step's own, once its result has been seen. */
export function reachingAfter(
  { reaching = NOT_BEGUN }: Situation,
  resolution: Resolution | undefined,
  before: Screen | undefined,
  located: Located | undefined,
): Reaching {
  if (resolution?.kind !== "act") return reaching;
  if (resolution.aside === "scroll") return { ...reaching, scrolls: reaching.scrolls + 1 };
  if (resolution.aside === "reveal")
    return { ...reaching, reveals: reaching.reveals + 1, revealed: located?.matches[0]?.element };
  const note = `The browser's dialog ${quote(before?.dialog ?? "", 80)} was answered with ${resolution.element?.text}.`;
  return { ...reaching, dialogs: [...reaching.dialogs, note] };
}
