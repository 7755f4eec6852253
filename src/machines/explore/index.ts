import { assign } from "xstate";
import type { Brief } from "../../model/exploration.js";
import { EMPTY_MAP, placeAt } from "../../model/map.js";
import { quote } from "../../model/text.js";
import { isNamedBy } from "../../screen/map/goal.js";
import { strideStep } from "../../screen/map/page.js";
import { CANCELLED } from "../faults.js";
import { LOOK } from "../plain-steps.js";
import type { PlaybackOutput } from "../playback.js";
import { faultOf } from "../effect.js";
import { charted, wayTo, withResult } from "./findings.js";
import { labelsTo, withTasksOn, type Task } from "./frontier.js";
import { judged } from "./judgement.js";
import type { Leg } from "./legs.js";
import { calibrationFault, exploredOf } from "./report.js";
import { explorer, explorerContext, moving, travelling, type Explorer } from "./setup.js";
import { knownAs, suspectOf, withScroll } from "./survey.js";
import { located, viewNow } from "./walk.js";

const ending = (why: Explorer["ending"], target = "ended") =>
  ({ target, actions: { type: "end", params: why } }) as const;

/**
 * Maps an app. It takes a task from the frontier, goes to its screen, tries its control and judges
 * what came of that. A screen that is new is scrolled to its end, and its controls join the frontier.
 */
export const explorerMachine = explorer.createMachine({
  id: "explorer",
  context: ({ input }) => explorerContext(input),
  initial: "briefing",
  on: {
    cancel: { target: ".ended", actions: assign({ ending: "cancelled", fault: CANCELLED }) },
    mishap: {
      target: ".ended",
      actions: assign(({ event }) => ({
        ending: "failed",
        fault: faultOf(event),
      })),
    },
    resumed: { actions: assign({ isShaken: true }) },
  },
  states: {
    briefing: {
      invoke: {
        src: "effect",
        input: ({ context: { outing, order } }) => ({
          type: "brief",
          target: outing.target,
          app: order.app,
          fresh: order.fresh,
        }),
      },
      on: {
        briefed: {
          target: "startingClock",
          actions: assign(({ context, event }) => briefed(context, event.brief)),
        },
      },
    },
    startingClock: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: {
        timed: {
          target: "opening",
          actions: assign({ deadline: ({ context, event }) => event.ms + context.order.maxSeconds * 1000 }),
        },
      },
    },
    opening: moving(
      ({ outing: { brief } }) => ({ steps: brief.opening.length > 0 ? brief.opening : [LOOK] }),
      "opened",
    ),
    opened: {
      entry: assign(({ context }) => opened(context)),
      always: [
        { guard: "hasEnded", target: "ended" },
        { guard: "isSurveying", target: "surveying" },
        { target: "choosing" },
      ],
    },
    choosing: {
      entry: ["publish", "chooseTask"],
      always: [
        { guard: "goalsAreMet", ...ending("goal", "returning") },
        { guard: "keepsFailing", target: "ended", actions: assign({ ending: "lost" }) },
        { guard: "hasNoTask", ...ending("exhausted", "returning") },
        { guard: "taskLeadsOut", target: "forgoing" },
        { target: "timing" },
      ],
    },
    forgoing: {
      entry: assign(({ context }) => withResult(context, { kind: "external" })),
      always: "choosing",
    },
    timing: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: {
        timed: [
          { guard: "isShaken", target: "recovering" },
          { guard: "timeIsUp", ...ending("time", "returning") },
          { guard: "needsFreshStart", target: "approaching" },
          { guard: "isAtTask", target: "arrived" },
          { target: "approaching" },
        ],
      },
    },
    approaching: travelling(({ task }) => task?.place, "approached"),
    approached: {
      always: [
        { guard: "isAtTask", target: "arrived" },
        {
          guard: "opensOnNewScreen",
          target: "surveying",
          actions: ["noteUnreached", assign(({ context }) => ({ ...surveyOfNow(context), task: undefined }))],
        },
        { target: "choosing", actions: "noteUnreached" },
      ],
    },
    arrived: {
      always: [
        { guard: "taskIsAControl", target: "trying" },
        { target: "surveying", actions: assign(({ context }) => surveyOfNow(context)) },
      ],
    },
    trying: moving(trial, "judging"),
    judging: {
      always: [
        {
          guard: "tapProvedNothing",
          target: "choosing",
          actions: [
            "noteFailure",
            assign({
              walk: ({ context: { walk, last, task } }) =>
                located(walk, last?.view?.screen, last?.taken ? undefined : task?.place),
            }),
          ],
        },
        { target: "judged", actions: [assign(({ context }) => judgement(context)), "countSuccess"] },
      ],
    },
    judged: { always: [{ guard: "isSurveying", target: "surveying" }, { target: "choosing" }] },
    surveying: {
      always: [
        {
          guard: "isLongEnough",
          target: "surveyed",
          actions: assign({ survey: ({ context: { survey } }) => survey && { ...survey, isEndless: true } }),
        },
        { guard: "pageGoesOn", target: "scrolling" },
        { target: "surveyed" },
      ],
    },
    scrolling: moving(
      ({ survey }) => ({ steps: survey ? [strideStep(survey.readings[0].screen)] : [], staysInDialog: true }),
      "scrolled",
    ),
    scrolled: {
      entry: assign({ survey: ({ context: { survey, last } }) => survey && withScroll(survey, last?.view) }),
      always: "surveying",
    },
    surveyed: {
      always: [
        {
          guard: "isKnownAfterAll",
          target: "choosing",
          actions: assign(({ context }) => foundAgain(context, true)),
        },
        { guard: "mayBeKnown", target: "doubting" },
        { guard: "mapIsFull", ...ending("screens", "returning") },
        { target: "choosing", actions: assign(({ context }) => charted(context, true)) },
      ],
    },
    /** Only another visit to its namesake tells a screen whose feed or counter has changed from another screen. */
    doubting: travelling(suspectOf, "doubted"),
    doubted: {
      always: [
        {
          guard: "isKnownAfterAll",
          target: "choosing",
          actions: assign(({ context }) => foundAgain(context, false)),
        },
        { guard: "mapIsFull", ...ending("screens", "returning") },
        { target: "choosing", actions: assign(({ context }) => charted(context, false)) },
      ],
    },
    /** Whatever was under way when the process died is begun again, from a fresh look. */
    recovering: {
      entry: assign(({ context: { walk } }) => ({
        isShaken: false,
        survey: undefined,
        walk: { ...walk, here: undefined, trail: [] },
      })),
      always: [{ guard: "mapIsEmpty", target: "opening" }, { target: "choosing" }],
    },
    /** A window cannot be launched, so it is left as it was found, which is where its skills begin. */
    returning: {
      always: [{ guard: "mustLeaveAsFound", target: "goingToStart" }, { target: "ended" }],
    },
    goingToStart: travelling(({ walk }) => walk.map.start, "ended"),
    ended: { type: "final", entry: ["publish", "conclude"] },
  },
  output: ({ context }) => explorerOutput(context),
});

