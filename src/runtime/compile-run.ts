import { credentialsFor } from "../effects/skills/load.js";
import { readSkill, unsetIn, type SkillFile } from "../effects/skills/read.js";
import { liesUnder } from "../effects/reach.js";
import { lostLookNotes, writeCompiled, type Recorded } from "../journal/compile.js";
import { fragmentOf } from "../journal/export/draft.js";
import { withVariables, type Replacements } from "../journal/export/variables.js";
import { JournalReader } from "../journal/reader.js";
import { readSkillRun, type PlayedFact, type SkillRun } from "../journal/skill-run.js";
import { InputError } from "../model/errors.js";
import { sameJson } from "../model/json.js";
import { holdsSecret } from "../model/secret.js";
import type { Obstacle, Step } from "../model/step.js";
import { whyNotFixed } from "../skills/expansions.js";
import { rememberedUses } from "../skills/needs-model.js";
import { lookupIn, variablesOf } from "../skills/variables.js";
import { writePhrase } from "../skills/write-phrase.js";
import type { Setup } from "./setup.js";

export interface Compilation {
  /** How many prose steps have become phrases. */
  expanded: number;
  /** Why each of the others has not. */
  warnings: string[];
  write(): Promise<string>;
}

/** The compiled file that a passing run makes of its skill. */
export async function compilationOf(
  skill: SkillFile,
  journal: JournalReader,
  { played }: SkillRun,
  setup: Setup,
  vars: Record<string, string>,
): Promise<Compilation> {
  const lookup = lookupIn(vars, setup.env);
  const replacements: Replacements = new Map([
    ...variablesOf(skill.steps).flatMap(({ name, fallback }) => {
      const value = lookup(name) ?? fallback;
      return value ? [[value, name] as const] : [];
    }),
    ...played.flatMap(({ parts }) =>
      Object.entries(parts?.pursued?.variables ?? {}).map(([name, value]) => [value, name] as const),
    ),
  ]);
  const [expansions, uses] = [[...(skill.compiled?.expansions ?? [])], rememberedUses(skill.steps)];
  const [recorded, warnings]: [Recorded[], string[]] = [[], []];
  for (const [index, step] of skill.steps.entries()) {
    const passes = played.filter(({ fact }) => fact.index === index && fact.status !== "skipped");
    const isFollowed = step.type === "prose" && passes.some(({ parts }) => parts);
    const parts = !isFollowed
      ? undefined
      : uses[index]
        ? "it uses what a Remember step reads"
        : (whyNotFixed(step.text) ??
          (await partsOf(step, passes, journal, replacements, (steps) =>
            unsetFor(steps, step, skill, setup, vars),
          )));
    if (typeof parts === "string")
      warnings.push(`${skill.path}:${skill.lines[index]} still needs a model, because ${parts}.`);
    if (typeof parts === "object") {
      const obstacles = obstaclesIn(passes);
      expansions.push({
        index: skill.origins?.[index] ?? index,
        steps: parts.map((part) => writePhrase(part.step)),
        obstacles: obstacles.length > 0 ? obstacles : undefined,
      });
      recorded.push(...parts);
      continue;
    }
    // The later passes of a loop have no guards, but their screens need not be read either.
    const via = passes.flatMap(({ fact }) =>
      [fact.before, ...(fact.via ?? []), fact.after].flatMap((id) => id ?? []),
    );
    const opens = step.type.startsWith("assert") && skill.compiled?.steps[index]?.title !== undefined;
    recorded.push({ step, opens, fact: passes[0] && { ...passes[0].fact, via } });
  }
  return {
    expanded: expansions.length - (skill.compiled?.expansions?.length ?? 0),
    warnings: [...warnings, ...lostLookNotes(journal, recorded)],
    write: () =>
      writeCompiled(journal, skill, recorded, replacements, expansions.length > 0 ? expansions : undefined),
  };
}

function obstaclesIn(passes: PlayedFact[]): Obstacle[] {
  return passes.flatMap(({ parts }) => parts?.pursued?.obstacles ?? []);
}

/** The steps that a model took for a prose step, or why they cannot stand for it. */
async function partsOf(
  prose: Step,
  passes: PlayedFact[],
  journal: JournalReader,
  replacements: Replacements,
  unsetIn: (steps: Step[]) => string[],
): Promise<Recorded[] | string> {
  const values = [...replacements.keys()].filter((value) => !holdsSecret(value));
  const fragments: Recorded[][] = [];
  for (const { parts } of passes) {
    const fragment = await fragmentOf(
      journal,
      { from: parts?.from, to: parts?.to },
      values,
      obstaclesIn(passes),
    );
    if (!fragment) return "it touched something that no label names";
    fragments.push(fragment.map((part) => ({ ...part, step: withVariables(part.step, replacements) })));
  }
  const [steps = [], ...later] = fragments.map((fragment) => fragment.map(({ step }) => step));
  if (!later.every((other) => sameJson(other, steps))) return "its passes took different steps";
  const isSecret = holdsSecret(JSON.stringify(steps)) || unsetIn(steps).length > 0;
  if (isSecret) return "it typed a secret that is in no variable. Give that as ${PASSWORD}";
  // Such steps would do the same whatever the value, and pass.
  const kept = variablesOf(steps).map(({ name }) => name);
  const lost = variablesOf([prose]).find(({ name }) => !kept.includes(name));
  return lost
    ? `nothing that it typed, tapped or checked is the value of ${lost.name}`
    : (fragments[0] ?? []);
}

/** The variables of these steps that a run like this one could not fill. */
function unsetFor(
  steps: Step[],
  prose: Step,
  { app }: SkillFile,
  setup: Setup,
  vars: Record<string, string>,
): string[] {
  const { env, skills, targets } = setup;
  const spec = targets.specOf(targets.start);
  const credentials = credentialsFor({ app, steps }, skills, spec.type === "sim" ? spec.apps : undefined, {
    ...env,
    ...vars,
  });
  const own = variablesOf([prose]).map(({ name }) => name);
  return unsetIn(steps, lookupIn(vars, { ...credentials, ...env })).filter((name) => !own.includes(name));
}

/** Compiles the prose that a run_skill call has just had followed, and says what came of that. */
export async function compileReasoned(
  path: string,
  setup: Setup,
  vars: Record<string, string>,
): Promise<string> {
  const journal = new JournalReader(path);
  const run = await readSkillRun(journal);
  const { reach, roots } = setup.skills;
  if (!run.skill || run.skill.start || !run.done?.ok) return "";
  if (
    reach &&
    !liesUnder(run.skill.path, reach) &&
    !liesUnder(
      run.skill.path,
      roots.map((root) => root.path),
    )
  )
    return "";
  try {
    const skill = readSkill(run.skill.path, run.call?.args.compiled !== false);
    if (skill.sha256 !== run.skill.sha256) return "";
    const compilation = await compilationOf(skill, journal, run, setup, vars);
    const wrote =
      compilation.expanded > 0 ? [`What the model did is compiled into ${await compilation.write()}.`] : [];
    return [...wrote, ...compilation.warnings].join("\n");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `Nothing was compiled. ${error.message}`;
  }
}
