import { assign, enqueueActions, setup } from "xstate";
import type { Description } from "../model/consultation.js";
import type { EffectEvent, LoadedSkill } from "../model/effect.js";
import type { Fault, JobOutcome, PlaybackJob, Sight, StepOutcome, Tuning, View } from "../model/job.js";
import type { Patterns } from "../model/pattern.js";
import { isChore, type Step } from "../model/step.js";
import { mayNeedVision, seeingMachine, type SeeingInput, type SeeingOutput } from "./consult/seeing.js";
import { advance, type Cursor } from "./cursor.js";
import { effect, faultOf, outboxOf } from "./effect.js";
import { errandMachine } from "./errand/index.js";
import { CANCELLED_BEFORE_ACTING } from "./faults.js";
import { lastLaunched, noAide, type AideOutput } from "./handover.js";
import { unfilledAt, withMemory, type Memory } from "./remembered.js";
import { windowLeft } from "./resolve-window.js";
import { choreMachine, type Stage } from "./scenario/chore.js";
import type { StepInput, StepOutput } from "./step-context.js";
import { stepFact } from "./step-fact.js";
import { stepMachine } from "./step.js";

export interface PlaybackInput {
  call: number;
  job: PlaybackJob;
  /** How many steps its call has played already. */
  earlier?: number;
  /** Those steps, where its keys depend on them. */
  history?: StepOutcome[];
  /** For a scenario, which has been loaded already. */
  skill?: LoadedSkill;
  stage?: Stage;
  sight: Sight;
  tuning: Tuning;
}

export interface PlaybackOutput {
  outcome: JobOutcome;
  sight: Sight;
}

/** The parameters of a guard or an action that is taken when playback is done. */
export const outputOf = ({ event }: { event: { output: PlaybackOutput } }) => event.output;

interface PlaybackContext extends PlaybackInput {
  known: View[];
  steps: Step[];
  cursor: Cursor;
  played: StepOutcome[];
  patterns?: Patterns;
  fault?: Fault;
  /** A step that has turned out to be an errand. */
  begun?: StepOutput;
  memory: Memory;
  /** A model has described the screen for the next step. */
  isDescribed?: boolean;
  description?: Description;
  /** Why it was told to stop, where its caller knows better than the step. */
  because?: Fault;
}

type Cancel = { type: "cancel"; because?: Fault };

/** Passes a cancel on to the child that is playing. */
const cancelling = (child: string) =>
  ({ cancel: { actions: { type: "cancelChild", params: child } } }) as const;