function briefed({ outing, walk, order }: Explorer, { known, ...brief }: Brief): Partial<Explorer> {
  const map = known ?? EMPTY_MAP;
  const frontier = [...map.places.keys()].reduce<Task[]>(
    (tasks, id) => withTasksOn(tasks, map, id, order, brief),
    [],
  );
  const met = order.goals.map((goal) => {
    const place = map.places.findIndex(({ title }, id) =>
      isNamedBy(goal, brief.app, title, labelsTo(map, id)),
    );
    return place < 0 ? undefined : { place, byName: true };
  });
  return { outing: { ...outing, brief }, walk: { ...walk, map }, frontier, met };
}

/** The app's own name and site are those that its first screen shows. */
function opened(context: Explorer): Partial<Explorer> {
  const { last, outing, order } = context;
  const screen = last?.view?.screen;
  const fault =
    last?.fault ?? (screen && order.calibrates ? calibrationFault(outing.brief, screen) : undefined);
  if (fault || !screen) return { ending: "failed", fault };
  const { device, app } = outing.brief;
  const origin =
    device === "browser" && URL.canParse(screen.url ?? "") ? new URL(screen.url ?? "").origin : undefined;
  const brief = { ...outing.brief, origin, app: device === "phone" ? (screen.app ?? app) : app };
  const walk = located({ ...context.walk, actions: 0 }, screen, context.walk.map.start);
  return { outing: { ...outing, brief }, walk, ...(walk.here === undefined && surveyOfNow(context, true)) };
}

function surveyOfNow(context: Explorer, isStart = false): Partial<Explorer> {
  const view = viewNow(context);
  return { survey: view && { readings: [{ id: view.id, screen: view.screen }], isStart } };
}

function trial({ task, walk }: Explorer): Leg {
  if (!task?.control) throw new Error("The explorer came to try a task with no control.");
  return { place: placeAt(walk.map, task.place), control: task.control };
}

function judgement(context: Explorer): Partial<Explorer> {
  const { task, last } = context;
  if (!task?.control || !last?.taken || !last.view)
    throw new Error("The explorer came to judge a tap that it had not seen.");
  return judged(context, { from: task.place, control: task.control, ...last.taken, after: last.view });
}

function foundAgain(context: Explorer, isThere: boolean): Partial<Explorer> {
  const { task, walk, outing } = context;
  const to = knownAs(context);
  return task && to !== undefined
    ? withResult(context, wayTo(walk.map, task, to, outing), isThere ? { ...walk, here: to } : walk)
    : {};
}

function explorerOutput(context: Explorer): PlaybackOutput {
  const { walk, known, notes, last } = context;
  const explored = walk.map.places.length > 0 ? exploredOf(context, notes) : undefined;
  const unmet = explored?.goals.find(({ place }) => place === undefined);
  const fault =
    context.fault ??
    (context.ending === "lost"
      ? {
          code: "failed" as const,
          message: `The explorer lost its way, and stopped. ${last?.fault?.message ?? ""}`.trim(),
        }
      : undefined) ??
    (unmet && {
      code: "unmet" as const,
      message: `No screen that was found shows the goal ${quote(unmet.goal)}.`,
    });
  return { sight: walk.sight, outcome: { ok: !fault, fault, steps: [], known, explored } };
}
