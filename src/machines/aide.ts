import { assign, enqueueActions, forwardTo, setup } from "xstate";
import type { Fault, Sight, StepOutcome } from "../model/job.js";
import type { Step } from "../model/step.js";
import { plural, quote } from "../model/text.js";
import { viewOf } from "../screen/refs.js";
import { agentMachine } from "./agent/index.js";
import { rememberMachine, type Remembering } from "./agent/remember.js";
import { outboxOf } from "./effect.js";
import type { AideInput, AideOutput } from "./handover.js";
import type { PlaybackOutput } from "./playback.js";
import { namesFor, unfilledAt } from "./remembered.js";
import { sceneMachine } from "./scene/index.js";

interface Aide extends AideInput {
  result?: Partial<StepOutcome>;
}

const when = (type: Step["type"], target: string) =>
  ({ guard: { type: "is", params: type }, target }) as const;

/** Plays a step of a skill that takes judgement: prose, a Remember or a scene. */
export const aideMachine = setup({
  types: {
    input: {} as AideInput,
    context: {} as Aide,
    events: {} as { type: "cancel" },
    output: {} as AideOutput,
  },
  actors: { agent: agentMachine, remember: rememberMachine, scene: sceneMachine },
  guards: {
    lacksValue: ({ context: { skill, index, memory } }) => unfilledAt(skill, index, memory).length > 0,
    is: ({ context: { step } }, type: Step["type"]) => step.type === type,
    onlyReads: ({ context: { step } }) =>
      step.type === "remember" || (step.type === "prose" && step.verb === "summarize"),
  },
  actions: {
    announce: enqueueActions(({ context: { call, index }, enqueue, system }) => {
      enqueue(() => outboxOf(system).push({ kind: "fact", fact: { type: "handed", call, index } }));
    }),
  },
}).createMachine({
  id: "aide",
  context: ({ input }) => input,
  initial: "choosing",
  states: {
    choosing: {
      always: [
        {
          guard: "lacksValue",
          target: "ended",
          actions: assign({ result: ({ context }) => ({ fault: lack(context) }) }),
        },
        { guard: "onlyReads", target: "remembering" },
        when("scene", "playing"),
        { target: "pursuing" },
      ],
    },
    remembering: {
      invoke: {
        id: "remember",
        src: "remember",
        input: ({ context: { step, target, sight, tuning, skill, index, memory } }) => {
          const names = step.type === "remember" ? namesFor(skill, index, memory) : [];
          return { target, sight, tuning, names, agent: skill.model, instruction: textOf(step) };
        },
        onDone: {
          target: "ended",
          actions: assign(({ context, event }) => afterReading(context, event.output)),
        },
      },
      on: { cancel: { actions: forwardTo("remember") } },
    },
    pursuing: {
      entry: "announce",
      invoke: {
        id: "agent",
        src: "agent",
        input: ({ context: { call, step, target, sight, tuning, skill, index, gated, launched } }) => {
          const budget = {
            steps: tuning.agentSteps,
            tokens: tuning.agentTokens,
            seconds: tuning.agentSeconds,
          };
          const order = { goal: textOf(step), vars: skill.vars ?? {}, agent: skill.model, budget, gated };
          const onlyChecks =
            step.type === "prose" && (step.verb === "verify" || /^(verify|assert)\b/i.test(step.text));
          return { call, target, sight, tuning, order, launched, step: { index, onlyChecks } };
        },
        onDone: { target: "ended", actions: assign(({ event }) => afterPursuit(event.output)) },
      },
      on: { cancel: { actions: forwardTo("agent") } },
    },
    playing: {
      entry: "announce",
      invoke: {
        id: "scene",
        src: "scene",
        input: ({ context: { call, step, target, sight, tuning, skill, index, gated } }) => {
          const scene = skill.scenes?.[index];
          if (!scene || step.type !== "scene") throw new Error("A scene step came with no scene.");
          return {
            call,
            index,
            target,
            sight,
            tuning,
            gated,
            scene,
            name: step.skill,
            agent: skill.model,
          };
        },
        onDone: {
          target: "ended",
          actions: assign(({ event: { output } }) => ({ sight: output.sight, result: output.result })),
        },
      },
      on: { cancel: { actions: forwardTo("scene") } },
    },
    ended: { type: "final" },
  },
  // Its parts have recorded their own actions and screens, so it names only the screen that it ends on.
  output: ({ context: { step, target, sight, memory, result } }) => ({
    sight,
    memory,
    outcome: {
      step,
      target,
      actions: 0,
      status: result?.fault ? "failed" : "passed",
      before: viewOf(sight, target),
      ...result,
    },
  }),
});

function textOf(step: Step): string {
  return step.type === "prose" || step.type === "remember" ? step.text : "";
}

function lack({ skill, index, memory }: Aide): Fault {
  const names = unfilledAt(skill, index, memory).map((name) => `{${name}}`);
  const message = `No Remember step found a value for ${names.join(", ")}, so nothing was done. Have one ask for it on a screen that shows it.`;
  return { code: "missing", message };
}

function afterReading(
  { index, memory, step }: Aide,
  { sight, values, note, fault, names }: Remembering,
): Partial<Aide> {
  if (fault && fault.code !== "cancelled" && step.type === "remember" && names.length === 0)
    return {
      sight,
      result: { status: "skipped", note: `Nothing uses it, so it is passed over. ${fault.message}` },
    };
  const read = Object.entries(values);
  return {
    sight,
    memory: { ...memory, ...Object.fromEntries(read.map(([name, value]) => [name, { value, at: index }])) },
    result: {
      fault,
      note:
        note &&
        [
          `The model read: ${quote(note, 1000)}`,
          ...read.map(([name, value]) => `{${name}} = ${quote(value)}`),
        ].join(", "),
    },
  };
}

function afterPursuit({ sight, outcome: { fault, pursued } }: PlaybackOutput): {
  sight: Sight;
  result: Aide["result"];
} {
  const note =
    pursued?.proof && `A model followed it in ${plural(pursued.steps, "step")}, until ${pursued.proof}.`;
  return { sight, result: { fault, note } };
}
