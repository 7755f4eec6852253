import { basename, resolve } from "node:path";
import { InputError } from "../model/errors.js";
import { userHomeOf } from "../runtime/config/places.js";
import { discoverPlan, loadPlan, readSample, type ScenarioSet } from "../runtime/plan/index.js";
import { isFolder, PLAN_FILE, SAMPLE_FILE } from "../runtime/plan/tree.js";
import {
  suiteOfFile,
  suiteOfSample,
  suitesOfPlan,
  type Invocation,
  type Suite,
} from "../runtime/scenarios/suites.js";
import type { RunFlags } from "./run-command.js";

export type Source = { kind: "plan"; path?: string } | { kind: "sample" | "scenario"; path: string };

export interface Selection {
  path: string;
  /** The folder that holds the plan's .mirroir, else the working folder. */
  root: string;
  set: ScenarioSet;
  suites: Suite[];
  warnings: string[];
}

const sets = { "must-pass": "must_pass", "nice-to-pass": "nice_to_pass", all: "all" } as const;

function sourceAt(path: string): Source {
  if (basename(path) === PLAN_FILE) return { kind: "plan", path };
  return { kind: isFolder(path) || basename(path) === SAMPLE_FILE ? "sample" : "scenario", path };
}

/** Throws `InputError` for flags that do not go together. */
export function sourceOf(path: string | undefined, flags: RunFlags, accepting: boolean): Source {
  const { config, sample, runScenario, validate, emit, diffText } = flags;
  if (path !== undefined && (config ?? sample ?? runScenario ?? validate ?? diffText) !== undefined)
    throw new InputError(`${path} is one too many: a flag has said what to run.`);
  if (emit !== undefined && path === undefined)
    throw new InputError("--emit playwright takes a path: a scenario, or a sample's folder.");
  if (
    accepting &&
    (validate ?? emit ?? diffText ?? flags.composeOnly ?? flags.locked ?? flags.frozen) !== undefined
  )
    throw new InputError(
      "accept runs scenarios and rewrites the lockfile, so it takes none of --validate, --emit, --diff-text, --compose-only, --locked and --frozen.",
    );
  const given = path ?? validate;
  const source: Source =
    given !== undefined
      ? sourceAt(given)
      : sample !== undefined
        ? { kind: "sample", path: sample }
        : runScenario !== undefined
          ? { kind: "scenario", path: runScenario }
          : { kind: "plan", path: config };
  if (flags.composeOnly && source.kind !== "plan")
    throw new InputError("--compose-only is for a plan, whose archetypes are composed.");
  return source;
}

/** Reads all that is to run, and starts nothing. */
export async function select(
  source: Source,
  flags: RunFlags,
  invocation: Invocation,
  accepting: boolean,
): Promise<Selection> {
  const { cwd } = invocation;
  const env = { ...invocation.env, ...invocation.vars };
  const onlyChecks = flags.validate !== undefined;
  const asked = flags.scenarios ? sets[flags.scenarios] : onlyChecks ? "all" : undefined;
  if (source.kind !== "plan") {
    const [path, set] = [resolve(cwd, source.path), asked ?? "must_pass"];
    const sample = source.kind === "sample" ? readSample(path, { env, set }) : undefined;
    const suite = sample
      ? suiteOfSample(sample.name, sample, "must_pass", invocation)
      : suiteOfFile(path, invocation, onlyChecks);
    return { path, root: cwd, set, suites: [suite], warnings: [] };
  }
  const plan = await loadPlan({
    config: source.path === undefined ? discoverPlan(cwd, userHomeOf(env)) : resolve(cwd, source.path),
    ...{ env, vars: invocation.vars, set: asked, local: flags.local, writes: !onlyChecks },
    compose: flags.recompose ? "force" : flags.compose ? "auto" : "never",
    lock: accepting ? "rewrite" : flags.frozen ? "frozen" : flags.locked ? "locked" : "update",
  });
  return { ...plan, suites: suitesOfPlan(plan, invocation) };
}
