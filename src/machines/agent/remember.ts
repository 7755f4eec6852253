import { assign, setup } from "xstate";
import { z } from "zod";
import type { Effect, EffectEvent, PictureFacts } from "../../model/effect.js";
import type { Fault, Sight, Tuning, View } from "../../model/job.js";
import { holdsSecret } from "../../model/secret.js";
import { clip, tidy } from "../../model/text.js";
import { see } from "../../screen/refs.js";
import { problemOf } from "../consult/asking.js";
import { effect, faultOf } from "../effect.js";
import { CANCELLED_BEFORE_ACTING } from "../faults.js";
import {
  CAUTION,
  closedObject,
  promptOf,
  pictureEffect,
  screenLines,
  untrusted,
  wordlessRegion,
} from "./observation.js";

const SYSTEM =
  "You read an app's screen and note what the instruction asks for. Never invent what is not shown.";
const LONGEST_VALUE = 2000;

const replySchema = z.object({
  note: z.string(),
  values: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
  needs_picture: z.boolean().default(false),
});

export interface RememberInput {
  target: string;
  instruction: string;
  agent?: string;
  /** The `{names}` that later steps use, and that it may fill. */
  names: string[];
  sight: Sight;
  tuning: Tuning;
}

export interface Remembering extends RememberInput {
  view?: View;
  picture?: PictureFacts;
  note?: string;
  values: Record<string, string>;
  fault?: Fault;
}

/** Has a model read the screen for a Remember step: its text first, and its picture if that will not do. */
export const rememberMachine = setup({
  types: {
    input: {} as RememberInput,
    context: {} as Remembering,
    events: {} as EffectEvent | { type: "cancel" },
    output: {} as Remembering,
  },
  actors: { effect },
  guards: {
    hasNoWords: ({ context }) => wordlessRegion(viewIn(context).screen) !== undefined,
    asksForPicture: ({ context, event }) =>
      event.type === "answered" &&
      !context.picture &&
      !!replySchema.safeParse(event.answer.value).data?.needs_picture,
  },
}).createMachine({
  id: "remember",
  context: ({ input }) => ({ ...input, values: {} }),
  initial: "observing",
  on: {
    cancel: { target: ".ended", actions: assign({ fault: CANCELLED_BEFORE_ACTING }) },
    mishap: { target: ".ended", actions: assign({ fault: ({ event }) => faultOf(event) }) },
  },
  states: {
    observing: {
      invoke: {
        src: "effect",
        input: ({ context: { target, tuning } }) => ({ type: "observe", target, settleMs: tuning.settleMs }),
      },
      on: {
        observed: {
          target: "choosing",
          actions: assign(({ context, event }) => {
            const [sight, view] = see(context.sight, { target: context.target, ...event }, false);
            return { sight, view };
          }),
        },
      },
    },
    choosing: {
      always: [{ guard: "hasNoWords", target: "picturing" }, { target: "asking" }],
    },
    picturing: {
      invoke: {
        src: "effect",
        input: ({ context }) => pictureEffect(viewIn(context), wordlessRegion(viewIn(context).screen)),
      },
      on: { captured: { target: "asking", actions: assign({ picture: ({ event }) => event.picture }) } },
    },
    asking: {
      invoke: { src: "effect", input: ({ context }) => question(context) },
      on: {
        answered: [
          { guard: "asksForPicture", target: "picturing" },
          {
            target: "ended",
            actions: assign(({ context: { names }, event: { answer } }) => {
              const reply = replySchema.safeParse(answer.value).data;
              if (!reply) return { fault: { code: "failed", message: problemOf(answer) } };
              // A line break would be typed as Return, which may send.
              const values = reply.values
                .map(({ name, value }) => [name, clip(tidy(value), LONGEST_VALUE)] as const)
                .filter(([name, value]) => names.includes(name) && value !== "" && !holdsSecret(value));
              return { note: clip(tidy(reply.note), LONGEST_VALUE), values: Object.fromEntries(values) };
            }),
          },
        ],
      },
    },
    ended: { type: "final" },
  },
  output: ({ context }) => context,
});

function viewIn({ view }: Remembering): View {
  if (!view) throw new Error("A Remember came to ask with no screen.");
  return view;
}

function question(context: Remembering): Effect {
  const { instruction, names, picture, agent } = context;
  const value = closedObject({ name: { type: "string", enum: names }, value: { type: "string" } });
  const description =
    "Each name that this instruction gives a value for, as it is to be typed. Leave the others out";
  const schema = closedObject({
    note: { type: "string", description: "What the screen says of it" },
    ...(names.length > 0 && { values: { type: "array", items: value, description } }),
    ...(!picture && { needs_picture: { type: "boolean", description: "Only if the text will not do" } }),
  });
  const lines = [`Instruction: ${instruction}`, CAUTION, untrusted(screenLines(viewIn(context)))];
  return {
    type: "ask",
    ask: { purpose: "remember", agent, system: SYSTEM, messages: promptOf(lines, picture), schema },
  };
}
