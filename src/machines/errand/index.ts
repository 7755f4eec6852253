import { assign, forwardTo } from "xstate";
import type { Step } from "../../model/step.js";
import { viewOf } from "../../screen/refs.js";
import type { StepOutput } from "../step-context.js";
import { appGuards, appOf, browsing, clearing, goingBack, quitting, searching } from "./apps.js";
import { measureFault, measureGuards, starting, timing } from "./measure.js";
import { radioGuards, switchingRadio } from "./network.js";
import { errand, playing, type Errand } from "./setup.js";
import { reaching, surveyGuards, surveying } from "./survey.js";

const when = (type: Step["type"], target: string) =>
  ({ guard: { type: "is", params: type }, target }) as const;
const whenFor = (type: Step["type"], target: string) =>
  ({ guard: { type: "isFor", params: type }, target }) as const;

const whole = errand.extend({ guards: { ...appGuards, ...measureGuards, ...radioGuards, ...surveyGuards } });

/**
 * A step that takes several. Each part is an ordinary step, so it looks before it acts, and passes
 * the policy and the journal like any other. Only the whole is recorded as a step.
 */
export const errandMachine = whole.createMachine({
  id: "errand",
  context: ({ input }) => ({ ...input, last: input.begun, actions: 0, via: [], tries: 0, offset: 0 }),
  initial: "choosing",
  on: { cancel: { actions: forwardTo("step") } },
  states: {
    choosing: {
      always: [
        when("launch", "searching"),
        when("back", "goingBack"),
        when("measure", "starting"),
        when("survey", "surveying"),
        when("tap", "reaching"),
        when("clear_field", "clearing"),
        { target: "launching" },
      ],
    },
    starting,
    launching: playing((context) => ({ type: "launch", name: appOf(context) }), "launchTried"),
    launchTried: {
      always: [{ guard: "partIsErrand", target: "searching" }, "launched"],
    },
    searching,
    launched: {
      entry: assign({ tries: 0 }),
      always: [
        whenFor("reset_app", "quitting"),
        whenFor("open_url", "browsing"),
        whenFor("set_network", "switchingRadio"),
        { target: "done" },
      ],
    },
    /** The action that a measurement times may turn out to be an errand itself. */
    started: {
      always: [
        { guard: "partIsDone", target: "timing" },
        whenFor("back", "goingBack"),
        { target: "searching" },
      ],
    },
    done: { always: [when("measure", "timing"), { target: "ended" }] },
    clearing,
    quitting,
    browsing,
    switchingRadio,
    timing,
    goingBack,
    surveying,
    reaching,
    ended: { type: "final" },
  },
  output: ({ context }) => errandOutput(context),
});

function errandOutput(context: Errand): StepOutput {
  const { begun, last, sight, target, actions, measuredMs, note, via } = context;
  const fault = measureFault(context);
  // After an action whose result was not seen, no screen is known.
  const after = last.actions > 0 && !last.after ? undefined : viewOf(sight, target);
  const element = begun.step.type === "tap" ? last.element : undefined;
  const status = fault ? "failed" : "passed";
  return {
    sight,
    outcome: {
      ...begun,
      status,
      fault,
      actions,
      after,
      element,
      picture: last.picture,
      ocr: last.ocr,
      measuredMs,
      via: [...new Set(via)],
      note,
    },
  };
}
