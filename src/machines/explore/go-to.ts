import { assign, forwardTo, setup } from "xstate";
import type { EffectEvent } from "../../model/effect.js";
import type { Fault, GoToJob, Sight, Tuning } from "../../model/job.js";
import { EMPTY_MAP, placeAt } from "../../model/map.js";
import { quote } from "../../model/text.js";
import { placeText } from "../../screen/lines.js";
import { placesNamed, whyUnclear } from "../../screen/map/names.js";
import { effect, faultOf } from "../effect.js";
import { CANCELLED, isCancelled } from "../faults.js";
import type { PlaybackOutput } from "../playback.js";
import { travelMachine } from "./travel.js";
import { freshWalk, viewNow, type Outing, type Walk } from "./walk.js";

export interface GoToInput {
  call: number;
  target: string;
  source: GoToJob["source"];
  sight: Sight;
  tuning: Tuning;
}

interface GoTo extends GoToInput {
  outing?: Outing;
  walk: Walk;
  /** The screens that the name means. */
  named: number[];
  fault?: Fault;
}

/** Reads an app's map, finds the screen that a name means, and travels there. */
export const goToMachine = setup({
  types: {
    input: {} as GoToInput,
    context: {} as GoTo,
    events: {} as EffectEvent | { type: "cancel" },
    output: {} as PlaybackOutput,
  },
  actors: { effect, travel: travelMachine },
  guards: { namesOneScreen: ({ context }) => context.named.length === 1 },
}).createMachine({
  id: "goTo",
  context: ({ input }) => ({ ...input, walk: freshWalk(input.sight, EMPTY_MAP), named: [] }),
  initial: "briefing",
  states: {
    briefing: {
      invoke: {
        src: "effect",
        input: ({ context: { target, source } }) => ({ type: "brief", target, ...source }),
      },
      on: {
        briefed: {
          target: "naming",
          actions: assign(({ context: { call, target, tuning, sight, source }, event }) => {
            const { known = EMPTY_MAP, ...brief } = event.brief;
            return {
              outing: { call, target, tuning, brief },
              walk: freshWalk(sight, known),
              named: placesNamed(known, source.screen),
            };
          }),
        },
        mishap: {
          target: "ended",
          actions: assign({ fault: ({ event }) => faultOf(event) }),
        },
        cancel: { target: "ended", actions: assign({ fault: CANCELLED }) },
      },
    },
    naming: {
      always: [
        { guard: "namesOneScreen", target: "travelling" },
        {
          target: "ended",
          actions: assign({
            fault: ({ context: { walk, source, named } }) => ({
              code: named.length > 1 ? "ambiguous" : "missing",
              message: `${whyUnclear(walk.map, source.screen, named)} Nothing was tapped.`,
            }),
          }),
        },
      ],
    },
    travelling: {
      invoke: {
        id: "travel",
        src: "travel",
        input: ({ context: { outing, walk, named } }) => {
          if (!outing) throw new Error("go_to came to travel with no brief.");
          return { outing, walk, goal: named[0] ?? 0, mayBeAway: true };
        },
        onDone: {
          target: "ended",
          actions: assign(({ context, event: { output } }) => ({
            walk: output.walk,
            fault: shortfall({ ...context, walk: output.walk }, output.fault),
          })),
        },
      },
      on: { cancel: { actions: forwardTo("travel") } },
    },
    ended: { type: "final" },
  },
  output: ({ context: { walk, fault, sight, named } }) => ({
    sight: walk.sight,
    outcome: {
      ok: !fault,
      fault,
      steps: walk.played,
      known: sight.views,
      arrivedAt: fault ? undefined : placeAt(walk.map, named[0]).title,
    },
  }),
});

function shortfall({ outing, walk, named }: GoTo, cause: Fault | undefined): Fault | undefined {
  if (isCancelled(cause)) return cause;
  if (walk.here === named[0]) return undefined;
  const screen = outing && viewNow({ outing, walk })?.screen;
  const where = screen ? ` It stopped on ${placeText(screen)}.` : "";
  const why = cause?.message ?? "The app no longer fits its map; generate_skill explores it again.";
  return {
    code: cause?.code ?? "missing",
    message: `${quote(placeAt(walk.map, named[0]).title)} was not reached.${where} ${why}`,
  };
}
