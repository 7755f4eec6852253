import { assign, enqueueActions, forwardTo, setup } from "xstate";
import type { ModelsAtHand } from "../../model/ask.js";
import type { Consultation, Consulted } from "../../model/consultation.js";
import type { Fault, JobOutcome, PlaybackJob, Sight, StepOutcome, Tuning, View } from "../../model/job.js";
import type { Patterns } from "../../model/pattern.js";
import { clickStep, type Step } from "../../model/step.js";
import { checkFor } from "../../screen/judge/check.js";
import { aimOf, isYes, rulingText } from "../../screen/judge/ruling.js";
import { withoutSightings } from "../../screen/sightings.js";
import { withApproach } from "../approach.js";
import { effect, faultOf, outboxOf } from "../effect.js";
import { CANCELLED_BEFORE_ACTING } from "../faults.js";
import { LOOK } from "../plain-steps.js";
import { playbackMachine, type PlaybackOutput } from "../playback.js";
import { stepFact } from "../step-fact.js";
import { adviceIn, askingAdvice } from "./advice.js";
import type { Heard } from "./asking.js";
import { checkMachine } from "./check.js";
import { classifyMachine } from "./classify.js";
import { findMachine } from "./find.js";
import type { Bench, Hearing } from "./judge.js";

export interface ConsultInput {
  call: number;
  /** How many steps its call has played already. */
  earlier?: number;
  consultation: Consultation;
  target: string;
  sight: Sight;
  tuning: Tuning;
}

interface Consulting extends ConsultInput {
  known: View[];
  models?: ModelsAtHand;
  startMs: number;
  played: StepOutcome[];
  patterns?: Patterns;
  consulted: Consulted;
  fault?: Fault;
}

