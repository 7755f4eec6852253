import { assign, enqueueActions, forwardTo, setup } from "xstate";
import type { EffectEvent } from "../../model/effect.js";
import type { Brief, ExploreOrder } from "../../model/exploration.js";
import type { Sight, Tuning } from "../../model/job.js";
import { EMPTY_MAP, placeAt, type AppMap } from "../../model/map.js";
import { quote } from "../../model/text.js";
import { leadsOut } from "../../screen/map/caution.js";
import { effect, outboxOf } from "../effect.js";
import { CANCELLED, isCancelled } from "../faults.js";
import type { PlaybackOutput } from "../playback.js";
import { openGoals, type Findings } from "./findings.js";
import { isOpen, nextTask, type Task } from "./frontier.js";
import type { Leg } from "./legs.js";
import { moveMachine, type MoveOutput } from "./move.js";
import { exploredOf, mapFacts } from "./report.js";
import { goesOn, isLongEnough, knownAs, suspectOf } from "./survey.js";
import { travelMachine, type TravelOutput } from "./travel.js";
import { freshWalk, type Walk } from "./walk.js";

const MOST_NOTES = 20;
/** This many tasks in a row that fail mean that the target is gone. */
const MOST_FAILURES = 8;
/** An app that opens on yet another screen each time has no first screen to explore from. */
const MOST_STARTS = 3;

export interface ExplorerInput {
  call: number;
  target: string;
  order: ExploreOrder;
  sight: Sight;
  tuning: Tuning;
}

export interface Explorer extends Findings {
  /** The views from before the call. */
  known: Sight["views"];
  /** The map as the journal has it. */
  published: AppMap;
  deadline?: number;
  last?: MoveOutput & Partial<TravelOutput>;
  /** For each screen that could not be reached, how many tried controls had led to another screen by then. */
  stalls: Map<number, number>;
  taken: number;
  /** The screens on which a control stayed missing after a relaunch. */
  vainRestarts: number[];
  failures: number;
  /** The process died, so what was under way proves nothing. */
  isShaken: boolean;
  notes: string[];
}

export function explorerContext({ call, target, tuning, order, sight }: ExplorerInput): Explorer {
  const brief: Brief = {
    app: order.app,
    device: "phone",
    opening: [],
    skip: [],
    credentials: [],
    warnings: [],
  };
  return {
    ...{ order, outing: { call, target, tuning, brief }, walk: freshWalk(sight, EMPTY_MAP) },
    ...{ known: sight.views, published: EMPTY_MAP, frontier: [], met: [], notes: [], isShaken: false },
    ...{ stalls: new Map(), vainRestarts: [], vanished: [], taken: 0, failures: 0 },
  };
}

export const explorer = setup({
  types: {
    input: {} as ExplorerInput,
    context: {} as Explorer,
    events: {} as EffectEvent | { type: "cancel" } | { type: "resumed" },
    output: {} as PlaybackOutput,
  },
  actors: { effect, move: moveMachine, travel: travelMachine },
  guards: {
    isShaken: ({ context }) => context.isShaken,
    hasEnded: ({ context }) => context.ending !== undefined,
    goalsAreMet: ({ context }) => context.order.goals.length > 0 && openGoals(context).length === 0,
    keepsFailing: ({ context }) => context.failures >= MOST_FAILURES,
    hasNoTask: ({ context }) => !context.task,
    taskLeadsOut: ({ context: { task, outing } }) =>
      !!task?.control && !task.control.exit && leadsOut(task.control, outing.brief.origin),
    isAtTask: ({ context }) => context.walk.here === context.task?.place,
    needsFreshStart: ({ context }) => needsFreshStart(context),
    taskIsAControl: ({ context }) => context.task?.control !== undefined,
    isSurveying: ({ context }) => context.survey !== undefined,
    pageGoesOn: ({ context }) => goesOn(context),
    isLongEnough: ({ context }) => goesOn(context) && isLongEnough(context),
    mayBeKnown: ({ context }) => suspectOf(context) !== undefined,
    isKnownAfterAll: ({ context }) => knownAs(context) !== undefined,
    timeIsUp: ({ context, event }) => event.type === "timed" && event.ms >= (context.deadline ?? 0),
    opensOnNewScreen: ({ context: { last, walk } }) =>
      !!last?.opensElsewhere &&
      walk.map.places.filter(({ parent }) => parent === undefined).length < MOST_STARTS,
    tapProvedNothing: ({ context: { last } }) => !last?.taken || !last.view || last.fault?.code === "covered",
    mustLeaveAsFound: ({ context: { outing, walk } }) =>
      outing.brief.opening.length === 0 && walk.map.places.length > 0,
    mapIsEmpty: ({ context }) => context.walk.map.places.length === 0,
    mapIsFull: ({ context: { walk, order, task } }) =>
      walk.map.places.length >= order.maxScreens && (!task || !!task.control),
  },
  actions: {
    publish: enqueueActions(({ context: { outing, published, walk }, enqueue, system }) => {
      const facts = mapFacts(outing.call, published, walk.map);
      enqueue.assign({ published: walk.map });
      enqueue(() => facts.forEach((fact) => outboxOf(system).push({ kind: "fact", fact })));
    }),
    conclude: enqueueActions(({ context, enqueue, system }) => {
      const fact = {
        type: "explored",
        call: context.outing.call,
        ...exploredOf(context, context.notes),
      } as const;
      if (context.walk.map.places.length > 0) enqueue(() => outboxOf(system).push({ kind: "fact", fact }));
    }),
    chooseTask: assign(({ context }) => {
      const { frontier, walk, stalls, taken, outing } = context;
      const isWaiting = (task: Task) => stalls.get(task.place) === taken || !isOpen(walk.map, task);
      const goals = openGoals(context);
      const from = frontier.findIndex((task) => isOpen(walk.map, task));
      const left = from < 0 ? [] : frontier.slice(from);
      return {
        frontier: left,
        task: nextTask(left, walk.map, isWaiting, goals, outing.brief),
        walk: { ...walk, played: [] },
      };
    }),
    countSuccess: assign({
      failures: 0,
      taken: ({ context: { taken, walk, last } }) => taken + (walk.here === last?.walk.here ? 0 : 1),
    }),
    end: assign((_, ending: Explorer["ending"]) => ({ ending })),
    noteFailure: assign(({ context }) => afterFailure(context)),
    noteUnreached: assign(({ context }) => afterStall(context)),
  },
});

