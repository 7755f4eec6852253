import { assign, setup } from "xstate";
import { z } from "zod";
import { SAMPLING, type Answer, type Ask } from "../../model/ask.js";
import type { Grouping } from "../../model/consultation.js";
import type { Fault } from "../../model/job.js";
import type { Patterns } from "../../model/pattern.js";
import { touchPoint, type Screen } from "../../model/screen.js";
import { clip } from "../../model/text.js";
import { content } from "../../screen/changes.js";
import { UNCLASSIFIED } from "../../screen/patterns/components.js";
import { effect } from "../effect.js";
import { CANCELLED_BEFORE_ACTING } from "../faults.js";
import { formOf, message, problemOf, UNTRUSTED, valueOf, type Heard } from "./asking.js";

const MOST_TOKENS = 2000;
/** More would not fit that many tokens. */
const MOST_ELEMENTS = 120;

const SYSTEM = `You group the elements of a screen into its components: rows, tabs, buttons, cards and the like.
Each element belongs to exactly one component. "kind" is the name of the kind that fits best, "elements" holds the numbers of its elements, and "tap" the number of the one to touch, or -1 where touching does nothing.`;

export interface ClassifyInput {
  screen: Screen;
  patterns: Patterns;
}

interface Classifying extends ClassifyInput {
  /** Those still to be asked, in order. */
  agents: string[];
  grouping: Grouping;
  fault?: Fault;
}

/** Asks the client's model to group a screen's elements, then the user's. With neither, the patterns do it. */
export const classifyMachine = setup({
  types: {
    input: {} as ClassifyInput,
    context: {} as Classifying,
    events: {} as Heard,
    output: {} as { grouping: Grouping; fault?: Fault },
  },
  actors: { effect },
  guards: {
    isOver: ({ context: { agents, grouping, screen } }) =>
      grouping.groups !== undefined || agents.length === 0 || content(screen).length === 0,
    isTooLarge: ({ context }) => content(context.screen).length > MOST_ELEMENTS,
  },
  actions: {
    takeIn: assign(({ context: { agents, grouping } }, heard: Grouping) => ({
      agents: agents.slice(1),
      grouping: { ...heard, problems: [...grouping.problems, ...heard.problems] },
    })),
  },
}).createMachine({
  id: "classify",
  context: ({ input }) => ({ ...input, agents: [], grouping: { problems: [] } }),
  initial: "introducing",
  on: {
    cancel: { target: ".ended", actions: assign({ fault: CANCELLED_BEFORE_ACTING }) },
    mishap: {
      target: ".choosing",
      actions: { type: "takeIn", params: ({ event }) => ({ problems: [event.error] }) },
    },
  },
  states: {
    introducing: {
      invoke: { src: "effect", input: { type: "models" } },
      on: {
        introduced: {
          target: "choosing",
          actions: assign(({ event: { models } }) => ({
            agents: [
              ...new Set([...(models.sampling ? [SAMPLING] : []), ...(models.agent ? [models.agent] : [])]),
            ],
          })),
        },
      },
    },
    choosing: {
      always: [
        { guard: "isOver", target: "ended" },
        {
          guard: "isTooLarge",
          target: "ended",
          actions: {
            type: "takeIn",
            params: { problems: [`No model is asked about more than ${MOST_ELEMENTS} elements.`] },
          },
        },
        { target: "asking" },
      ],
    },
    asking: {
      invoke: { src: "effect", input: ({ context }) => ({ type: "ask", ask: question(context) }) },
      on: {
        answered: {
          target: "choosing",
          actions: { type: "takeIn", params: ({ context, event }) => readAnswer(event.answer, context) },
        },
      },
    },
    ended: { type: "final" },
  },
  output: ({ context: { grouping, fault } }) => ({ grouping, fault }),
});

function replyTo({ screen, patterns }: ClassifyInput) {
  const last = content(screen).length - 1;
  const component = z.object({
    kind: z.enum([...new Set([...patterns.elements.map(({ name }) => name), UNCLASSIFIED])]),
    elements: z.array(z.int().min(0).max(last)).min(1),
    tap: z.int().min(-1).max(last),
  });
  return z.object({ components: z.array(component).min(1) });
}

function question(context: Classifying): Ask {
  const { screen, patterns, agents } = context;
  const [agent] = agents;
  const kinds = patterns.elements.map(({ name, zone, clickable }) => ({ name, zone, clickable }));
  const elements = content(screen).map((element, number) => ({
    ...{ number, text: clip(element.text, 120), role: element.role },
    ...touchPoint(element),
  }));
  return {
    ...{ purpose: "classify", agent, system: SYSTEM, schema: formOf(replyTo(context)) },
    messages: message(`${UNTRUSTED}\n${JSON.stringify({ size: screen.size, kinds, elements })}`),
    // The user's own agent has its own limit, and may think within it.
    maxTokens: agent === SAMPLING ? MOST_TOKENS : undefined,
  };
}

/** An element that is named twice stays with its first component, and one that is left out stands alone. */
function readAnswer(answer: Answer, context: Classifying): Grouping {
  const reply = valueOf(answer, replyTo(context));
  if (!reply) return { problems: [problemOf(answer)] };
  const free = new Set(content(context.screen).keys());
  const named = reply.components.flatMap(({ kind, elements: listed, tap }) => {
    const elements = listed.filter((number) => free.delete(number)).sort((one, other) => one - other);
    return elements.length > 0 ? [{ kind, elements, tap: elements.includes(tap) ? tap : undefined }] : [];
  });
  const groups = [...named, ...[...free].map((number) => ({ kind: UNCLASSIFIED, elements: [number] }))];
  groups.sort((one, other) => (one.elements[0] ?? 0) - (other.elements[0] ?? 0));
  return { agent: answer.agent, groups, problems: [] };
}
