import { assertEvent, assign, forwardTo, sendTo, setup } from "xstate";
import type { Effect, EffectEvent } from "../../model/effect.js";
import type { Task } from "../../model/task.js";
import { aideMachine } from "../aide.js";
import { effect, faultOf } from "../effect.js";
import { CANCELLED } from "../faults.js";
import { playbackMachine, type PlaybackOutput } from "../playback.js";
import { processFault } from "./checks.js";
import { choreMachine } from "./chore.js";
import { driftOf, readingsOf, tourOf } from "./drift.js";
import {
  afterComparing,
  afterWindUp,
  checkedNothing,
  failedStep,
  hasFailed,
  inquest,
  loadedBy,
  NOTHING_CHECKED,
  outcomeOf,
  type ScenarioInput,
  type Trial,
} from "./ruling.js";

const task = (asked: Task): Effect => ({ type: "task", task: asked });
const stageOf = (trial: Trial) => ({
  targets: loadedBy(trial).staging.targets,
  accepting: trial.order.accepting,
});
const deathIn = (event: EffectEvent | { type: "cancel" }) =>
  event.type === "reported" ? processFault(event.report.processes?.[0]) : undefined;

/** One scenario: it plays its steps while it watches its processes, winds those up, and holds what it saw against the baseline. */
export const scenarioMachine = setup({
  types: {
    input: {} as ScenarioInput,
    context: {} as Trial,
    events: {} as EffectEvent | { type: "cancel" },
    output: {} as PlaybackOutput,
  },
  actors: {
    effect,
    chore: choreMachine,
    playback: playbackMachine.provide({ actors: { aide: aideMachine } }),
  },
  guards: {
    spawns: ({ context }) => loadedBy(context).skill.steps.some(({ type }) => type === "spawn"),
    processDied: ({ event }) => deathIn(event) !== undefined,
    wasCancelled: ({ context }) => (context.fault ?? failedStep(context)?.fault)?.code === "cancelled",
    hasFailed: ({ context }) => hasFailed(context),
    checkedNothing: ({ context }) => checkedNothing(context),
    isAccepting: ({ context }) => context.order.accepting,
    hasDrifted: ({ context }) => context.findings.length > 0,
    screensRemain: ({ context }) => context.unpictured.length > 0,
    logsRemain: ({ context }) => context.unchecked.length > 0,
  },
  actions: {
    noteFiles: assign(({ context, event }) => {
      assertEvent(event, "reported");
      return { files: [...context.files, ...(event.report.files ?? [])] };
    }),
    notePicture: assign(({ context: { unpictured, pictures }, event }) => ({
      unpictured: unpictured.slice(1),
      pictures: event.type === "captured" ? [...pictures, event.picture.frame] : pictures,
    })),
  },
}).createMachine({
  id: "scenario",
  context: ({ input }) => ({
    ...input,
    played: [],
    findings: [],
    notes: [],
    pictures: [],
    files: [],
    unpictured: [],
    unchecked: [],
  }),
  initial: "loading",
  on: {
    // The gateway ends the processes when the run closes.
    cancel: { target: ".ended", actions: assign({ fault: CANCELLED }) },
    mishap: { target: ".ended", actions: assign({ fault: ({ event }) => faultOf(event) }) },
  },
  states: {
    loading: {
      invoke: {
        src: "effect",
        input: ({ context: { order } }) => ({ type: "scenario", path: order.path, gated: order.gated }),
      },
      on: {
        staged: {
          target: "playing",
          actions: assign({ loaded: ({ event: { skill, staging } }) => ({ skill, staging }) }),
        },
      },
    },
    playing: {
      invoke: {
        id: "playback",
        src: "playback",
        input: ({ context }) => {
          const { call, sight, tuning, order } = context;
          const { skill } = loadedBy(context);
          const job = { source: { steps: skill.steps }, patienceMs: tuning.waitMs, gated: order.gated };
          return { call, sight, tuning, job, skill, stage: stageOf(context) };
        },
        onDone: {
          target: "played",
          actions: assign(({ event: { output } }) => ({
            sight: output.sight,
            played: output.outcome.steps,
            fault: output.outcome.fault,
          })),
        },
      },
      on: { cancel: { actions: forwardTo("playback") } },
      initial: "starting",
      states: {
        starting: { always: [{ guard: "spawns", target: "watching" }, "unwatched"] },
        watching: {
          invoke: { src: "effect", input: task({ kind: "watch" }) },
          on: {
            reported: [
              {
                guard: "processDied",
                target: "unwatched",
                actions: sendTo("playback", ({ event }) => ({ type: "cancel", because: deathIn(event) })),
              },
              { target: "watching", reenter: true },
            ],
          },
        },
        unwatched: {},
      },
    },
    played: {
      always: [
        { guard: "wasCancelled", target: "ended" },
        { guard: "hasFailed", target: "examining", actions: assign(({ context }) => inquest(context)) },
        { target: "windingUp" },
      ],
    },
    examining: {
      always: [
        { guard: "screensRemain", target: "picturing" },
        { guard: "logsRemain", target: "checkingLog" },
        { target: "windingUp" },
      ],
    },
    picturing: {
      invoke: {
        src: "effect",
        input: ({ context }) => ({ type: "capture", target: context.unpictured[0] ?? "" }),
      },
      on: {
        captured: { target: "examining", actions: "notePicture" },
        mishap: { target: "examining", actions: "notePicture" },
      },
    },
    checkingLog: {
      invoke: {
        id: "chore",
        src: "chore",
        input: ({ context }) => {
          const { unchecked, sight, tuning } = context;
          if (!unchecked[0]) throw new Error("The scenario came to check a log, and has none left.");
          return { ...unchecked[0], ...stageOf(context), sight, tuning };
        },
        onDone: {
          target: "examining",
          actions: assign(({ context: { unchecked, notes }, event }) => {
            const { fault } = event.output.outcome;
            return { unchecked: unchecked.slice(1), notes: fault ? [...notes, fault.message] : notes };
          }),
        },
      },
    },
    windingUp: {
      invoke: {
        src: "effect",
        input: ({ context }) => task({ kind: "wind_up", patient: !hasFailed(context) }),
      },
      on: {
        reported: {
          target: "ruling",
          actions: assign(({ context, event }) => afterWindUp(context, event.report)),
        },
      },
    },
    ruling: {
      always: [
        { guard: "hasFailed", target: "ended" },
        { guard: "checkedNothing", target: "ended", actions: assign({ fault: NOTHING_CHECKED }) },
        { guard: "isAccepting", target: "keeping" },
        {
          target: "compared",
          actions: assign(({ context }) =>
            afterComparing(context, driftOf(context.played, loadedBy(context).staging)),
          ),
        },
      ],
    },
    compared: {
      always: [
        { guard: "hasDrifted", target: "loggingDrift" },
        { guard: "hasFailed", target: "ended" },
        "keeping",
      ],
    },
    keeping: {
      invoke: {
        src: "effect",
        input: ({ context }) => {
          const { staging } = loadedBy(context);
          return task({
            kind: "keep",
            readings: readingsOf(context.played, staging),
            tour: tourOf(context.played, staging),
          });
        },
      },
      on: { reported: { target: "ended", actions: "noteFiles" } },
    },
    loggingDrift: {
      invoke: { src: "effect", input: ({ context: { findings } }) => task({ kind: "log_drift", findings }) },
      on: { reported: { target: "ended", actions: "noteFiles" } },
    },
    ended: { type: "final" },
  },
  output: ({ context }) => ({ sight: context.sight, outcome: outcomeOf(context) }),
});
