import { assign, forwardTo, setup } from "xstate";
import type { Fault } from "../../model/job.js";
import { placeAt, withWay } from "../../model/map.js";
import type { Step } from "../../model/step.js";
import { looksTheSame } from "../../screen/changes.js";
import { hopName, shortestRoute, type Hop } from "../../screen/map/route.js";
import { isCancelled } from "../faults.js";
import { LOOK } from "../plain-steps.js";
import { escapesFrom, type Leg } from "./legs.js";
import { moveMachine, type MoveOutput } from "./move.js";
import { isAway, located, trailAfter, viewNow, type Outing, type Walk } from "./walk.js";

/** After this many hops that led elsewhere than the map says, only a relaunch is left. */
const MOST_SURPRISES = 4;
const MOST_ESCAPES = 6;

export interface TravelInput {
  outing: Outing;
  walk: Walk;
  goal: number;
  /** A phone's pixels do not say whether the app is in front, and it may not be. */
  mayBeAway?: boolean;
  /** The app is in a state that its map does not hold, such as with a panel open. */
  afresh?: boolean;
}

export interface TravelOutput {
  walk: Walk;
  /** The app was started afresh, and shows a screen that is not on the map. */
  opensElsewhere: boolean;
  fault?: Fault;
}

interface Travel extends TravelInput {
  route?: Hop[];
  avoided: Set<string>;
  surprises: number;
  /** How many ways out of unknown screens were tried, and how many of them on this one. */
  escapes: number;
  vainEscapes: number;
  hasSwitched: boolean;
  hasRelaunched: boolean;
  opensElsewhere: boolean;
  isUnread: boolean;
  fault?: Fault;
}

const travel = setup({
  types: {
    input: {} as TravelInput,
    context: {} as Travel,
    events: {} as { type: "cancel" },
    output: {} as TravelOutput,
  },
  actors: { move: moveMachine },
  guards: {
    isOver: ({ context }) => context.walk.here === context.goal || isCancelled(context.fault),
    knowsWhereItIs: ({ context }) => context.walk.here !== undefined,
    hasRoute: ({ context }) => !!context.route?.length,
    isInAnotherApp: ({ context }) => {
      const { outing, mayBeAway, hasSwitched } = context;
      const screen = viewNow(context)?.screen;
      if (outing.brief.device !== "phone" || hasSwitched || !screen) return false;
      return isAway(outing.brief, screen) || (!!mayBeAway && screen.app === undefined);
    },
    canEscape: ({ context }) => canEscape(context),
    canEscapeInWindow: ({ context }) => context.outing.brief.device === "window" && canEscape(context),
    canRelaunch: ({ context }) => canRelaunch(context),
    mustStartAfresh: ({ context }) => context.afresh === true && canRelaunch(context),
  },
  actions: {
    plan: assign(({ context: { walk, goal, avoided, route, surprises } }) => {
      if (walk.here === undefined || surprises >= MOST_SURPRISES) return { route: undefined };
      return { route: route?.length ? route : shortestRoute(walk.map, walk.here, goal, walk.trail, avoided) };
    }),
  },
});

/** A state that makes one move, takes in where it led, and thinks again. */
function moving(
  leg: (context: Travel) => Leg,
  after: (context: Travel, output: MoveOutput) => Partial<Travel>,
) {
  return travel.createStateConfig({
    invoke: {
      id: "move",
      src: "move",
      input: ({ context }) => ({ outing: context.outing, walk: context.walk, leg: leg(context) }),
      onDone: {
        target: "deciding",
        actions: assign(({ context, event: { output } }) => ({
          ...after(context, output),
          isUnread: !output.view,
          fault: output.fault ?? context.fault,
        })),
      },
    },
  });
}

