import { assertEvent, assign, setup } from "xstate";
import type { JevVerdict } from "../../model/ask.js";
import type { Found, Search } from "../../model/consultation.js";
import type { PictureFacts } from "../../model/effect.js";
import type { Fault } from "../../model/job.js";
import { holdsPoint, touchPoint, type Box } from "../../model/screen.js";
import { quote } from "../../model/text.js";
import { candidatesOn, candidatesOutOfView, within, type Candidate } from "../../screen/judge/evidence.js";
import { coverOf, exactMatch, nearMatch } from "../../screen/judge/find.js";
import { effect, faultOf } from "../effect.js";
import { CANCELLED_BEFORE_ACTING } from "../faults.js";
import { absence } from "../resolve-tap.js";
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
import {
  boxIn,
  closeUp,
  MOST_OPTIONS,
  pictureScale,
  rankingIn,
  sightQuestions,
  whichQuestion,
} from "./questions.js";

/** Under this chance, the thing is taken not to be in the picture. */
const LEAST_THERE = 0.3;

export type FindInput = Bench & { search: Search };

interface Finding extends FindInput, Hearing {
  candidates: Candidate[];
  found?: Found;
  verdicts: Partial<Record<string, JevVerdict>>;
  /** The whole area's picture, the close-up, and before a click the close-up again. */
  pictures: PictureFacts[];
  closeUp?: Box;
}

/** Which element a goal means: by its words, by a judge's choice, or by two looks at the picture. */
export const findMachine = setup({
  types: {
    input: {} as FindInput,
    context: {} as Finding,
    events: {} as Heard,
    output: {} as Hearing & { found?: Found },
  },
  actors: { effect },
  guards: {
    wentWrong: ({ context }) => context.fault !== undefined,
    isSettled: ({ context }) => context.found !== undefined,
    hasNoJudge: ({ context: { models, search } }) => !judgeOf(models, search),
    looks: ({ context }) => context.search.look,
    // The picture may have changed while the judge thought, so a click waits for one more.
    needsCloseUp: ({ context: { pictures, found, search } }) =>
      pictures.length < (search.press ? 3 : 2) && found?.seen?.box !== undefined,
    isUnchanged: ({ context: { pictures }, event }) =>
      event.type === "captured" && pictures[1]?.frame === event.picture.frame,
  },
  actions: {
    takeInScreen: assign(({ context, event }) => {
      assertEvent(event, "observed");
      const { region } = context.search;
      const candidates = [
        ...candidatesOn(event.screen, region),
        ...(region ? [] : candidatesOutOfView(event.screen)),
      ];
      const { obstacle, ...seen } = takenIn(context, event, context.search);
      return { ...seen, candidates, fault: obstacle };
    }),
    tryWords: assign(({ context }) => {
      const { candidates, search, models } = context;
      if (search.look) return {};
      const screen = within(screenOf(context), search.region);
      const settled =
        exactMatch(candidates, search.goal) ??
        (triesWordsFirst(models, search) ? nearMatch(screen, candidates, search.goal) : undefined);
      // A judge may tell equals apart by what the goal means.
      const stands = settled && !(settled.isTied && judgeOf(models, search));
      const outcome = stands ? settled : candidates.length === 0 ? { ranking: [] } : undefined;
      return { found: outcome && { ...outcome, candidates: candidates.length } };
    }),
    hearJudge: assign(({ context, event }) => {
      assertEvent(event, ["answered", "judged"]);
      return hear(context, event, questionOf(context));
    }),
    rank: assign(({ context: { verdicts, candidates } }) => ({
      found: {
        ranking: rankingIn(verdicts.pick),
        candidates: candidates.length,
        leftOut: Math.max(candidates.length - MOST_OPTIONS, 0) || undefined,
      },
    })),
    place: assign(({ context: { verdicts, pictures, candidates, found, closeUp: region } }) => {
      const [whole, latest] = [pictures[0], pictures.at(-1)];
      const confidence = chanceIn(verdicts.there);
      const box = latest && confidence >= LEAST_THERE ? boxIn(verdicts.where, latest.region) : undefined;
      const before = pictures.length === 3 ? found?.seen?.box : undefined;
      const moves = box && before && !holdsPoint(before, touchPoint({ text: "", role: "image", box }));
      return {
        found: { ranking: [], seen: { confidence, box, moves }, candidates: candidates.length },
        closeUp: region ?? (box && whole && closeUp(box, whole.region)),
      };
    }),
  },
}).createMachine({
  id: "find",
  context: ({ input }) => ({ ...input, judging: UNASKED, candidates: [], verdicts: {}, pictures: [] }),
  initial: "reading",
  on: {
    cancel: { target: ".ended", actions: assign({ fault: CANCELLED_BEFORE_ACTING }) },
    mishap: { target: ".ended", actions: assign({ fault: ({ event }) => faultOf(event) }) },
  },
  states: {
    reading: {
      invoke: {
        src: "effect",
        input: ({ context }) => reading(context, context.search),
      },
      on: { observed: { target: "choosing", actions: ["takeInScreen", "tryWords"] } },
    },
    choosing: {
      always: [
        { guard: "wentWrong", target: "ended" },
        { guard: "isSettled", target: "ended" },
        {
          guard: "hasNoJudge",
          target: "ended",
          actions: assign({ fault: ({ context }) => cannot(context) }),
        },
        { guard: "looks", target: "capturing" },
        { target: "asking" },
      ],
    },
    capturing: {
      invoke: {
        src: "effect",
        input: ({ context }) => {
          const { target, search, closeUp } = context;
          return picturing(
            target,
            screenOf(context),
            pictureScale(closeUp),
            closeUp ?? search.region ?? screenOf(context).window?.box,
          );
        },
      },
      on: {
        captured: [
          { guard: "isUnchanged", target: "ended" },
          {
            target: "asking",
            actions: assign({ pictures: ({ context, event }) => [...context.pictures, event.picture] }),
          },
        ],
      },
    },
    asking: {
      invoke: {
        src: "effect",
        input: ({ context }) => consulting(context.models, context.search, questionOf(context)),
      },
      on: {
        answered: { target: "heard", actions: "hearJudge" },
        judged: { target: "heard", actions: "hearJudge" },
      },
    },
    heard: {
      always: [
        { guard: "wentWrong", target: "ended" },
        { guard: "looks", target: "placed", actions: "place" },
        { target: "ended", actions: "rank" },
      ],
    },
    placed: { always: [{ guard: "needsCloseUp", target: "capturing" }, { target: "ended" }] },
    ended: { type: "final" },
  },
  output: ({ context: { sight, view, judging, fault, found } }) => ({ sight, view, judging, fault, found }),
});

function questionOf(context: Finding) {
  const { search, candidates, pictures } = context;
  const picture = pictures.at(-1);
  return picture
    ? sightQuestions(search.goal, picture.frame)
    : whichQuestion(search.goal, screenOf(context), candidates);
}

function cannot(context: Finding): Fault {
  const { goal, look, region } = context.search;
  const screen = within(screenOf(context), region);
  const cover = !look && coverOf(screen, goal);
  if (cover)
    return { code: "covered", message: `${quote(goal)} is covered by ${cover}. Deal with that first.` };
  const message = `No label is ${quote(goal)} or near it, and without a model reprise cannot tell what is meant. ${absence(screen, goal)} Give a label as the goal.`;
  return lackOfJudge(context.search, message);
}