/** Plays a job's steps in order and stops at the first that fails. A live call is a job of one step. */
export const playbackMachine = setup({
  types: {
    input: {} as PlaybackInput,
    context: {} as PlaybackContext,
    events: {} as EffectEvent | Cancel,
    output: {} as PlaybackOutput,
  },
  actors: {
    effect,
    step: stepMachine,
    errand: errandMachine,
    // An aide plays steps itself, so it cannot be imported here as the others are: the run provides it.
    aide: noAide,
    seeing: seeingMachine,
    chore: choreMachine,
  },
  guards: {
    needsLoading: ({ context }) => "skill" in context.job.source && !context.skill,
    needsPatterns: ({ context }) => context.job.patterns !== undefined && !context.patterns,
    stepFailed: ({ context }) => context.played.at(-1)?.status === "failed",
    takesJudgement: ({ context: { skill, steps, cursor, memory } }) => {
      const type = steps[cursor.at]?.type;
      if (skill?.model === undefined) return type === "scene" && skill !== undefined;
      return (
        type === "scene" ||
        type === "prose" ||
        type === "remember" ||
        unfilledAt(skill, cursor.at, memory).length > 0
      );
    },
    isChore: ({ context: { steps, cursor } }) => {
      const step = steps[cursor.at];
      return step !== undefined && isChore(step);
    },
    cannotGoOn: (_, { fault }: SeeingOutput) => fault !== undefined,
    isErrand: (_, { isErrand }: StepOutput) => isErrand === true,
    stepsRemain: ({ context }) => context.cursor.at < context.steps.length,
    mayNeedVision: ({ context }) =>
      context.cursor.at < context.steps.length &&
      !context.steps[context.cursor.at]?.seek?.selector &&
      mayNeedVision(nextSeeing(context)),
  },
  actions: {
    cancelChild: enqueueActions(({ enqueue, event }, child: string) => {
      if (event.type === "cancel") enqueue.assign({ because: event.because });
      enqueue.sendTo(child, { type: "cancel" });
    }),
    recordStep: enqueueActions(({ context, enqueue, system }, { outcome: own, sight }: StepOutput) => {
      const { steps, cursor, played, call, earlier = 0, because } = context;
      const outcome: StepOutcome = because ? { ...own, status: "failed", fault: because } : own;
      enqueue.assign({
        sight,
        isDescribed: false,
        played: [...played, { index: cursor.at, ...outcome }],
        cursor: advance(steps, cursor, outcome.holds),
      });
      const fact = stepFact(call, earlier + cursor.at, outcome);
      enqueue(() => outboxOf(system).push({ kind: "fact", fact }));
    }),
    skipTheRest: enqueueActions(({ context, enqueue, system }) => {
      const { call, steps, played, earlier = 0 } = context;
      const from = (played.at(-1)?.index ?? 0) + 1;
      const target = targetOf(context);
      const skipped = steps.slice(from).map((step, offset): StepOutcome => ({
        step,
        index: from + offset,
        target,
        status: "skipped",
        actions: 0,
      }));
      enqueue.assign({ played: [...played, ...skipped] });
      const facts = skipped.map((outcome, offset) => stepFact(call, earlier + from + offset, outcome));
      enqueue(() => facts.forEach((fact) => outboxOf(system).push({ kind: "fact", fact })));
    }),
  },
}).createMachine({
  id: "playback",
  context: ({ input }) => ({
    ...input,
    known: input.sight.views,
    steps: "steps" in input.job.source ? input.job.source.steps : [],
    cursor: { at: 0, open: [] },
    played: [],
    memory: {},
  }),
  initial: "choosing",
  states: {
    choosing: {
      always: [
        { guard: "needsLoading", target: "loading" },
        { guard: "needsPatterns", target: "loading" },
        { guard: "stepFailed", target: "ended", actions: "skipTheRest" },
        { guard: "isChore", target: "onChore" },
        { guard: "takesJudgement", target: "aided" },
        { guard: "mayNeedVision", target: "seeing" },
        { guard: "stepsRemain", target: "stepping" },
        { target: "ended" },
      ],
    },
    loading: {
      invoke: {
        src: "effect",
        input: ({ context }) => {
          const { source, gated, patterns } = context.job;
          if (!("skill" in source) || context.skill) return { type: "patterns", file: patterns?.file };
          const { skill: name, vars, compiled, fromStep, unaided } = source;
          return { type: "skill", target: targetOf(context), name, vars, compiled, gated, fromStep, unaided };
        },
      },
      on: {
        loaded: {
          target: "choosing",
          actions: assign(({ event: { skill } }) => ({
            skill,
            steps: skill.steps,
            cursor: { at: skill.start ?? 0, open: [] },
          })),
        },
        patterned: { target: "choosing", actions: assign({ patterns: ({ event }) => event.patterns }) },
        mishap: {
          target: "ended",
          actions: assign({ fault: ({ event }) => faultOf(event) }),
        },
        cancel: {
          target: "ended",
          actions: assign({ fault: CANCELLED_BEFORE_ACTING }),
        },
      },
    },
    seeing: {
      invoke: {
        id: "seeing",
        src: "seeing",
        input: ({ context }) => nextSeeing(context),
        onDone: [
          {
            guard: { type: "cannotGoOn", params: ({ event }) => event.output },
            target: "ended",
            actions: assign(({ event }) => event.output),
          },
          { target: "stepping", actions: assign(({ event }) => event.output) },
        ],
      },
      on: cancelling("seeing"),
    },
    stepping: {
      invoke: {
        id: "step",
        src: "step",
        input: ({ context }) => nextStep(context),
        onDone: [
          {
            guard: { type: "isErrand", params: ({ event }) => event.output },
            target: "onErrand",
            actions: assign({ begun: ({ event }) => event.output }),
          },
          { target: "choosing", actions: { type: "recordStep", params: ({ event }) => event.output } },
        ],
      },
      on: cancelling("step"),
    },
    aided: {
      invoke: {
        id: "aide",
        src: "aide",
        input: ({ context }) => {
          const { call, skill, memory, cursor, played } = context;
          if (!skill) throw new Error("Playback came to a step that only a skill can have.");
          return {
            ...nextStep(context),
            call,
            skill,
            memory,
            index: cursor.at,
            launched: lastLaunched(played),
          };
        },
        onDone: {
          target: "choosing",
          actions: [
            assign({ memory: ({ event }) => aided(event).memory }),
            { type: "recordStep", params: ({ event }) => aided(event) },
          ],
        },
      },
      on: cancelling("aide"),
    },
    onChore: {
      invoke: {
        id: "chore",
        src: "chore",
        input: ({ context }) => {
          const { step, sight, tuning } = nextStep(context);
          if (!context.stage || !isChore(step))
            throw new Error("Playback came to a step that only a scenario can have.");
          return { step, sight, tuning, index: context.cursor.at, ...context.stage };
        },
        onDone: {
          target: "choosing",
          actions: [
            assign(({ context: { memory, cursor }, event }) => {
              const [name, value = ""] = event.output.captured ?? [];
              return name === undefined ? {} : { memory: { ...memory, [name]: { value, at: cursor.at } } };
            }),
            { type: "recordStep", params: ({ event }) => event.output },
          ],
        },
      },
      on: cancelling("chore"),
    },
    onErrand: {
      invoke: {
        id: "errand",
        src: "errand",
        input: ({ context }) => {
          if (!context.begun) throw new Error("Playback came to an errand that no step began.");
          return { ...nextStep(context), sight: context.begun.sight, begun: context.begun.outcome };
        },
        onDone: { target: "choosing", actions: { type: "recordStep", params: ({ event }) => event.output } },
      },
      on: cancelling("errand"),
    },
    ended: { type: "final" },
  },
  output: ({ context: { sight, fault, because, skill, patterns, description, played, known } }) => ({
    sight,
    outcome: {
      ok:
        !fault &&
        played.every(({ status }) => status !== "failed") &&
        played.some(({ status }) => status !== "skipped"),
      fault: fault && (because ?? fault),
      skill,
      patterns,
      description,
      steps: played,
      known,
    },
  }),
});

