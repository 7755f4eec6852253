import { z } from "zod";
import { directionSchema, handleSchema, modifierSchema, sealableSchema } from "../model/action.js";
import { InputError } from "../model/errors.js";
import { roleSchema } from "../model/screen.js";
import type { Aim, Step } from "../model/step.js";
import { keyNamed, KEYS_HELP, modifierNamed } from "../skills/keys.js";
import { sealKey, type Sealer } from "../skills/seal.js";
import { actionReply } from "./replies.js";
import { defineJob, nothingToSeal, oneStep, targetArgument, type Arguments, type JobTool } from "./tool.js";

interface ActionSpec<Schema extends z.ZodObject, Recorded> {
  name: string;
  description: string;
  harmless?: boolean;
  schema: Schema;
  recorded: z.ZodType<Recorded>;
  seal: (args: z.output<Schema>, sealer: Sealer) => Recorded;
  step: (args: Recorded) => Step;
}

function defineAction<Schema extends z.ZodObject, Recorded extends Arguments>(
  spec: ActionSpec<Schema, Recorded>,
): JobTool {
  return defineJob({
    ...spec,
    toolset: "phone",
    changes: true,
    plan: (args) => {
      const step = spec.step(args);
      return oneStep(
        step,
        typeof args.target === "string" && step.type !== "target" ? args.target : undefined,
      );
    },
    reply: actionReply,
  });
}

/** No pointer is shared with the user on these targets, so both modes act alike. */
const pointerArguments = { cursor_mode: z.enum(["direct", "preserving"]).optional(), ...targetArgument };
const name = z.string().min(1);

const tapSchema = z.strictObject({
  text: name.optional().describe("The element's label"),
  near: name.optional().describe("With text: the row or neighbour that tells twins apart"),
  index: z.int().min(1).optional().describe("With text: which twin, from 1"),
  role: roleSchema.optional(),
  ref: name.optional().describe("A ref from a reply, such as e7"),
  x: z.number().optional(),
  y: z.number().optional(),
  ...pointerArguments,
});

function aimOf({ text, near, index, role, ref, x, y }: z.output<typeof tapSchema>): Aim {
  const ways = [text, ref, x ?? y].filter((way) => way !== undefined).length;
  const narrowed = (near ?? index ?? role) !== undefined;
  if (ways === 1 && text !== undefined) return { text, near, index, role };
  if (ways === 1 && !narrowed && ref !== undefined) return { ref: ref.replace(/^\[?ref=|\]$/g, "") };
  if (ways === 1 && !narrowed && x !== undefined && y !== undefined) return { at: { x, y } };
  if (ways === 1 && !narrowed)
    throw new InputError(`Missing required parameter: ${x === undefined ? "x" : "y"} (number)`);
  throw new InputError(
    "tap takes exactly one of: text (which near, index and role can narrow), ref, or x and y.",
  );
}

export const actionTools = [
  defineAction({
    name: "tap",
    description: "Tap an element by text or ref, or a point by x and y. Replies with what changed.",
    ...nothingToSeal(tapSchema),
    step: (args) => ({ type: "tap", aim: aimOf(args) }),
  }),
  defineAction({
    name: "type_text",
    description: "Type into the focused field, and read it back. Tap the field first.",
    schema: z.strictObject({
      text: name,
      secret: z
        .boolean()
        .optional()
        .describe("Keep it out of journals and replies, as a password field does"),
      ...targetArgument,
    }),
    recorded: z.object({ text: handleSchema, secret: z.boolean().optional(), ...targetArgument }),
    seal: (args, sealer) => ({ ...args, text: sealer.text(args.text, args.secret) }),
    step: ({ text }) => ({ type: "type", text }),
  }),
  defineAction({
    name: "press_key",
    description: "Press one key, with optional modifiers.",
    schema: z.strictObject({
      key: name.describe(KEYS_HELP),
      modifiers: z.array(z.string()).optional().describe(modifierSchema.options.join(", ")),
      ...targetArgument,
    }),
    recorded: z.object({
      key: sealableSchema,
      modifiers: z.array(modifierSchema).optional(),
      ...targetArgument,
    }),
    seal: (args, sealer) => {
      const key = keyNamed(args.key);
      if (key === undefined)
        throw new InputError(`press_key: key must be ${KEYS_HELP}. For text, use type_text.`);
      const modifiers = args.modifiers?.map((written) => {
        const modifier = modifierNamed(written);
        if (!modifier)
          throw new InputError(`press_key: modifiers must be ${modifierSchema.options.join(", ")}.`);
        return modifier;
      });
      return { ...args, key: sealKey(key, modifiers ?? [], sealer), modifiers };
    },
    step: ({ key, modifiers = [] }) => ({ type: "press_key", key, modifiers }),
  }),
  defineAction({
    name: "swipe",
    description: "Swipe a finger between two points. Swiping up shows what lies below.",
    ...nothingToSeal(
      z.strictObject({
        from_x: z.number(),
        from_y: z.number(),
        to_x: z.number(),
        to_y: z.number(),
        duration_ms: z.number().optional(),
        ...pointerArguments,
      }),
    ),
    step: (args) => ({
      type: "swipe",
      path: { from: { x: args.from_x, y: args.from_y }, to: { x: args.to_x, y: args.to_y } },
      durationMs:
        args.duration_ms === undefined ? undefined : Math.min(Math.max(args.duration_ms, 1), 60_000),
    }),
  }),
  defineAction({
    name: "scroll_to",
    description: "Scroll until a label is visible.",
    harmless: true,
    ...nothingToSeal(
      z.strictObject({
        label: name,
        direction: directionSchema
          .optional()
          .describe("The finger's; the default, up, shows what lies below"),
        max_scrolls: z.int().min(0).max(1000).optional(),
        ...targetArgument,
      }),
    ),
    step: ({ label, direction = "up", max_scrolls }) => ({
      type: "scroll_to",
      label,
      direction,
      maxScrolls: max_scrolls,
    }),
  }),
  defineAction({
    name: "launch_app",
    description: "Open an app by name. In a browser, open the target's address afresh.",
    harmless: true,
    ...nothingToSeal(z.strictObject({ name, ...targetArgument })),
    step: (args) => ({ type: "launch", name: args.name }),
  }),
  defineAction({
    name: "reset_app",
    description: "Force-quit an app. In a browser, clear cookies and storage and open the target's address.",
    ...nothingToSeal(z.strictObject({ name, ...targetArgument })),
    step: (args) => ({ type: "reset_app", name: args.name }),
  }),
  defineAction({
    name: "open_url",
    description: "Open an address.",
    schema: z.strictObject({ url: name, ...targetArgument }),
    recorded: z.object({ url: sealableSchema, ...targetArgument }),
    seal: (args, sealer) => ({ ...args, url: sealer.address(args.url) }),
    step: ({ url }) => ({ type: "open_url", url }),
  }),
  defineAction({
    name: "press_back",
    description: "Go back one screen. It is an error if nothing changes.",
    harmless: true,
    ...nothingToSeal(z.strictObject(targetArgument)),
    step: () => ({ type: "back" }),
  }),
  defineAction({
    name: "press_home",
    description: "Go to the phone's home screen.",
    harmless: true,
    ...nothingToSeal(z.strictObject(targetArgument)),
    step: () => ({ type: "home" }),
  }),
  defineAction({
    name: "switch_target",
    description: "Make another target, from list_targets, the active one.",
    harmless: true,
    ...nothingToSeal(z.strictObject({ target: name })),
    step: ({ target }) => ({ type: "target", name: target }),
  }),
];
