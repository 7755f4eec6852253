import { assign, setup } from "xstate";
import type { Effect, EffectEvent } from "../../model/effect.js";
import type { Sight, Tuning } from "../../model/job.js";
import type { Chore, StepOf } from "../../model/step.js";
import type { Report, Staging, Task } from "../../model/task.js";
import { wordsOn } from "../../screen/drift/fingerprint.js";
import { see, viewOf } from "../../screen/refs.js";
import { effect, faultOf } from "../effect.js";
import { CANCELLED } from "../faults.js";
import type { StepOutput } from "../step-context.js";
import {
  checkCleanLog,
  checkLog,
  checkPage,
  checkParity,
  checkPort,
  checkResponse,
  checkScore,
  checkSpawn,
  checkStop,
  processFault,
  unmet,
  type Check,
} from "./checks.js";

/** What playback needs to play a scenario's runner steps. */
export interface Stage {
  targets: Staging["targets"];
  accepting: boolean;
}

export interface ChoreInput extends Stage {
  step: Chore;
  index: number;
  sight: Sight;
  tuning: Tuning;
}

export interface ChoreOutput extends StepOutput {
  /** What a process printed, by the name that its spawn gives that. */
  captured?: [name: string, value: string];
}

interface Doing extends ChoreInput, Check {
  /** The text in hand: one to be judged, or to be written. */
  text: string;
  /** How many of its captures are written. */
  written: number;
  captured?: ChoreOutput["captured"];
}

function stepOf<Type extends Chore["type"]>({ step }: Doing, type: Type): StepOf<Type> {
  if (step.type !== type) throw new Error(`A ${step.type} step came to the work of ${type}.`);
  return step as StepOf<Type>;
}

const idOf = ({ step, index }: Doing) => ({ index, id: "id" in step ? step.id : "" });
const captureOf = ({ step, written }: Doing) =>
  step.type === "cross_surface" ? step.captures[written] : undefined;
const pageOf = ({ targets }: Doing) => targets.web ?? "web";
const screenOf = (context: Doing) => captureOf(context)?.target ?? context.sight.target;

const chore = setup({
  types: {
    input: {} as ChoreInput,
    context: {} as Doing,
    events: {} as EffectEvent | { type: "cancel" },
    output: {} as ChoreOutput,
  },
  actors: { effect },
  guards: {
    is: ({ context: { step } }, type: Chore["type"]) => step.type === type,
    judgesPage: ({ context: { step } }) => step.type === "judge" && "selector" in step.source,
    mustAwaitEnd: ({ context: { step, fault, note } }) =>
      step.type === "spawn" && step.waits === true && !fault && !note,
    hasNoText: ({ context }) => context.text.trim() === "",
    capturesPage: ({ context }) => captureOf(context)?.surface === "web",
    capturesScreen: ({ context }) => captureOf(context) !== undefined,
    reportsFailure: ({ context: { step } }) => step.type === "report" && step.verdict === "fail",
  },
});

/** A state that asks one task of the world, and takes in its report. */
function asking(
  task: (context: Doing) => Task,
  take: (context: Doing, report: Report) => Partial<Doing>,
  target = "ended",
) {
  return chore.createStateConfig({
    invoke: { src: "effect", input: ({ context }): Effect => ({ type: "task", task: task(context) }) },
    on: { reported: { target, actions: assign(({ context, event }) => take(context, event.report)) } },
  });
}

const when = (type: Chore["type"], target: string) =>
  ({ guard: { type: "is", params: type }, target }) as const;
const takeText = (_: Doing, { texts = [] }: Report) => ({ text: texts[0] ?? "" });