const aided = ({ output }: { output: AideOutput }) => output;

/** A call's own target holds until one of its steps switches to another. */
function targetOf({ job, sight, played }: PlaybackContext): string {
  if (job.target === undefined || played.some(({ step }) => step.type === "target")) return sight.target;
  return job.target;
}

function scopeOf({ job, played }: PlaybackContext): PlaybackJob["scope"] {
  if (!job.scopeFollows) return job.scope;
  // A phone's pixels do not name the app, so there it is the one that was launched last.
  const app = played
    .map(
      ({ step, before, after }) =>
        (after ?? before)?.screen.app ?? (step.type === "launch" ? step.name : undefined),
    )
    .findLast((name) => name !== undefined);
  return app === undefined ? job.scope : { app };
}

function nextStep(context: PlaybackContext): StepInput {
  const { steps, sight, tuning, job, skill } = context;
  const { at } = context.cursor;
  const written = steps[at];
  if (!written) throw new Error("Playback came to play a step past the last.");
  const step = withMemory(written, skill?.uses?.[at], context.memory);
  const { patienceMs, gated, cursor, under } = job;
  const scope = scopeOf(context);
  const source = context.isDescribed ? ("vision" as const) : undefined;
  const input = {
    step,
    target: targetOf(context),
    sight,
    tuning,
    patienceMs,
    // A scenario's page is its own app under test.
    gated: gated && !step.seek?.selector,
    cursor,
    under,
    scope,
    source,
    left: windowLeft([...(context.history ?? []), ...context.played]),
  };
  if (!skill) return input;
  const next = steps[advance(steps, context.cursor, false).at];
  return { next, obstacles: skill.obstacles, recall: skill.recall, ...input };
}

function nextSeeing(context: PlaybackContext): SeeingInput {
  const input = nextStep(context);
  const vision = input.step.type === "look" ? context.job.vision : context.tuning.vision;
  return { ...input, vision: vision ?? "never" };
}