/** Goes to a screen of the map from wherever the app is, and checks after each hop where it has come to. */
export const travelMachine = travel.createMachine({
  id: "travel",
  context: ({ input }) => ({
    ...input,
    ...{ avoided: new Set(), surprises: 0, escapes: 0, vainEscapes: 0 },
    ...{ hasSwitched: false, hasRelaunched: false, opensElsewhere: false, isUnread: false },
  }),
  initial: "starting",
  on: { cancel: { actions: forwardTo("move") } },
  states: {
    starting: {
      always: [
        { guard: "mustStartAfresh", target: "relaunching" },
        { guard: "knowsWhereItIs", target: "deciding" },
        { target: "looking" },
      ],
    },
    looking: moving(
      () => ({ steps: [LOOK] }),
      (context, output) => ({ walk: arrivedAt(context, output) }),
    ),
    deciding: {
      entry: "plan",
      always: [
        { guard: "isOver", target: "ended" },
        { guard: "hasRoute", target: "hopping" },
        { guard: "knowsWhereItIs", target: "stuck" },
        { guard: "isInAnotherApp", target: "switchingBack" },
        { guard: "canEscape", target: "escaping" },
        { target: "stuck" },
      ],
    },
    hopping: moving(
      ({ walk, route }) => ({ place: placeAt(walk.map, walk.here), control: firstOf(route).control }),
      afterHop,
    ),
    switchingBack: moving(
      ({ outing }) => ({ steps: outing.brief.opening.slice(-1) }),
      (context, output) => ({
        hasSwitched: true,
        walk: arrivedAt(context, output, context.walk.trail.at(-1) ?? context.walk.map.start),
      }),
    ),
    escaping: moving((context) => ({ steps: [nextEscape(context) ?? LOOK] }), afterEscape),
    stuck: {
      always: [
        { guard: "canRelaunch", target: "relaunching" },
        { guard: "canEscapeInWindow", target: "escaping" },
        { target: "ended" },
      ],
    },
    relaunching: moving(
      ({ outing }) => ({ steps: outing.brief.opening }),
      (context, output) => {
        const walk = { ...arrivedAt(context, output, context.walk.map.start), trail: [] };
        const opensElsewhere = walk.here === undefined && !!output.view && !output.fault;
        return { walk, opensElsewhere, hasRelaunched: true, surprises: 0, avoided: new Set() };
      },
    ),
    ended: { type: "final" },
  },
  output: ({ context: { walk, goal, fault, opensElsewhere } }) => ({
    walk,
    opensElsewhere,
    fault: walk.here === goal && !isCancelled(fault) ? undefined : fault,
  }),
});

function firstOf(route: Hop[] | undefined): Hop {
  if (!route?.[0]) throw new Error("A journey came to hop with no route.");
  return route[0];
}

function arrivedAt({ outing }: Travel, { walk, view }: MoveOutput, expected?: number): Walk {
  return located(walk, view && !isAway(outing.brief, view.screen) ? view.screen : undefined, expected);
}

function afterHop(context: Travel, output: MoveOutput): Partial<Travel> {
  const { outing, route = [], avoided, surprises } = context;
  const hop = firstOf(route);
  const { view, taken } = output;
  const hasMoved = !!taken && !!view && !looksTheSame(taken.before, view.screen);
  const walk = arrivedAt(context, output, hasMoved ? hop.to : hop.from);
  const how = hop.retreats ? "back" : hop.control.tab ? "tab" : "on";
  const trail = hasMoved ? trailAfter(outing.brief, walk.trail, hop.from, how) : walk.trail;
  if (walk.here === hop.to) return { walk: { ...walk, trail }, route: route.slice(1) };
  const way = walk.map.ways[hop.control.way];
  // It did nothing on another screen either, so it is no tab.
  if (way?.kind === "dead" && taken && !hasMoved)
    return {
      walk: { ...walk, map: withWay(walk.map, hop.control.way, { from: way.from, kind: "dead" }) },
      route: undefined,
    };
  // It went back to where it always does, and not to where we came from.
  if (hop.retreats && way && way.to === walk.here && !way.fixed) {
    const map =
      outing.brief.device === "browser"
        ? walk.map
        : withWay(walk.map, hop.control.way, { ...way, fixed: true });
    return { walk: { ...walk, map, trail: [] }, route: undefined };
  }
  return {
    walk: { ...walk, trail },
    route: undefined,
    surprises: surprises + 1,
    avoided: new Set([...avoided, hopName(hop)]),
  };
}

function canRelaunch({ hasRelaunched, outing }: Travel): boolean {
  return !hasRelaunched && outing.brief.opening.length > 0;
}

function canEscape(context: Travel): boolean {
  return !context.opensElsewhere && nextEscape(context) !== undefined;
}

function nextEscape(context: Travel): Step | undefined {
  const { outing, walk, escapes, vainEscapes, isUnread } = context;
  const screen = viewNow(context)?.screen;
  if (!screen || isUnread || escapes >= MOST_ESCAPES) return undefined;
  if (outing.brief.device === "phone" && isAway(outing.brief, screen)) return undefined;
  return escapesFrom(screen, outing, walk.trail.length > 0)[vainEscapes];
}

function afterEscape(context: Travel, output: MoveOutput): Partial<Travel> {
  const { escapes, vainEscapes, walk } = context;
  const { view, taken } = output;
  if (!taken || !view || looksTheSame(taken.before, view.screen))
    return { walk: output.walk, escapes: escapes + 1, vainEscapes: vainEscapes + 1 };
  const arrived = arrivedAt(context, output, walk.trail.at(-1));
  return { walk: { ...arrived, trail: walk.trail.slice(0, -1) }, escapes: escapes + 1, vainEscapes: 0 };
}