/** One runner step. The world only reports; whether that passes is decided here. */
export const choreMachine = chore.createMachine({
  id: "chore",
  context: ({ input }) => ({ ...input, text: "", written: 0 }),
  initial: "choosing",
  on: {
    cancel: { target: ".ended", actions: assign({ fault: CANCELLED }) },
    mishap: { target: ".ended", actions: assign({ fault: ({ event }) => faultOf(event) }) },
  },
  states: {
    choosing: {
      always: [
        when("spawn", "spawning"),
        when("wait_port", "awaitingPort"),
        when("kill", "stopping"),
        when("assert_log", "awaitingLog"),
        when("assert_log_clean", "searchingLog"),
        when("http", "requesting"),
        { guard: "judgesPage", target: "readingAnswer" },
        when("judge", "readingFile"),
        when("cross_surface", "capturing"),
        when("assert_page_clean", "checkingPage"),
        {
          guard: "reportsFailure",
          target: "ended",
          actions: assign(({ context }) =>
            unmet(stepOf(context, "report").reason ?? "The scenario reports a failure."),
          ),
        },
        { target: "ended" },
      ],
    },
    spawning: asking(
      (context) => ({ kind: "spawn", ...idOf(context) }),
      (context, report) => checkSpawn(stepOf(context, "spawn"), report),
      "spawned",
    ),
    spawned: { always: [{ guard: "mustAwaitEnd", target: "awaitingEnd" }, "ended"] },
    awaitingEnd: asking((context) => ({ kind: "await_end", ...idOf(context) }), afterEnd),
    awaitingPort: asking(
      (context) => ({ kind: "await_port", index: context.index, port: stepOf(context, "wait_port").port }),
      (context, report) => checkPort(stepOf(context, "wait_port"), report),
    ),
    stopping: asking(
      (context) => ({ kind: "stop", ...idOf(context) }),
      (_, report) => checkStop(report),
    ),
    awaitingLog: asking(
      (context) => ({ kind: "await_log", ...idOf(context) }),
      (context, report) => checkLog(stepOf(context, "assert_log"), report),
    ),
    searchingLog: asking(
      (context) => ({ kind: "search_log", ...idOf(context) }),
      (context, report) => checkCleanLog(stepOf(context, "assert_log_clean"), report),
    ),
    requesting: asking(
      (context) => {
        const { method, url } = stepOf(context, "http");
        return { kind: "request", index: context.index, method, url };
      },
      (context, report) => checkResponse(stepOf(context, "http"), report),
    ),
    checkingPage: asking(
      (context) => ({ kind: "page_faults", target: pageOf(context) }),
      (context, report) => checkPage(stepOf(context, "assert_page_clean"), report),
    ),

    readingAnswer: asking(pageText, takeText, "judging"),
    readingFile: asking(({ index }) => ({ kind: "read", index }), takeText, "judging"),
    judging: {
      always: [
        { guard: "hasNoText", target: "ended", actions: assign(() => unmet("The text to judge is empty.")) },
        "scoring",
      ],
    },
    scoring: asking(
      ({ index, text }) => ({ kind: "score", index, text }),
      (context, report) => checkScore(stepOf(context, "judge"), context.text, report),
    ),

    capturing: {
      always: [
        { guard: "capturesPage", target: "scraping" },
        { guard: "capturesScreen", target: "looking" },
        { target: "comparing" },
      ],
    },
    scraping: asking(pageText, takeText, "writing"),
    looking: {
      invoke: {
        src: "effect",
        input: ({ context }) => ({
          type: "observe",
          target: screenOf(context),
          settleMs: context.tuning.settleMs,
        }),
      },
      on: {
        observed: {
          target: "writing",
          actions: assign(({ context, event }) => ({
            sight: see(context.sight, { target: screenOf(context), ...event }, false)[0],
            text: wordsOn(event.screen),
          })),
        },
      },
    },
    writing: asking(
      ({ index, written, text }) => ({ kind: "write", index, capture: written, text }),
      ({ written }) => ({ written: written + 1 }),
      "capturing",
    ),
    comparing: asking(
      ({ index }) => ({ kind: "read", index }),
      (context, report) => checkParity(stepOf(context, "cross_surface"), report, context.accepting),
    ),
    ended: { type: "final" },
  },
  output: ({ context }) => {
    const { step, sight, fault, note, judged, captured } = context;
    const readsPage =
      step.type === "assert_page_clean" || (step.type === "judge" && "selector" in step.source);
    const target = readsPage ? pageOf(context) : sight.target;
    const before = readsPage ? viewOf(sight, target) : undefined;
    const status = fault ? "failed" : "passed";
    return { sight, captured, outcome: { step, target, status, actions: 0, before, fault, note, judged } };
  },
});

function pageText(context: Doing): Task {
  const { index, step, written } = context;
  return {
    kind: "page_text",
    index,
    target: pageOf(context),
    capture: step.type === "judge" ? undefined : written,
  };
}

function afterEnd(context: Doing, { processes = [], texts = [] }: Report): Partial<Doing> {
  const { stdout } = stepOf(context, "spawn");
  const fault = processFault(processes[0]);
  if (fault || typeof stdout !== "object" || !("variable" in stdout)) return { fault };
  return texts[0]
    ? { captured: [stdout.variable, texts[0]] }
    : unmet(`It printed nothing, so ${stdout.variable} has no value.`);
}
