import { z } from "zod";
import { directionSchema, handleSchema, modifierSchema, sealableSchema } from "../model/action.js";
import { InputError } from "../model/errors.js";
import { keyNamed, KEYS_HELP, modifierNamed } from "../skills/keys.js";
import { sealKey } from "../skills/seal.js";
import {
  aimOf,
  clampDuration,
  defineAction,
  name,
  pathArguments,
  pathOf,
  pointerArguments,
  tapSchema,
} from "./define-action.js";
import { gestureTools } from "./gestures.js";
import { phoneTools } from "./phone.js";
import { nothingToSeal, targetArgument } from "./tool.js";

export const actionTools = [
  defineAction({
    name: "tap",
    description: "Tap an element by text or ref, or a point by x and y. Replies with what changed.",
    ...nothingToSeal(tapSchema),
    step: (args) => ({ type: "tap", aim: aimOf("tap", args) }),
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
        ...pathArguments,
        duration_ms: z.number().optional(),
        ...pointerArguments,
      }),
    ),
    step: (args) => ({
      type: "swipe",
      path: pathOf(args),
      durationMs: clampDuration(args.duration_ms),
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
  ...gestureTools,
  ...phoneTools,
  defineAction({
    name: "switch_target",
    description: "Make another target, from list_targets, the active one.",
    harmless: true,
    ...nothingToSeal(z.strictObject({ target: name })),
    step: ({ target }) => ({ type: "target", name: target }),
  }),
];
