import { checkPlayable, startOf, unsetIn, withRunValues, type SkillFile } from "../../effects/skills/read.js";
import { scenesOf } from "../../effects/skills/scenes.js";
import { JournalReader } from "../../journal/reader.js";
import { readSkillRun } from "../../journal/skill-run.js";
import { InputError } from "../../model/errors.js";
import { lookupIn } from "../../skills/variables.js";
import { runSkill } from "../../tools/batches.js";
import { diagnoseFailure } from "../../tools/diagnosis.js";
import { compilationOf } from "../compile-run.js";
import type { CallOptions, Session } from "../session.js";
import type { Setup } from "../setup.js";
import { dossierOf, readAdvice } from "./advice.js";
import { saveEvidence, type Results } from "./evidence.js";
import { allSteps, factReport, runReport, stepReports, type SkillReport, type StepReport } from "./report.js";

export interface TestOptions {
  vars: Record<string, string>;
  compiled: boolean;
  confirmDestructive: boolean;
  fromStep?: number;
  failOnHeal?: boolean;
  /** The agent that diagnoses a failed step. */
  adviser?: string;
  /** When a passing run's screens are written to the compiled file. What a model did for prose counts as healing. */
  recompile: "always" | "when healed" | "never";
  /** Where screenshots go, and the journal of a failure. */
  results: Results;
}

/** A skill as it reads, with nothing played. */
export function dryRun(
  skill: SkillFile,
  { env, settings, skills }: Setup,
  { vars, fromStep }: Pick<TestOptions, "vars" | "fromStep">,
): SkillReport {
  const { name, path, steps, warnings } = skill;
  const needs = unsetIn(steps, lookupIn(vars, env));
  const report = {
    name,
    path,
    run: null,
    ms: 0,
    ocrReads: 0,
    needs,
    steps: stepReports(skill, []),
    warnings,
  };
  try {
    const hasModel = settings.agent.trim() !== "";
    checkPlayable(skill, hasModel);
    scenesOf(skill, { places: skills, env, hasModel });
    startOf(skill, fromStep);
    return { ...report, ok: true };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...report, ok: false, error: error.message };
  }
}

export function following(onStep: (step: StepReport) => void): CallOptions {
  let last = performance.now();
  return {
    follow: (facts) =>
      facts.subscribe((fact) => {
        onStep(factReport({ fact, ms: Math.round(performance.now() - last) }));
        last = performance.now();
      }),
  };
}

/** Plays a skill as the run_skill tool does, and closes its session. */
export async function playSkill(
  skill: SkillFile,
  session: Session,
  options: TestOptions,
  call: CallOptions,
): Promise<SkillReport> {
  const { vars, compiled, confirmDestructive, fromStep } = options;
  const args = {
    name: skill.path,
    vars,
    compiled,
    confirm_destructive: confirmDestructive,
    from_step: fromStep,
  };
  const result = await session
    .call(runSkill, args, { ...call, withoutSequel: true })
    .catch(async (error: unknown) => {
      await session.close("failed");
      throw error;
    });
  try {
    if (result.isError && result.outcome) await seekAdvice(skill, session, options);
  } finally {
    await session.close(result.isError ? "failed" : "done");
  }
  if (result.outcome && session.journalPath)
    return concluded(skill, session.journalPath, session.setup, options);
  return {
    ...dryRun(skill, session.setup, options),
    run: session.runId ?? null,
    ok: false,
    error: result.text,
  };
}

/** A second call in the failed run, so that its question, answer and tokens are in the one journal. */
async function seekAdvice(skill: SkillFile, session: Session, { adviser, vars }: TestOptions): Promise<void> {
  const { journalPath, setup } = session;
  if (adviser === undefined || journalPath === undefined) return;
  const journal = new JournalReader(journalPath);
  const run = await readSkillRun(journal);
  const report = runReport(withRunValues(skill, lookupIn(vars, setup.env)), journal, run);
  const dossier = await dossierOf(report, journal, run, setup.places.journal);
  if (dossier) await session.call(diagnoseFailure, { agent: adviser, dossier });
}

/** The report of a run that has ended, once its evidence and any new compiled file are written. */
export async function concluded(
  skill: SkillFile,
  path: string,
  setup: Setup,
  options: TestOptions,
): Promise<SkillReport> {
  const journal = new JournalReader(path);
  const run = await readSkillRun(journal);
  const report = {
    ...runReport(withRunValues(skill, lookupIn(options.vars, setup.env)), journal, run),
    needs: run.skill ? [] : dryRun(skill, setup, options).needs,
    ...(run.done?.ok ? {} : await readAdvice(journal)),
  };
  const isHealed = allSteps(report.steps).some(({ status }) => status === "healed");
  if (report.ok && isHealed && options.failOnHeal)
    Object.assign(report, {
      ok: false,
      error: "A step was healed, and --fail-on-heal counts that as a failure.",
    });
  const files = await saveEvidence(report, journal, run, options.results);
  // A run that began half-way, or kept no pictures, would lose some of what the file holds.
  const isWhole =
    report.ok && !run.skill?.start && (setup.settings.saveFrames || !skill.compiled?.device.ocr);
  if (isWhole && options.recompile !== "never") {
    const compilation = await compilationOf(skill, journal, run, setup, options.vars);
    report.warnings = [...report.warnings, ...compilation.warnings];
    if (options.recompile === "always" || isHealed || compilation.expanded > 0)
      files.push(await compilation.write());
  }
  return { ...report, files: files.length > 0 ? files : undefined };
}
