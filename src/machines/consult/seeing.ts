import { assign, setup } from "xstate";
import { z } from "zod";
import { defaultAgentOf, NO_MODEL, SCREEN_DESCRIBE, type Answer, type Ask } from "../../model/ask.js";
import type { Description, Sighting, Vision } from "../../model/consultation.js";
import type { PictureFacts } from "../../model/effect.js";
import type { Fault } from "../../model/job.js";
import type { Screen } from "../../model/screen.js";
import { isPress, type Step } from "../../model/step.js";
import { clip } from "../../model/text.js";
import { findLabel } from "../../screen/find.js";
import { viewOf } from "../../screen/refs.js";
import { effect } from "../effect.js";
import { CANCELLED_BEFORE_ACTING } from "../faults.js";
import type { StepInput } from "../step-context.js";
import { formOf, message, picturing, problemOf, UNTRUSTED, valueOf, type Heard } from "./asking.js";

const MOST_SIGHTINGS = 300;

const SYSTEM = `You read a screenshot for a program that operates the device. List each control, icon, card, tab and text that can be seen.
Give a text exactly as it is written. Name an icon or a picture by what it does or shows, in a few words. End the label of a row that has an arrow with " chevron".
"type" is one of button, link, row, tab, icon, field, checkbox, radio, switch, select, slider, heading, image, text.
Leave out the status bar, the keyboard's keys, and whatever a dialog covers.`;

/** mirroir's form, which its users' prompt files ask for. */
const replySchema = z.array(
  z.object({ label: z.string(), x: z.number(), y: z.number(), type: z.string().optional() }),
);

export interface SeeingInput extends StepInput {
  vision: Vision;
}

export interface SeeingOutput {
  /** The gateway holds a description of the screen as it is. */
  isDescribed: boolean;
  description: Description;
  /** The call cannot go on. */
  fault?: Fault;
}

interface Seeing extends SeeingInput, SeeingOutput {
  agent?: string;
  imageWidth: number;
  screen?: Screen;
  ocrMs?: number;
  picture?: PictureFacts;
  sightings: Sighting[];
}

/** Whether a model may have to describe the screen before this step. A tap asks only if the user wants it always. */
export function mayNeedVision({ step, vision, sight, target }: SeeingInput): boolean {
  if (step.type !== "look") return vision === "always" && labelOf(step) !== undefined;
  const known = viewOf(sight, target)?.screen;
  return vision !== "never" && (vision !== "pixels" || !known || known.source === "ocr");
}

function labelOf(step: Step) {
  return isPress(step) && "text" in step.aim ? step.aim : undefined;
}

