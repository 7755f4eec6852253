import { assign } from "xstate";
import type { Page } from "../../model/job.js";
import { touchPoint, type Point, type ScreenElement } from "../../model/screen.js";
import { quote } from "../../model/text.js";
import type { Step } from "../../model/step.js";
import { content } from "../../screen/changes.js";
import { distanceScrolled, extended, lowered } from "../../screen/page.js";
import { withView } from "../../screen/refs.js";
import { tapOn } from "../plain-steps.js";
import { across } from "../resolve-gesture.js";
import {
  changedNothing,
  END,
  errand,
  failing,
  playing,
  screenNow,
  stepOf,
  viewNow,
  type Asked,
  type Errand,
} from "./setup.js";

/** Short enough that each screen overlaps the last, and slow enough to have no momentum. */
const STRIDE = 0.45;
const MS_PER_POINT = 2.2;
const NEAR_ENOUGH = 4;
/** How far the measured scrolls may be off in all. */
const DRIFT = 16;
/** A wheel moves in clicks, and less than one moves nothing. */
const LEAST_WHEEL = 130;

function stride(context: Errand, direction: "up" | "down", most = Infinity): Step {
  const { size, source } = screenNow(context);
  const distance = Math.min(size.h * STRIDE, source === "ocr" ? Math.max(most, LEAST_WHEEL) : most);
  return {
    type: "swipe",
    path: across(size, direction, distance / size.h),
    durationMs: Math.ceil(distance * MS_PER_POINT),
  };
}

/** How far the last swipe moved the content up. Where the screens do not say, as far as the finger. */
function lastMove({ last }: Errand): number {
  const { step, before, after } = last;
  if (!before || !after || changedNothing(last) || step.type !== "swipe" || typeof step.path === "string")
    return 0;
  return distanceScrolled(before.screen, after.screen) ?? step.path.from.y - step.path.to.y;
}

function pageSoFar(context: Errand): Page {
  return context.page ?? { elements: content(screenNow(context)), scrolls: 0, offset: 0, reachedEnd: false };
}

function withLastScreen(context: Errand): Partial<Errand> {
  const { elements, scrolls } = pageSoFar(context);
  const move = lastMove(context);
  const offset = context.offset + move;
  const screen = screenNow(context);
  const all = move > 0 ? extended(elements, context.last.before?.screen ?? screen, screen, offset) : elements;
  return {
    offset,
    page: { elements: all, scrolls: scrolls + (move > 0 ? 1 : 0), offset, reachedEnd: move <= 0 },
  };
}

function isAtEnd(context: Errand): boolean {
  const { source, more } = screenNow(context);
  return pageSoFar(context).reachedEnd || (source !== "ocr" && !more?.includes("below"));
}

/** The way back may end a little off the start, so the page is placed by where it did end. */
function withPage(context: Errand): Partial<Errand> {
  const page = pageSoFar(context);
  const view = viewNow(context);
  const elements = page.elements.map((element) => lowered(element, -context.offset));
  return { sight: withView(context.sight, { ...view, page: { ...page, elements } }) };
}

export const surveyGuards = {
  isAtEnd: ({ context }: Asked) => isAtEnd(context),
  scrollsAreSpent: ({ context }: Asked) => pageSoFar(context).scrolls >= context.tuning.maxScrolls,
  isBelowStart: ({ context }: Asked) =>
    context.offset > NEAR_ENOUGH && context.tries <= pageSoFar(context).scrolls,
  seesElement: ({ context }: Asked) => reached(context) !== undefined,
  isOutOfReach: ({ context }: Asked) => isOutOfReach(context),
};

const scrolling = errand.extend({ guards: surveyGuards });

/** Scrolls to the end, gathering what shows, and back. */
export const surveying = scrolling.createStateConfig({
  initial: "judging",
  entry: assign({ page: ({ context }) => pageSoFar(context) }),
  states: {
    judging: {
      always: [
        {
          guard: "isAtEnd",
          target: "returning",
          actions: assign({ page: ({ context }) => ({ ...pageSoFar(context), reachedEnd: true }) }),
        },
        { guard: "scrollsAreSpent", target: "returning" },
        { target: "advancing" },
      ],
    },
    advancing: playing((context) => stride(context, "up"), "gathering"),
    gathering: { entry: assign(({ context }) => withLastScreen(context)), always: "judging" },
    returning: {
      always: [{ guard: "isBelowStart", target: "retreating" }, { target: "looking" }],
    },
    retreating: playing((context) => stride(context, "down", context.offset), "retreated"),
    retreated: {
      entry: ["countTry", assign({ offset: ({ context }) => context.offset + lastMove(context) })],
      always: [{ guard: "changedNothing", target: "looking" }, { target: "returning" }],
    },
    looking: playing((context) => {
      const { picture, source } = stepOf(context, "survey");
      return { type: "look", picture, source, settleMs: 0 };
    }, "placing"),
    placing: { entry: assign(({ context }) => withPage(context)), always: END },
  },
});

function wanted({ begun: { element } }: Errand) {
  if (!element) throw new Error("An errand came to reach for no element.");
  return element;
}

/** Where that element should be now. */
function expected(context: Errand): Point {
  const { x, y } = touchPoint(wanted(context));
  return { x, y: y - context.offset };
}

/** The label alone could be that of a twin, so its place must agree too. */
function reached(context: Errand): ScreenElement | undefined {
  const { x, y } = expected(context);
  const isThere = (element: ScreenElement) =>
    Math.hypot(touchPoint(element).x - x, touchPoint(element).y - y) <= DRIFT;
  return screenNow(context).elements.find(
    (element) => element.text === wanted(context).text && isThere(element),
  );
}

function isOutOfReach(context: Errand): boolean {
  const share = expected(context).y / screenNow(context).size.h;
  return (
    (share < 0.15 || share > 0.8) &&
    context.tries <= context.tuning.maxScrolls * 2 &&
    (context.tries === 0 || !changedNothing(context.last))
  );
}

/** Taps what a survey listed out of view. */
export const reaching = scrolling.createStateConfig({
  initial: "finding",
  states: {
    finding: {
      always: [
        { guard: "seesElement", target: "tapping" },
        { guard: "isOutOfReach", target: "scrolling" },
        failing((context) => ({
          code: "stale",
          message: `${quote(wanted(context).text)} is not where the page was listed to have it. Nothing was tapped.`,
        })),
      ],
    },
    scrolling: playing(
      (context) => stride(context, expected(context).y > screenNow(context).size.h / 2 ? "up" : "down"),
      "scrolled",
    ),
    scrolled: {
      entry: ["countTry", assign({ offset: ({ context }) => context.offset + lastMove(context) })],
      always: "finding",
    },
    tapping: playing((context) => tapOn(reached(context)), END),
  },
});
