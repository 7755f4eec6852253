import { z } from "zod";
import { handleSchema } from "../model/action.js";
import { playedText } from "../model/describe.js";
import { InputError } from "../model/errors.js";
import { tokensOf } from "../model/goal.js";
import type { JobOutcome } from "../model/job.js";
import { soundsSecret } from "../model/secret.js";
import { plural, quote } from "../model/text.js";
import { skillExtension } from "../skills/formats.js";
import { fillOpenly, variablesOf } from "../skills/variables.js";
import { liftSecrets } from "../skills/written-secrets.js";
import { sealVariables } from "./batches.js";
import { aftermath } from "./replies.js";
import { fitting } from "./screen-text.js";
import { defineJob, targetArgument } from "./tool.js";

const STEP_LIST_BUDGET = 2000;

const goalArguments = {
  goal: z.string().trim().min(1).max(4000),
  agent: z.string().trim().min(1).optional().describe("Default: the configured model, else yours"),
  max_steps: z.int().min(1).optional(),
  max_tokens: z.int().min(1).optional(),
  max_seconds: z.number().gt(0).max(86_400).optional(),
  confirm_destructive: z.boolean().optional().describe("Let it send, pay or delete"),
  save: z.string().min(1).optional().describe("On success, write a skill to this .md file"),
  ...targetArgument,
};

/** How a goal ended, in a line or two. */
export function goalLines({ pursued, fault }: JobOutcome): string[] {
  if (!pursued) return [fault?.message ?? ""];
  const { steps, cost, proof, answer } = pursued;
  const effort = `${plural(steps, "step")} and ${plural(tokensOf(cost), "token")}`;
  if (fault)
    return [`The goal was not reached${cost.questions > 0 ? `, after ${effort}` : ""}. ${fault.message}`];
  return [
    `The goal was reached in ${effort}: ${proof}.`,
    ...(answer ? [`The model says: ${quote(answer, 2000)}`] : []),
  ];
}

export const runGoal = defineJob({
  name: "run_goal",
  toolset: "phone",
  changes: true,
  description:
    "Have a model observe, act and verify until a goal is seen to hold or a budget ends. Pass secrets in vars, not in the goal.",
  schema: z.strictObject({
    ...goalArguments,
    vars: z.record(z.string(), z.string()).optional().describe("What it may type, knowing only the names"),
  }),
  recorded: z.object({
    ...goalArguments,
    goal: z.string(),
    vars: z.record(z.string(), handleSchema),
    filled: z.record(z.string(), z.string()).optional(),
  }),
  seal: ({ goal, vars = {}, ...args }, sealer) => {
    if (args.save !== undefined && !skillExtension.test(args.save))
      throw new InputError("The skill to save must be a file name that ends in .md or .yaml.");
    const used = variablesOf([{ type: "prose", text: goal }]).map(({ name, fallback }) => {
      const value = Object.hasOwn(vars, name) ? vars[name] : fallback;
      if (value !== undefined) return [name, value] as const;
      throw new InputError(`The goal needs ${name}. Set it with --var ${name}=value (in run_goal, vars).`);
    });
    const given = { ...vars, ...Object.fromEntries(used) };
    const { text, secrets } = liftSecrets(
      fillOpenly(goal, (name) => given[name]),
      Object.keys(given),
    );
    const isOpen = ([name, value]: readonly [string, string]) =>
      !soundsSecret(name) && !Object.values(secrets).includes(value);
    return {
      ...args,
      goal: text,
      vars: sealVariables({ ...given, ...secrets }, sealer),
      filled: used.some(isOpen) ? Object.fromEntries(used.filter(isOpen)) : undefined,
    };
  },
  plan: ({ goal, vars, filled, agent, target, confirm_destructive, ...most }, tuning) => {
    const budget = {
      steps: most.max_steps ?? tuning.agentSteps,
      tokens: most.max_tokens ?? tuning.agentTokens,
      seconds: most.max_seconds ?? tuning.agentSeconds,
    };
    return {
      target,
      source: { order: { goal, vars, filled, agent, budget, gated: confirm_destructive !== true } },
    };
  },
  reply: (outcome, { save }) => {
    const acts = outcome.steps.filter(({ actions }) => actions > 0).map(playedText);
    const listed = fitting(acts, STEP_LIST_BUDGET);
    const way =
      acts.length > 0 ? [`It did: ${listed.join(", ")}${listed.length < acts.length ? ", …" : ""}`] : [];
    return {
      text: [...goalLines(outcome), ...way, ...aftermath(outcome)].join("\n"),
      isError: !outcome.ok,
      sequel: outcome.ok && save !== undefined ? { about: "goal", file: save } : undefined,
    };
  },
});