/** Has a model describe the screen, and hands what it saw to the gateway, which adds it to the next reading. */
export const seeingMachine = setup({
  types: { input: {} as SeeingInput, context: {} as Seeing, events: {} as Heard, output: {} as SeeingOutput },
  actors: { effect },
  guards: {
    hasNoModel: ({ context }) => context.agent === undefined,
    readingWillDo: ({ context: { screen, step, vision } }) => {
      const label = labelOf(step);
      if (!screen || screen.blank || (vision === "pixels" && screen.source !== "ocr")) return true;
      return label !== undefined && findLabel(screen, label).kind !== "missing";
    },
    wasDescribedBefore: ({ context: { sight, target, picture } }) =>
      viewOf(sight, target)?.screen.described === picture?.frame,
    precedesTouch: ({ context }) => isPress(context.step),
    wentWrong: ({ context }) => context.description.problem !== undefined,
  },
  actions: {
    noteProblem: assign(({ context }, problem: string) => ({
      description: { ...context.description, problem },
    })),
  },
}).createMachine({
  id: "seeing",
  context: ({ input }) => ({ ...input, isDescribed: false, description: {}, imageWidth: 0, sightings: [] }),
  initial: "introducing",
  on: {
    cancel: { target: ".ended", actions: assign({ fault: CANCELLED_BEFORE_ACTING }) },
    mishap: { target: ".ended", actions: { type: "noteProblem", params: ({ event }) => event.error } },
  },
  states: {
    introducing: {
      invoke: { src: "effect", input: { type: "models" } },
      on: {
        introduced: {
          target: "choosing",
          actions: assign(({ context, event: { models } }) => ({
            // Nobody chose the client's model for this, so `auto` never asks it.
            agent: context.vision === "pixels" ? models.agent : defaultAgentOf(models),
            imageWidth: models.imageWidth,
          })),
        },
      },
    },
    choosing: {
      always: [
        { guard: "hasNoModel", target: "ended", actions: { type: "noteProblem", params: NO_MODEL } },
        { target: "reading" },
      ],
    },
    reading: {
      invoke: {
        src: "effect",
        input: ({ context: { target, step, tuning } }) => ({
          type: "observe",
          target,
          settleMs: (step.type === "look" ? step.settleMs : undefined) ?? tuning.settleMs,
        }),
      },
      on: {
        observed: {
          target: "weighing",
          actions: assign(({ event }) => ({ screen: event.screen, ocrMs: event.ocr?.ms })),
        },
        // The step reads the screen itself, and says best why it cannot.
        mishap: "ended",
      },
    },
    weighing: { always: [{ guard: "readingWillDo", target: "ended" }, { target: "capturing" }] },
    capturing: {
      invoke: {
        src: "effect",
        input: ({ context: { target, imageWidth, screen } }) => {
          if (!screen) throw new Error("A screen came to be described before it was read.");
          return picturing(target, screen, imageWidth / screen.size.w);
        },
      },
      on: { captured: { target: "comparing", actions: assign({ picture: ({ event }) => event.picture }) } },
    },
    comparing: { always: [{ guard: "wasDescribedBefore", target: "described" }, { target: "asking" }] },
    asking: {
      invoke: { src: "effect", input: ({ context }) => ({ type: "ask", ask: question(context) }) },
      on: {
        answered: {
          target: "checking",
          actions: assign(({ context, event }) => readAnswer(event.answer, pictureOf(context))),
        },
      },
    },
    checking: { always: [{ guard: "wentWrong", target: "ended" }, { target: "handingOver" }] },
    handingOver: {
      invoke: {
        src: "effect",
        input: ({ context }) => {
          const { target, sightings } = context;
          return { type: "sighted", target, frame: pictureOf(context).frame, sightings };
        },
      },
      on: { noted: [{ guard: "precedesTouch", target: "ageing" }, { target: "described" }] },
    },
    // The first reading takes a description on trust. A touch must get a later one, which checks the pixels.
    ageing: {
      invoke: {
        src: "effect",
        input: ({ context: { target } }) => ({ type: "observe", target, settleMs: 0, source: "vision" }),
      },
      on: { observed: "described" },
    },
    described: { type: "final", entry: assign({ isDescribed: true }) },
    ended: { type: "final" },
  },
  output: ({ context: { isDescribed, description, fault, vision, ocrMs } }) => {
    const { problem } = description;
    const isFatal = vision === "asked" && problem !== undefined;
    const code = problem === NO_MODEL ? "needs_model" : "failed";
    const why = `No model described the screen. ${problem} The source "ocr" needs none.`;
    return {
      isDescribed,
      description: { ...description, ocrMs },
      fault: fault ?? (isFatal ? { code, message: why } : undefined),
    };
  },
});

function pictureOf({ picture }: Seeing): PictureFacts {
  if (!picture) throw new Error("A screen came to be described with no picture.");
  return picture;
}

function question(context: Seeing): Ask {
  const { frame, pixels } = pictureOf(context);
  const text = `The picture is ${pixels.w}x${pixels.h} pixels. Give each element's centre as x and y, in those pixels. ${UNTRUSTED}`;
  const form = { messages: message(text, frame), schema: formOf(replySchema) };
  return { purpose: SCREEN_DESCRIBE, agent: context.agent, system: SYSTEM, ...form };
}

function readAnswer(answer: Answer, { pixels, region }: PictureFacts): Partial<Seeing> {
  const by = { agent: answer.agent, usage: answer.usage };
  const listed = valueOf(answer, replySchema);
  if (!listed) return { description: { by, problem: problemOf(answer) } };
  const inside = listed.filter(({ x, y }) => x >= 0 && y >= 0 && x < pixels.w && y < pixels.h);
  // It measured by some other size, so the points that happen to fall inside are wrong too.
  if (inside.length < listed.length * 0.75) {
    const problem = `The model placed ${listed.length - inside.length} of ${listed.length} elements outside the picture. A more capable model may do better.`;
    return { description: { by, problem } };
  }
  if (listed.length > 0 && listed.every(({ x, y }) => x <= 1 && y <= 1)) {
    const problem =
      "The model gave fractions of the picture, not pixels. A more capable model may do better.";
    return { description: { by, problem } };
  }
  const sightings = inside
    .filter(({ label }) => label.trim())
    .slice(0, MOST_SIGHTINGS)
    .map(({ label, x, y, type = "" }) => ({
      label: clip(label.trim(), 300),
      kind: clip(type, 40),
      at: { x: Math.floor((x * region.w) / pixels.w), y: Math.floor((y * region.h) / pixels.h) },
    }));
  return { description: { by }, sightings };
}
