import { resolve } from "node:path";
import type { z } from "zod";
import { InputError } from "../../model/errors.js";
import type { Boot } from "../../model/scenario.js";
import type { Definitions, Entry, Written } from "../../skills/plan/entries.js";
import { READY_SECONDS, type ScenarioSet } from "../../skills/plan/schemas.js";
import type { Scope } from "../../skills/plan/scope.js";
import { flag, port, seconds } from "../../skills/scenario/values.js";
import { escapeVariables } from "../../skills/variables.js";
import type { PlanOptions } from "./types.js";

/** What the entries of a plan have in common. */
export interface Surroundings extends PlanOptions {
  set: ScenarioSet;
  root: string;
  /** The folder of the plan. */
  tree: string;
  planEnv: Definitions;
}

/** Where an entry's variables are defined, highest precedence first. */
export function layersOf({ vars, bootEnv }: Entry, around: Surroundings): Definitions[] {
  const given = Object.entries(around.vars ?? {}).map(
    ([name, value]) => [name, { text: escapeVariables(value), place: "--var" }] as const,
  );
  return [Object.fromEntries(given), vars, bootEnv, around.planEnv];
}

/** The numbers and switches of an entry's boot, where it gives them. */
export function bootLimitsOf({ boot }: Entry, scope: Scope) {
  function read<Value>(written: Written | undefined, schema: z.ZodType<Value, string>): Value | undefined {
    if (!written) return undefined;
    const { data, error } = schema.safeParse(scope.fillWhole(written));
    if (error) throw new InputError(`${written.place}: Once filled in, it ${error.issues[0]?.message}.`);
    return data;
  }
  return {
    timeoutSeconds: read(boot.timeout_s, seconds),
    once: read(boot.boot_once, flag),
    readyPort: read(boot.boot_ready_port, port),
    readyTimeoutSeconds: read(boot.boot_ready_timeout_s, seconds),
  };
}

/** An entry's own boot, but for its environment. */
export function bootOf(entry: Entry, scope: Scope, root: string): Omit<Boot, "env"> {
  const { command, cwd } = entry.boot;
  if (!command)
    throw new InputError(
      `${entry.place}: It has no boot.command. Give what starts the app, or "true" if nothing has to start.`,
    );
  const { once = true, readyTimeoutSeconds = READY_SECONDS, ...limits } = bootLimitsOf(entry, scope);
  return {
    command: scope.fillWhole(command),
    cwd: resolve(root, cwd ? scope.fillWhole(cwd) : "."),
    ...{ once, readyTimeoutSeconds, ...limits },
  };
}
