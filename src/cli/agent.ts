import { basename, dirname, resolve } from "node:path";
import { NO_MODEL } from "../model/ask.js";
import { InputError, Refusal } from "../model/errors.js";
import { NO_COST, tokensOf } from "../model/goal.js";
import type { JobOutcome } from "../model/job.js";
import { AgentCatalog } from "../runtime/config/agents.js";
import { prepareTarget } from "../runtime/prepare.js";
import { Session } from "../runtime/session.js";
import type { Setup } from "../runtime/setup.js";
import { variablesOf } from "../skills/variables.js";
import { goalLines, runGoal } from "../tools/goal.js";
import { assignments, EXIT, log, print, printJson } from "./io.js";
import { commandSetup } from "./setup.js";
import { soleCall } from "./sole-call.js";
import { progress } from "./verdict.js";

export interface AgentFlags {
  target?: string;
  agent?: string;
  var?: string[];
  maxSteps?: number;
  maxTokens?: number;
  maxSeconds?: number;
  confirmDestructive?: boolean;
  save?: string;
  json?: boolean;
}

export async function agent(goal: string, flags: AgentFlags): Promise<number> {
  const { env } = process;
  const setup = commandSetup({ target: flags.target });
  checkModel(flags.agent, setup);
  await prepareTarget(setup, log);
  const inherited = variablesOf([{ type: "prose", text: goal }]).flatMap(({ name }) =>
    typeof env[name] === "string" ? [[name, env[name]] as const] : [],
  );
  const args = {
    ...{ goal, agent: flags.agent, save: flags.save, confirm_destructive: flags.confirmDestructive },
    ...{ max_steps: flags.maxSteps, max_tokens: flags.maxTokens, max_seconds: flags.maxSeconds },
    vars: { ...Object.fromEntries(inherited), ...assignments("--var", flags.var) },
  };
  return soleCall(
    new Session(setup, "agent"),
    [runGoal, args, { ...progress(true), withoutSequel: true }],
    (path, outcome) => concludeGoal(path, outcome, flags.save, flags.json),
  );
}

/** A missing model or key is known before a browser has started. */
function checkModel(name: string | undefined, { places, env, settings }: Setup): void {
  const catalog = new AgentCatalog(places, env, settings, log);
  const chosen = name ?? catalog.chosen;
  if (chosen === undefined) throw new InputError(`${NO_MODEL} Or pass --agent.`);
  try {
    catalog.agent(chosen);
  } catch (error) {
    throw error instanceof Refusal ? new InputError(error.message) : error;
  }
}

/** Saves and prints what came of the goal in a closed run, and gives the exit code. */
export async function concludeGoal(
  path: string,
  outcome: JobOutcome,
  save: string | undefined,
  json: boolean | undefined,
): Promise<number> {
  const { fault, pursued } = outcome;
  const run = basename(dirname(path));
  const saved =
    outcome.ok && save !== undefined
      ? await (await import("../runtime/save-goal.js")).saveGoal(path, resolve(save))
      : undefined;
  const unsaved = saved?.skill === undefined ? saved?.text : undefined;
  const ok = outcome.ok && unsaved === undefined;
  if (json) {
    const { ending = "failed", steps = 0, cost = NO_COST, proof, answer } = pursued ?? {};
    if (saved) log(saved.text);
    printJson({
      ok,
      run,
      steps,
      tokens: tokensOf(cost),
      ending,
      proof,
      answer,
      error: fault?.message ?? unsaved,
      skill: saved?.skill,
      cost,
    });
  } else {
    print(
      [...goalLines(outcome), ...(saved ? [saved.text] : []), `To see the run: reprise show ${run}`].join(
        "\n",
      ),
    );
  }
  return ok ? EXIT.ok : EXIT.failed;
}
