import { z } from "zod";
import { handleSchema, type Handle } from "../model/action.js";
import { InputError } from "../model/errors.js";
import type { Tuning } from "../model/job.js";
import { soundsSecret } from "../model/secret.js";
import { stepSchema, type Step } from "../model/step.js";
import { suggestion } from "../model/suggest.js";
import { parsePhrase } from "../skills/phrases.js";
import { sealStep, type Sealer } from "../skills/seal.js";
import { isVariableName } from "../skills/variables.js";
import { readSteps } from "../skills/blocks.js";
import { actionTools } from "./actions.js";
import { stepsReply } from "./replies.js";
import { defineJob, targetArgument, type Arguments } from "./tool.js";

export const MOST_STEPS = 500;

const STEP_EXAMPLES =
  'Launch **Shop** | Tap "Email" | Type "text" | Press **Return** | Scroll until "X" is visible | Wait for "X" to appear | Verify "X" is visible | Verify "X" is NOT visible | Press Back';

function readPhrase(written: string): Step[] {
  return parsePhrase(written.replace(/^\s*\d+[.)]\s+/, ""));
}

function readStep(written: string | Arguments, sealer: Sealer, tuning: Tuning): Step[] {
  if (typeof written !== "string" && typeof written.tool === "string")
    return readCall(written.tool, written.args ?? written.arguments, sealer, tuning);
  const steps = readSteps([written], readPhrase).map(({ step }) => step);
  if (steps.some(({ type }) => type === "prose" || type === "remember" || type === "scene"))
    throw new InputError(`This is not a known phrase. Write one like: ${STEP_EXAMPLES}`);
  return steps.map((step) => sealStep(step, sealer));
}

function readCall(name: string, args: unknown, sealer: Sealer, tuning: Tuning): Step[] {
  const tool = actionTools.find((candidate) => candidate.name === name);
  const names = actionTools.map((candidate) => candidate.name);
  if (!tool) throw new InputError(`A batch can call ${names.join(", ")}.${suggestion(name, names)}`);
  const { source, target } = tool.plan(tool.admit(args, sealer, tuning), tuning);
  if (target !== undefined)
    throw new InputError("Give target to run_steps itself, or use a switch_target step.");
  return "steps" in source ? source.steps : [];
}

export function sealVariables(vars: Record<string, string>, sealer: Sealer): Record<string, Handle> {
  if (!Object.keys(vars).every(isVariableName))
    throw new InputError("A variable's name is letters, digits and _, and does not begin with a digit.");
  return Object.fromEntries(
    Object.entries(vars).map(([name, value]) => [name, sealer.text(value, soundsSecret(name))]),
  );
}

const skillArguments = {
  name: z.string().min(1).describe("Its name in a skills folder, or the path of its file"),
  confirm_destructive: z.boolean().optional().describe("Let it send, pay or delete"),
  compiled: z.boolean().optional().describe("False ignores its compiled file"),
  from_step: z.int().min(1).optional().describe("Start at this step, on the screen as it is"),
  ...targetArgument,
};

export const runSteps = defineJob({
  name: "run_steps",
  toolset: "phone",
  changes: true,
  description: `Run several steps in one call, stopping at the first that fails. A step is a phrase (${STEP_EXAMPLES}) or {"tool": "tap", "args": {…}}.`,
  schema: z.strictObject({
    steps: z
      .array(z.union([z.string(), z.looseObject({})]))
      .min(1)
      .max(MOST_STEPS),
    ...targetArgument,
  }),
  recorded: z.object({ steps: z.array(stepSchema), ...targetArgument }),
  seal: (args, sealer, tuning) => ({
    ...args,
    steps: args.steps.flatMap((written, index) => {
      try {
        return readStep(written, sealer, tuning);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(`Step ${index + 1}: ${error.message} No step was run.`);
      }
    }),
  }),
  plan: ({ steps, target }, tuning) => ({
    target,
    source: { steps },
    patienceMs: tuning.assertMs,
    gated: false,
  }),
  reply: stepsReply,
});

export const runSkill = defineJob({
  name: "run_skill",
  toolset: "phone",
  changes: true,
  description: "Play a saved skill from list_skills or journal_export. Only its prose steps need a model.",
  schema: z.strictObject({
    ...skillArguments,
    vars: z.record(z.string(), z.string()).optional().describe("Values for its ${VARIABLES}"),
  }),
  recorded: z.object({ ...skillArguments, vars: z.record(z.string(), handleSchema) }),
  seal: ({ vars = {}, ...args }, sealer) => ({ ...args, vars: sealVariables(vars, sealer) }),
  plan: ({ name, vars, compiled = true, confirm_destructive, from_step, target }, tuning) => ({
    target,
    source: { skill: name, vars, compiled, fromStep: from_step },
    patienceMs: tuning.waitMs,
    gated: confirm_destructive !== true,
  }),
  reply: (outcome) => {
    const isReasoned = outcome.ok && outcome.steps.some(({ step }) => step.type === "prose");
    return { ...stepsReply(outcome), sequel: isReasoned ? { about: "reasoned" } : undefined };
  },
});