/** A task is tried twice, since a feed may have moved under the first tap. */
function afterFailure(context: Explorer): Partial<Explorer> {
  const { task, frontier, last, notes, walk, vainRestarts, vanished } = context;
  if (!task?.control) throw new Error("The explorer came to a failure with no control tried.");
  const { title, slack } = placeAt(walk.map, task.place);
  const failures = last?.view ? 0 : context.failures + 1;
  if (task.failures === 0 && last?.fault?.code !== "refused")
    return {
      failures,
      frontier: frontier.map((other) => (other === task ? { ...task, failures: 1 } : other)),
    };
  return {
    failures,
    frontier: frontier.filter((other) => other !== task),
    vanished: last?.fault?.code === "missing" && slack > 0 ? [...vanished, task.control.way] : vanished,
    vainRestarts: task.failures > 0 ? [...new Set([...vainRestarts, task.place])] : vainRestarts,
    notes: noted(
      notes,
      `${quote(task.control.text, 60)} on ${quote(title, 60)} was not tried: ${last?.fault?.message}`,
    ),
  };
}

function afterStall({ task, stalls, taken, last, notes, walk, failures }: Explorer): Partial<Explorer> {
  const title = quote(placeAt(walk.map, task?.place).title, 60);
  return {
    stalls: new Map(stalls).set(task?.place ?? 0, taken),
    failures: walk.here === undefined ? failures + 1 : failures,
    notes: noted(notes, `${title} could not be reached again. ${last?.fault?.message ?? ""}`.trim()),
  };
}

function noted(notes: string[], note: string): string[] {
  return notes.includes(note) || notes.length >= MOST_NOTES ? notes : [...notes, note];
}

/** A control that was not found may lie under what an earlier tap opened. A feed's items, though, just go. */
function needsFreshStart({ task, survey, vainRestarts }: Explorer): boolean {
  return !survey && !!task && task.failures > 0 && !vainRestarts.includes(task.place);
}

/** What a child did, without what it concluded, if the process died meanwhile. */
function takenIn(context: Explorer, last: NonNullable<Explorer["last"]>): Partial<Explorer> {
  if (isCancelled(last.fault)) return { walk: last.walk, ending: "cancelled", fault: CANCELLED };
  const map = { ...context.walk.map, interruptions: last.walk.map.interruptions };
  const walk: Walk = context.isShaken ? { ...last.walk, map } : last.walk;
  return { walk, last };
}

function afterChild(then: string) {
  return explorer.createStateConfig({
    always: [
      { guard: "hasEnded", target: "#explorer.ended" },
      { guard: "isShaken", target: "#explorer.recovering" },
      { target: `#explorer.${then}` },
    ],
  });
}

/** A state that makes one move and goes on to `then`. */
export function moving(leg: (context: Explorer) => Leg, then: string) {
  return explorer.createStateConfig({
    initial: "moving",
    states: {
      moving: {
        invoke: {
          id: "move",
          src: "move",
          input: ({ context }) => ({ outing: context.outing, walk: context.walk, leg: leg(context) }),
          onDone: {
            target: "moved",
            actions: assign(({ context, event }) => takenIn(context, event.output)),
          },
        },
        on: { cancel: { actions: forwardTo("move") } },
      },
      moved: afterChild(then),
    },
  });
}

/** A state that goes to a screen of the map, as far as it can, and goes on to `then`. */
export function travelling(goal: (context: Explorer) => number | undefined, then: string) {
  return explorer.createStateConfig({
    initial: "going",
    states: {
      going: {
        invoke: {
          id: "travel",
          src: "travel",
          input: ({ context }) => ({
            outing: context.outing,
            walk: context.walk,
            goal: goal(context) ?? context.walk.map.start,
            afresh: needsFreshStart(context),
          }),
          onDone: { target: "gone", actions: assign(({ context, event }) => takenIn(context, event.output)) },
        },
        on: { cancel: { actions: forwardTo("travel") } },
      },
      gone: afterChild(then),
    },
  });
}
