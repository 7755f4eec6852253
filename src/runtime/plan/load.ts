import { basename, dirname, join, resolve } from "node:path";
import { isFile } from "../../effects/skills/files.js";
import { InputError } from "../../model/errors.js";
import { originOf, readPlanFile, type Entry } from "../../skills/plan/entries.js";
import type { ScenarioSet } from "../../skills/plan/schemas.js";
import { faultsIn } from "../../skills/scenario/document.js";
import { readTextFile } from "../config/model-access.js";
import { buildFoldersOf } from "./build.js";
import { composedSample } from "./compose.js";
import type { Surroundings } from "./entry-boot.js";
import { localSample } from "./local-entry.js";
import { orFault, settleLock } from "./lock.js";
import { PLAN_FILE, TREE } from "./tree.js";
import type { Plan, PlanEntry, PlanOptions, Sample } from "./types.js";

function sourceAt(file: string) {
  const text = readTextFile(file);
  return text === undefined ? undefined : { file, text };
}

function stateOf({ skip, tier }: Entry, set: ScenarioSet): PlanEntry["state"] {
  if (skip) return "skipped";
  return set === "must_pass" && tier !== set ? "unselected" : "selected";
}

/** Reads a plan, settles its lock and makes a sample of each selected entry. Throws for a fault of the whole plan. */
export async function loadPlan(options: PlanOptions): Promise<Plan> {
  const given = resolve(options.config);
  const path = [given, join(given, PLAN_FILE), join(given, TREE, PLAN_FILE)].find(isFile) ?? given;
  const source = sourceAt(path);
  if (!source) throw new InputError(`There is no ${path}. Give the path of a ${PLAN_FILE}.`);
  const tree = dirname(path);
  const root = basename(tree) === TREE ? dirname(tree) : tree;
  const file = readPlanFile(source, options.local ? sourceAt(join(tree, "mirroir.local.yaml")) : undefined);
  const set = options.set ?? file.defaultSet;
  const around: Surroundings = { ...options, set, root, tree, planEnv: file.env };
  const folders = buildFoldersOf(
    file.entries.map(({ name }) => name),
    tree,
  );
  const parts = await Promise.all(
    file.entries.map(async (entry, at) => ({
      ...{ entry, state: stateOf(entry, set), folder: folders[at] ?? tree },
      origin: await orFault(() => originOf(entry)),
    })),
  );
  const faults = parts.flatMap(({ entry, origin }) =>
    origin instanceof InputError && !entry.skip ? [origin.message] : [],
  );
  if (faults.length > 0) throw faultsIn(faults);
  const referencesOf = (some: typeof parts) =>
    some.flatMap(({ origin }) => ("reference" in origin ? [origin.reference] : []));
  const needed = referencesOf(parts.filter(({ state }) => state === "selected")).map(
    ({ written }) => written,
  );
  const { archetypes, warnings } = await settleLock(referencesOf(parts), new Set(needed), around);

  function sampleOf({ entry, origin, folder }: (typeof parts)[number]): Sample | InputError | undefined {
    if (origin instanceof InputError) return origin;
    if ("local" in origin) return localSample(entry, origin.local, around);
    const archetype = archetypes.get(origin.reference.written);
    return archetype instanceof InputError
      ? archetype
      : archetype && composedSample(entry, archetype, folder, around);
  }

  const entries = await Promise.all(
    parts.map(async (part): Promise<PlanEntry> => {
      const {
        state,
        entry: { name, tier },
      } = part;
      const sample = state === "selected" ? await orFault(() => sampleOf(part)) : undefined;
      if (sample instanceof InputError) return { name, tier, state, error: sample.message };
      // This set visits every entry, and most have nothing in it.
      const isIdle = set === "nice_to_pass" && sample?.scenarios.every(({ selected }) => !selected);
      return isIdle ? { name, tier, state: "unselected" } : { name, tier, state, sample };
    }),
  );
  return { path, root, set, warnings: [...file.warnings, ...warnings], entries };
}
