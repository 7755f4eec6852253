import { z } from "zod";
import { actionReply, pictureNote } from "./replies.js";
import { describeScreen } from "./screen-text.js";
import { defineJob, defineQuery, nothingToSeal, oneStep, targetArgument } from "./tool.js";

const LONGEST_SETTLE_MS = 10_000;

const settleArgument = { settle_ms: z.int().optional().describe("The longest wait for the screen to rest") };
const readOnly = { toolset: "phone", changes: false } as const;

function clampSettle(ms: number | undefined): number | undefined {
  return ms === undefined ? undefined : Math.min(Math.max(ms, 0), LONGEST_SETTLE_MS);
}

export const lookTools = [
  defineQuery({
    ...readOnly,
    name: "status",
    description: "The active target, the current run, and the tools that are hidden and how to allow them.",
    schema: z.strictObject({}),
    ask: () => ({ about: "status" }),
  }),
  defineQuery({
    ...readOnly,
    name: "check_health",
    description: "Check the target, the journal and the permission files, and say how to fix each fault.",
    schema: z.strictObject({}),
    ask: () => ({ about: "health" }),
  }),
  defineQuery({
    ...readOnly,
    name: "list_targets",
    description: "The targets that switch_target can go to.",
    schema: z.strictObject({}),
    ask: () => ({ about: "targets" }),
  }),
  defineJob({
    ...readOnly,
    name: "describe_screen",
    description:
      "List what is visible now, each with its tap point and ref, followed by a picture with a grid.",
    ...nothingToSeal(
      z.strictObject({
        query: z
          .string()
          .optional()
          .describe("Only elements with this text or role; separate several with |"),
        offset: z.int().min(0).optional().describe("Skip this many elements of a long list"),
        omit_screenshot: z.boolean().optional(),
        source: z.enum(["auto", "tree"]).optional(),
        ...settleArgument,
        ...targetArgument,
      }),
    ),
    plan: (args, tuning) => {
      const picture = !(args.omit_screenshot ?? tuning.omitScreenshot);
      return oneStep({ type: "look", settleMs: clampSettle(args.settle_ms), picture }, args.target);
    },
    reply: (outcome, args) => {
      const { before, picture, fault } = outcome.steps[0] ?? {};
      if (!before) return actionReply(outcome);
      const notes = picture ? pictureNote(picture) : fault ? [`There is no picture: ${fault.message}`] : [];
      return { text: [describeScreen(before, args), ...notes].join("\n"), isError: !outcome.ok, picture };
    },
  }),
  defineJob({
    ...readOnly,
    name: "screenshot",
    description: "A picture of the screen. One pixel is one point unless the reply gives a factor.",
    ...nothingToSeal(
      z.strictObject({
        scale: z.number().gt(0).max(1).optional(),
        region: z.array(z.number()).length(4).optional().describe("x, y, width and height, in points"),
        ...settleArgument,
        ...targetArgument,
      }),
    ),
    plan: ({ scale, region, settle_ms, target }) => {
      const [x = 0, y = 0, w = 0, h = 0] = region ?? [];
      return oneStep(
        { type: "screenshot", scale, region: region && { x, y, w, h }, settleMs: clampSettle(settle_ms) },
        target,
      );
    },
    reply: (outcome) => {
      const { picture, fault } = outcome.steps[0] ?? {};
      if (!picture) return { text: (fault ?? outcome.fault)?.message ?? "", isError: true };
      return { text: pictureNote(picture).join("\n"), isError: false, picture };
    },
  }),
];
