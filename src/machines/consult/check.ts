import { assertEvent, assign, setup } from "xstate";
import { TOO_LATE } from "../../model/ask.js";
import type { Checked, Query } from "../../model/consultation.js";
import type { Fault } from "../../model/job.js";
import { NO_WINDOW } from "../../model/screen.js";
import { quote } from "../../model/text.js";
import { settle } from "../../screen/judge/check.js";
import { accountOf, within } from "../../screen/judge/evidence.js";
import { withoutSightings } from "../../screen/sightings.js";
import { effect, faultOf } from "../effect.js";
import { CANCELLED_BEFORE_ACTING } from "../faults.js";
import { picturing, type Heard } from "./asking.js";
import {
  chanceIn,
  consulting,
  hear,
  judgeOf,
  lackOfJudge,
  reading,
  screenOf,
  takenIn,
  triesWordsFirst,
  UNASKED,
  type Bench,
  type Hearing,
} from "./judge.js";
import { pictureScale, truthQuestion } from "./questions.js";

/** What a question is given at the least, so that the screen at the time-out is still judged. */
const LAST_QUESTION_MS = 2000;

export type CheckInput = Bench & { query: Query; startMs: number };

interface Checking extends CheckInput, Hearing {
  nowMs: number;
  polls: number;
  /** Of the screen as it is; absent until that is judged. */
  probability?: number;
  /** Why this screen cannot be judged. */
  obstacle?: Fault;
  frame?: string;
  /** The judge's answers, by all that it was shown. */
  answers: Record<string, number>;
  /** It was asked about the latest reading. */
  wasAsked: boolean;
}

