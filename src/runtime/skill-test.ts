import {
  checkPlayable,
  discoverSkills,
  locateSkill,
  readSkill,
  type SkillFile,
} from "../effects/skill-files.js";
import { stepLabel } from "../model/describe.js";
import { InputError } from "../model/errors.js";
import type { Step } from "../model/step.js";
import { unsetVariables } from "../skills/variables.js";
import { runSkill } from "../tools/batches.js";
import type { Session } from "./session.js";
import type { Setup } from "./setup.js";

export interface TestOptions {
  vars: Record<string, string>;
  compiled: boolean;
  confirmDestructive: boolean;
}

export interface StepReport {
  type: string;
  label: string;
  status: "passed" | "failed" | "skipped";
  ms: number;
  message?: string;
}

export interface SkillReport {
  name: string;
  path: string;
  /** Null for a dry run. */
  run: string | null;
  ok: boolean;
  ms: number;
  ocrReads: number;
  /** Variables with no value. */
  needs: string[];
  steps: StepReport[];
  warnings: string[];
  /** Why it was refused before its first step. */
  error?: string;
}

/** Reads every skill first, so that a fault in the last is known before the first has touched anything. */
export function skillsToTest(names: string[], { skills }: Setup, { compiled }: TestOptions): SkillFile[] {
  const paths =
    names.length > 0 ? names.map((name) => locateSkill(name, skills)) : discoverSkills(skills.roots).values();
  return [...paths].map((path) => readSkill(path, compiled));
}

/** A skill as it reads, with nothing played. */
export function dryRun(skill: SkillFile, { env }: Setup, { vars }: TestOptions): SkillReport {
  const { name, path, steps, warnings } = skill;
  const values = new Map(Object.entries({ ...env, ...vars }));
  const needs = unsetVariables(steps, (variable) => values.get(variable));
  const report = { name, path, run: null, ms: 0, ocrReads: 0, needs, steps: steps.map(unplayed), warnings };
  try {
    checkPlayable(skill);
    return { ...report, ok: true };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...report, ok: false, error: error.message };
  }
}

/** A literal text in a skill is hidden like any other until its field is known. */
function unplayed(step: Step): StepReport {
  const hidden = step.type === "type" && !(typeof step.text === "string" && /^\$\{\w+\}$/.test(step.text));
  return { type: step.type, label: hidden ? "…" : stepLabel({ step }), status: "skipped", ms: 0 };
}

/** Plays a skill as the run_skill tool does, and closes its session. */
export async function playSkill(
  skill: SkillFile,
  session: Session,
  options: TestOptions,
  onStep: (step: StepReport) => void,
): Promise<SkillReport> {
  const planned = dryRun(skill, session.setup, options);
  const { vars, compiled, confirmDestructive } = options;
  const steps: StepReport[] = [];
  const start = performance.now();
  let stepStart = start;
  let ok = false;
  try {
    const args = { name: skill.path, vars, compiled, confirm_destructive: confirmDestructive };
    const { isError, outcome, text } = await session.call(runSkill, args, {
      follow: (facts) =>
        facts.subscribe((fact) => {
          const { step, status, fault } = fact;
          const ms = Math.round(performance.now() - stepStart);
          const report = { type: step.type, label: stepLabel(fact), status, ms, message: fault?.message };
          stepStart = performance.now();
          steps.push(report);
          onStep(report);
        }),
    });
    ok = !isError;
    const played = {
      run: session.runId ?? null,
      ok,
      ms: Math.round(performance.now() - start),
      ocrReads: session.ocrReads,
    };
    return outcome && !outcome.fault
      ? { ...planned, ...played, steps }
      : { ...planned, ...played, error: text };
  } finally {
    await session.close(ok ? "done" : "failed");
  }
}
