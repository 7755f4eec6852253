import { basename, dirname, extname, join, resolve } from "node:path";
import { InputError } from "../../model/errors.js";
import type { Scenario } from "../../model/scenario.js";
import { parseScenario } from "../../skills/scenario/parse.js";
import { lookupIn, type Lookup } from "../../skills/variables.js";
import { readTextFile } from "../config/model-access.js";
import type { Environment } from "../config/places.js";
import { readSample, sampleAbove, type Plan, type Sample, type Tier } from "../plan/index.js";
import { namesIn } from "../plan/tree.js";

/** Where a command was started, and the values given on its line. */
export interface Invocation {
  cwd: string;
  env: Environment;
  vars: Record<string, string>;
}

/** A scenario file that is to be played. It has a `scenario` or an `error`. */
export interface Entry {
  path: string;
  stem: string;
  text: string;
  tier: Tier;
  lookup: Lookup;
  scenario?: Scenario;
  error?: string;
  /** An earlier one of its sample has the same name. */
  isNamesake?: boolean;
}

/** A line of the summary: a plan's entry, a sample, or a scenario that is run alone. */
export interface Suite {
  name: string;
  sample?: Sample;
  /** Its sample only lends a boot command and a folder. */
  isAlone?: boolean;
  /** An earlier entry of the plan has a folder of the same name, or the same folder, maybe with other variables. */
  isNamesake?: boolean;
  entries: Entry[];
  /** Why none of it can run. */
  error?: string;
  warnings: string[];
}

export function attempt<Value>(work: () => Value): { value?: Value; error?: string } {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  }
}

function entryOf(
  declared: Sample["scenarios"][number],
  own: Pick<Sample, "vars"> & Partial<Sample>,
  { env, vars }: Invocation,
): Entry {
  const { path, tier } = declared;
  const lookup = lookupIn(vars, own.vars, env);
  const { value, error } = attempt(() => {
    const text = declared.text ?? readTextFile(path);
    if (text === undefined) throw new InputError(`There is no scenario ${path}. Check its path.`);
    return { text, scenario: parseScenario(text, path, lookup, own.boot) };
  });
  return { path, stem: basename(path, extname(path)), tier, lookup, text: "", error, ...value };
}

export function suiteOfSample(name: string, sample: Sample, tier: Tier, invocation: Invocation): Suite {
  const all = sample.scenarios.map((declared) => entryOf(declared, sample, invocation));
  const entries = all.flatMap((entry, index) => {
    const isNamesake = all
      .slice(0, index)
      .some((other) => other.path !== entry.path && other.scenario?.name === entry.scenario?.name);
    return sample.scenarios[index]?.selected
      ? [{ ...entry, isNamesake, tier: tier === "must_pass" ? entry.tier : tier }]
      : [];
  });
  const suite: Suite = { name, sample, entries, warnings: [...sample.warnings] };
  const isCompared = (file: string, among: Entry[]) =>
    among.some(({ scenario }) =>
      scenario?.steps.some(
        (step) =>
          step.type === "cross_surface" &&
          step.files.some((listed) => resolve(invocation.cwd, listed) === file),
      ),
    );
  const folder = join(sample.sourceFolder, "baselines");
  // A capture of the phone that nothing compares looks like a check, and is none.
  for (const file of entries.length > 0
    ? namesIn(folder)
        .filter((file) => file.endsWith(".ios.txt"))
        .map((file) => join(folder, file))
    : []) {
    if (isCompared(file, entries)) continue;
    if (isCompared(file, all) || all.some(({ error }) => error) || sample.folder !== sample.sourceFolder)
      suite.warnings.push(`${file} is compared by no scenario that runs now.`);
    else
      suite.error = `${file} is in no scenario's response_files, so nothing compares it. List it in a cross_surface step, or delete it.`;
  }
  return suite;
}

export function suitesOfPlan({ entries }: Plan, invocation: Invocation): Suite[] {
  const folders = entries.map(({ sample }) => sample && basename(sample.folder));
  return entries.map(({ name, tier, sample, error }, at) =>
    sample
      ? { ...suiteOfSample(name, sample, tier, invocation), isNamesake: folders.indexOf(folders[at]) < at }
      : { name, error, entries: [], warnings: [] },
  );
}

/** It boots nothing by itself. A SAMPLE.md above it gives the command for a spawn that asks for that. */
export function suiteOfFile(file: string, invocation: Invocation, onlyChecks = false): Suite {
  const path = resolve(invocation.cwd, file);
  const above = sampleAbove(path);
  const folder = above ?? (basename(dirname(path)) === "scenarios" ? dirname(dirname(path)) : dirname(path));
  const vars = { MIRROIR_SAMPLE_DIR: invocation.env.MIRROIR_SAMPLE_DIR || folder };
  const env = { ...invocation.env, ...invocation.vars };
  const { value: found, error } = attempt(() =>
    above === undefined ? undefined : readSample(above, { env, set: "must_pass" }),
  );
  const sample = found && { ...found, vars, boot: { ...found.boot, once: false } };
  const read = (own: Parameters<typeof entryOf>[1]) =>
    entryOf({ path, tier: "must_pass", selected: true }, own, invocation);
  const alone = read(sample ?? { vars });
  // It may count on the app that its sample boots.
  const booted = alone.error !== undefined && found?.boot.once ? read({ ...found, vars }) : undefined;
  const hint = `${alone.error}\nIts sample boots that for it, so run it with --sample ${above}.`;
  const entry = !booted?.scenario ? alone : onlyChecks ? booted : { ...alone, error: hint };
  const needsSample = entry.scenario?.steps.some((step) => step.type === "spawn" && step.fromSample);
  const lack =
    error ??
    `${path} spawns from SAMPLE.md, and there is none above it. Run it with --sample, or give the spawn a command.`;
  const name = entry.scenario?.name ?? entry.stem;
  return {
    name,
    sample,
    isAlone: true,
    entries: [entry],
    warnings: [],
    error: needsSample && !sample ? lack : undefined,
  };
}