/** Whether something is true of the screen. With patience it watches until it is, and asks only about what is new. */
export const checkMachine = setup({
  types: {
    input: {} as CheckInput,
    context: {} as Checking,
    events: {} as Heard,
    output: {} as Hearing & { checked: Checked },
  },
  actors: { effect },
  guards: {
    wentWrong: ({ context }) => context.fault !== undefined,
    cannotWaitItOut: ({ context }) => context.obstacle !== undefined && !context.query.patience,
    isJudged: ({ context }) => context.probability !== undefined,
    hasNoJudge: ({ context: { models, query } }) => !judgeOf(models, query),
    needsPicture: ({ context }) => context.query.look && context.frame === undefined,
    wasAskedBefore: ({ context }) => Object.hasOwn(context.answers, keyOf(context)),
    isOver: ({ context: { query, probability = 0, obstacle } }) =>
      !query.patience || (!obstacle && probability >= query.threshold),
    timeIsUp: ({ context }) => msLeft(context) <= 0,
    // A judge that never answered has failed, which is an error and not a no.
    hasSaidNoInTime: ({ context, event }) =>
      event.type === "mishap" && event.error === TOO_LATE && context.judging.questions > 0,
    awaitsWindow: ({ context, event }) =>
      context.query.patience !== undefined && event.type === "mishap" && event.error.startsWith(NO_WINDOW),
    // Reading waits for a change by itself, unless there is no window or it is the picture that counts.
    mustPause: ({ context }) => context.wasAsked || context.query.look || !context.view,
  },
  actions: {
    takeInScreen: assign(({ context, event }) => {
      assertEvent(event, "observed");
      const { models, query, polls } = context;
      const seen = takenIn(context, event, query);
      const isTrue = triesWordsFirst(models, query)
        ? settle(within(withoutSightings(event.screen)), query.question)
        : undefined;
      const probability = seen.obstacle ? 0 : isTrue === undefined ? undefined : Number(isTrue);
      // A window's pixels waver and its caret blinks, which OCR has seen through already.
      const frame = event.ocr?.repainted === false ? context.frame : undefined;
      const nowMs = context.nowMs + event.elapsedMs;
      return { ...seen, nowMs, probability, frame, polls: polls + 1, wasAsked: false };
    }),
    hearJudge: assign(({ context, event }) => {
      assertEvent(event, ["answered", "judged"]);
      const { verdicts, ...heard } = hear(context, event, questionOf(context));
      const probability = chanceIn(verdicts.q);
      return {
        ...heard,
        probability,
        wasAsked: true,
        answers: { ...context.answers, [keyOf(context)]: probability },
      };
    }),
    noteAbsence: assign(({ context, event }) => {
      assertEvent(event, "mishap");
      return { view: undefined, probability: 0, obstacle: faultOf(event), polls: context.polls + 1 };
    }),
    noteTime: assign(({ event }) => {
      assertEvent(event, "timed");
      return { nowMs: event.ms };
    }),
  },
}).createMachine({
  id: "check",
  context: ({ input }) => ({
    ...input,
    judging: UNASKED,
    nowMs: input.startMs,
    polls: 0,
    answers: {},
    wasAsked: false,
  }),
  initial: "reading",
  on: {
    cancel: { target: ".ended", actions: assign({ fault: CANCELLED_BEFORE_ACTING }) },
    mishap: { target: ".ended", actions: assign({ fault: ({ event }) => faultOf(event) }) },
  },
  states: {
    reading: {
      invoke: {
        src: "effect",
        input: ({ context }) => {
          const { tuning, query, view } = context;
          const waitMs = Math.max(msLeft(context), 0);
          const until = view && !query.look ? { unlike: view.id, waitMs } : undefined;
          const settleMs = query.patience ? Math.min(tuning.settleMs, waitMs) : tuning.settleMs;
          return { ...reading(context, query), settleMs, until };
        },
      },
      on: {
        observed: { target: "weighing", actions: "takeInScreen" },
        mishap: { guard: "awaitsWindow", target: "timing", actions: "noteAbsence" },
      },
    },
    weighing: {
      always: [
        {
          guard: "cannotWaitItOut",
          target: "ended",
          actions: assign({ fault: ({ context }) => context.obstacle }),
        },
        { guard: "isJudged", target: "judged" },
        {
          guard: "hasNoJudge",
          target: "ended",
          actions: assign({ fault: ({ context }) => cannot(context.query) }),
        },
        { guard: "needsPicture", target: "capturing" },
        {
          guard: "wasAskedBefore",
          target: "judged",
          actions: assign({ probability: ({ context }) => context.answers[keyOf(context)] }),
        },
        { target: "asking" },
      ],
    },
    capturing: {
      invoke: {
        src: "effect",
        input: ({ context }) =>
          picturing(context.target, screenOf(context), pictureScale(), screenOf(context).window?.box),
      },
      on: {
        captured: { target: "weighing", actions: assign({ frame: ({ event }) => event.picture.frame }) },
      },
    },
    asking: {
      invoke: {
        src: "effect",
        input: ({ context }) =>
          consulting(context.models, context.query, {
            ...questionOf(context),
            patienceMs: patienceOf(context),
          }),
      },
      on: {
        answered: { target: "judged", actions: "hearJudge" },
        judged: { target: "judged", actions: "hearJudge" },
        mishap: {
          guard: "hasSaidNoInTime",
          target: "ended",
          actions: assign({ obstacle: ({ event }) => faultOf(event) }),
        },
      },
    },
    judged: {
      always: [
        { guard: "wentWrong", target: "ended" },
        { guard: "isOver", target: "ended" },
        { target: "timing" },
      ],
    },
    timing: {
      invoke: { src: "effect", input: { type: "clock" } },
      on: { timed: { target: "timed", actions: "noteTime" } },
    },
    timed: {
      always: [
        { guard: "timeIsUp", target: "ended" },
        { guard: "mustPause", target: "pausing" },
        { target: "reading" },
      ],
    },
    pausing: {
      invoke: {
        src: "effect",
        input: ({ context }) => ({
          type: "clock",
          afterMs: Math.min(context.query.patience?.intervalMs ?? 0, msLeft(context)),
        }),
      },
      on: { timed: { target: "reading", actions: "noteTime" } },
    },
    ended: { type: "final" },
  },
  output: ({ context: { sight, view, judging, fault, probability = 0, polls, obstacle } }) => {
    const isCut = view && judging.questions > 0 && !accountOf(view.screen).isWhole;
    const checked = { probability, polls, why: obstacle?.message, truncated: isCut || undefined };
    return { sight, view, judging, fault, checked };
  },
});

function msLeft({ query, startMs, nowMs }: Checking): number {
  return (query.patience?.timeoutMs ?? 0) - (nowMs - startMs);
}

/** A wait of no time is a check, which the judge's own limits end. */
function patienceOf(context: Checking): number | undefined {
  return context.query.patience?.timeoutMs ? Math.max(msLeft(context), LAST_QUESTION_MS) : undefined;
}

function questionOf(context: Checking) {
  return truthQuestion(context.query.question, withoutSightings(screenOf(context)), context.frame);
}

function keyOf(context: Checking): string {
  const { state, frame } = questionOf(context);
  return JSON.stringify([state, frame]);
}

function cannot(query: Query): Fault {
  return lackOfJudge(
    query,
    `Without a model reprise cannot tell ${quote(query.question)}, and does not guess. Ask for the very words, as in: Is "Saved" shown?`,
  );
}
