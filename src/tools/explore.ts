import { z } from "zod";
import { InputError } from "../model/errors.js";
import { strategySchema } from "../model/exploration.js";
import type { Job, JobOutcome, Tuning } from "../model/job.js";
import type { Step } from "../model/step.js";
import { playedText } from "../model/describe.js";
import { plural, quote } from "../model/text.js";
import { describeScreen } from "./listing.js";
import { aftermath, pictureNote, stepsReply } from "./replies.js";
import { defineJob, nothingToSeal, targetArgument, type Reply } from "./tool.js";

const MOST_HOPS_LISTED = 30;

export const generateSchema = z.strictObject({
  action: z.enum(["start", "capture", "finish", "explore"]),
  app_name: z.string().trim().min(1).optional().describe("For start and explore"),
  goal: z.string().optional().describe("For explore, the screen to look for"),
  goals: z.array(z.string()).optional().describe("One skill each"),
  arrived_via: z.string().optional().describe("For capture: what was done, if not with these tools"),
  action_type: z
    .enum([
      "tap",
      "swipe",
      "type",
      "press_key",
      "scroll_to",
      "long_press",
      "remember",
      "screenshot",
      "press_home",
      "open_url",
    ])
    .optional(),
  max_depth: z.int().min(0).optional(),
  max_screens: z.int().min(1).optional(),
  max_time: z.number().min(0).optional().describe("Seconds"),
  seed: z.int().optional(),
  strategy: strategySchema.optional(),
  explorer: z.enum(["bfs", "dfs"]).optional(),
  fresh: z.boolean().optional().describe("False goes on from the app's map"),
  skip_calibration: z.boolean().optional(),
  emit: z.boolean().optional().describe("For finish and explore: also write scenarios to .mirroir"),
  output_dir: z.string().min(1).optional(),
  ...targetArgument,
});

export type GenerateArguments = z.infer<typeof generateSchema>;

export function goalsOf({ goal, goals = [] }: GenerateArguments): string[] {
  return [...new Set([goal ?? "", ...goals].map((text) => text.trim()).filter(Boolean))];
}

function generation(args: GenerateArguments, tuning: Tuning): Job {
  const { action, app_name: app, target } = args;
  if (action === "explore") {
    if (app === undefined) throw new InputError("Missing required parameter: app_name (string)");
    const explore = {
      ...{ app, goals: goalsOf(args), strategy: args.strategy, seed: args.seed },
      maxDepth: args.max_depth ?? tuning.exploreDepth,
      maxScreens: args.max_screens ?? tuning.exploreScreens,
      maxSeconds: args.max_time ?? tuning.exploreSeconds,
      ...{
        depthFirst: args.explorer === "dfs",
        fresh: args.fresh ?? true,
        calibrates: !args.skip_calibration,
      },
    };
    return { target, source: { explore } };
  }
  const launch: Step[] = action === "start" && app !== undefined ? [{ type: "launch", name: app }] : [];
  const steps: Step[] = [...launch, { type: "look", picture: action !== "finish" && !tuning.omitScreenshot }];
  return { target, source: { steps }, patienceMs: 0, gated: false };
}

function generationReply(
  outcome: JobOutcome,
  { action, emit, output_dir: folder }: GenerateArguments,
): Reply {
  const { ok, fault, explored, steps } = outcome;
  if (action === "explore")
    return {
      text: fault?.message ?? "",
      isError: !ok,
      sequel: explored && { about: "exploration", folder, emit },
    };
  // The steps so far are in the journal, whatever has become of the screen.
  if (action === "finish") return { text: "", isError: false, sequel: { about: "finished", folder, emit } };
  const { before, picture, ocr } = steps.at(-1) ?? {};
  if (!ok || !before) return stepsReply(outcome);
  const text = [describeScreen(before, {}, ocr), ...(picture ? pictureNote(picture) : [])].join("\n");
  return { text, isError: false, picture, sequel: { about: "captured" } };
}

export const generateSkill = defineJob({
  name: "generate_skill",
  toolset: "phone",
  changes: true,
  description:
    "explore maps an app by itself, with no risky tap, and writes skills, a map for go_to and a simulated twin. Or lead the way: start, act with other tools, then finish for the skill.",
  ...nothingToSeal(generateSchema),
  // What was typed could be a password.
  seal: (args) => (args.action_type === "type" ? { ...args, arrived_via: undefined } : args),
  plan: generation,
  reply: generationReply,
});

export const goTo = defineJob({
  name: "go_to",
  toolset: "phone",
  changes: true,
  description:
    "Go to a screen by the shortest known way, from wherever the app is. Explorations and earlier runs make its map.",
  ...nothingToSeal(
    z.strictObject({
      screen: z.string().trim().min(1).describe('Its title, or a path such as "General > About"'),
      app: z.string().optional(),
      ...targetArgument,
    }),
  ),
  plan: ({ screen, app, target }) => ({ target, source: { screen, app } }),
  reply: (outcome) => {
    const { arrivedAt = "", fault, steps } = outcome;
    const acts = steps.filter(({ actions }) => actions > 0).map(playedText);
    const way =
      acts.length === 0
        ? []
        : [
            `${plural(acts.length, "step")}: ${acts.slice(0, MOST_HOPS_LISTED).join(", ")}${acts.length > MOST_HOPS_LISTED ? ", …" : ""}`,
          ];
    const lead = fault?.message ?? `${acts.length > 0 ? "Arrived at" : "Already at"} ${quote(arrivedAt)}.`;
    return { text: [lead, ...way, ...aftermath(outcome)].join("\n"), isError: !outcome.ok };
  },
});