/** A call whose work is a judgement: find, check, wait, classify_screen, or the diagnosis of a failed test. */
export const consultMachine = setup({
  types: {
    input: {} as ConsultInput,
    context: {} as Consulting,
    events: {} as Heard,
    output: {} as PlaybackOutput,
  },
  actors: {
    effect,
    playback: playbackMachine,
    find: findMachine,
    check: checkMachine,
    classify: classifyMachine,
  },
  guards: {
    isAbout: ({ context }, about: Consultation["about"]) => context.consultation.about === about,
    wentWrong: ({ context }) => !isOk(context),
    presses: ({ context }) => pressOf(context) !== undefined,
  },
  actions: {
    /** The ruling is recorded as a look, so that the run's story has it; a plain yes as a check, so that its skill has. */
    recordRuling: enqueueActions(({ context, enqueue, system }, heard: Hearing & Consulted) => {
      const { sight, view, fault, ...consulted } = heard;
      const { call, target, consultation, earlier = 0 } = context;
      enqueue.assign({ sight, fault, consulted });
      if (fault || !view) return;
      const note = rulingText(consultation, consulted, view);
      const query = consultation.about === "truth" ? consultation.query : undefined;
      const isMet = query && consulted.checked && isYes(consulted.checked, query.threshold);
      const check = isMet
        ? checkFor(withoutSightings(view.screen), query.question, !!query.patience)
        : undefined;
      const outcome: StepOutcome = {
        step: check ?? LOOK,
        target,
        status: "passed",
        actions: 0,
        before: view,
        note,
      };
      enqueue.assign({ played: [outcome] });
      enqueue(() => outboxOf(system).push({ kind: "fact", fact: stepFact(call, earlier, outcome) }));
    }),
    takeInPlayback: assign(({ context }, { sight, outcome: { steps, patterns, fault } }: PlaybackOutput) => ({
      ...{ sight, patterns, fault },
      played: [...context.played, ...steps],
    })),
  },
}).createMachine({
  id: "consult",
  context: ({ input }) => ({ ...input, known: input.sight.views, startMs: 0, played: [], consulted: {} }),
  initial: "choosing",
  on: {
    cancel: { target: ".ended", actions: assign({ fault: CANCELLED_BEFORE_ACTING }) },
    mishap: { target: ".ended", actions: assign({ fault: ({ event }) => faultOf(event) }) },
  },
  states: {
    choosing: {
      always: [
        { guard: { type: "isAbout", params: "failure" }, target: "diagnosing" },
        { guard: { type: "isAbout", params: "components" }, target: "looking" },
        { target: "starting" },
      ],
    },
    starting: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: { timed: { target: "introducing", actions: assign({ startMs: ({ event }) => event.ms }) } },
    },
    introducing: {
      invoke: { src: "effect", input: { type: "models" } },
      on: { introduced: { target: "seating", actions: assign({ models: ({ event }) => event.models }) } },
    },
    seating: {
      always: [{ guard: { type: "isAbout", params: "place" }, target: "finding" }, { target: "checking" }],
    },
    finding: {
      invoke: {
        id: "find",
        src: "find",
        input: ({ context }) => ({ ...benchOf(context), search: about(context, "place").search }),
        onDone: { target: "ruled", actions: { type: "recordRuling", params: ({ event }) => event.output } },
      },
      on: { cancel: { actions: forwardTo("find") } },
    },
    checking: {
      invoke: {
        id: "check",
        src: "check",
        input: ({ context }) => ({
          ...benchOf(context),
          query: about(context, "truth").query,
          startMs: context.startMs,
        }),
        onDone: { target: "ruled", actions: { type: "recordRuling", params: ({ event }) => event.output } },
      },
      on: { cancel: { actions: forwardTo("check") } },
    },
    ruled: {
      always: [
        { guard: "wentWrong", target: "ended" },
        { guard: "presses", target: "pressing" },
        { target: "stopping" },
      ],
    },
    pressing: {
      invoke: {
        id: "playback",
        src: "playback",
        input: ({ context }) =>
          playing(context, withApproach(pressOf(context) ?? LOOK, context.played[0]?.before), {
            under: "click",
            cursor: "direct",
          }),
        onDone: {
          target: "pressed",
          actions: { type: "takeInPlayback", params: ({ event }) => event.output },
        },
      },
      on: { cancel: { actions: forwardTo("playback") } },
    },
    pressed: { always: [{ guard: "wentWrong", target: "ended" }, { target: "stopping" }] },
    stopping: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: {
        timed: {
          target: "ended",
          actions: assign({
            consulted: ({ context, event }) => ({ ...context.consulted, ms: event.ms - context.startMs }),
          }),
        },
        // All is done, and a click must not be reported as never made.
        cancel: "ended",
      },
    },
    looking: {
      invoke: {
        id: "playback",
        src: "playback",
        input: ({ context }) => playing(context, [LOOK], { patterns: {} }),
        onDone: {
          target: "looked",
          actions: { type: "takeInPlayback", params: ({ event }) => event.output },
        },
      },
      on: { cancel: { actions: forwardTo("playback") } },
    },
    looked: { always: [{ guard: "wentWrong", target: "ended" }, { target: "classifying" }] },
    classifying: {
      invoke: {
        id: "classify",
        src: "classify",
        input: ({ context: { played, patterns } }) => {
          const screen = played[0]?.before?.screen;
          if (!screen || !patterns) throw new Error("A screen came to be classified before it was read.");
          return { screen, patterns };
        },
        onDone: {
          target: "ended",
          actions: assign(({ event: { output } }) => ({
            fault: output.fault,
            consulted: { grouping: output.grouping },
          })),
        },
      },
      on: { cancel: { actions: forwardTo("classify") } },
    },
    diagnosing: {
      invoke: {
        src: "effect",
        input: ({ context }) =>
          askingAdvice(about(context, "failure").agent, about(context, "failure").dossier),
      },
      on: {
        answered: {
          target: "ended",
          actions: assign(({ event }) => {
            const { advice, fault } = adviceIn(event.answer);
            return { fault, consulted: { advice } };
          }),
        },
      },
    },
    ended: { type: "final" },
  },
  output: ({ context }) => {
    const { sight, fault, played, known, patterns, consulted } = context;
    const outcome: JobOutcome = { ok: isOk(context), fault, steps: played, known, patterns, consulted };
    return { sight, outcome };
  },
});

function isOk({ fault, played }: Consulting): boolean {
  return !fault && played.every(({ status }) => status !== "failed");
}

/** The consultation, in a state that only this kind leads to. */
function about<About extends Consultation["about"]>({ consultation }: Consulting, kind: About) {
  if (consultation.about !== kind)
    throw new Error(`A call about ${consultation.about} came to a state of ${kind}.`);
  return consultation as Extract<Consultation, { about: About }>;
}

function benchOf({ target, sight, tuning, models }: Consulting): Bench {
  if (!models) throw new Error("A judge came to sit before the models were known.");
  return { target, sight, tuning, models };
}

/** An ordinary step, so it looks again first, and passes the policy. */
function pressOf({ consultation, consulted: { found }, played }: Consulting): Step | undefined {
  const view = played[0]?.before;
  if (consultation.about !== "place" || !consultation.search.press || !found || !view) return undefined;
  const { aim } = aimOf(found, view, consultation.search.leastConfidence);
  return aim && clickStep(aim, consultation.search.press);
}

function playing(
  { call, target, sight, tuning, played, earlier = 0 }: Consulting,
  steps: Step[],
  how: Partial<PlaybackJob>,
) {
  const job: PlaybackJob = { target, source: { steps }, patienceMs: 0, gated: false, ...how };
  return { call, job, sight, tuning, earlier: earlier + played.length };
}
