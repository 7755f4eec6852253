import type { LoadedSkill } from "../../model/effect.js";
import type { Fault, JobOutcome, ScenarioOrder, Sight, StepOutcome, Tuning } from "../../model/job.js";
import type { Step, StepOf } from "../../model/step.js";
import type { Report, Ruling, Staging } from "../../model/task.js";
import { logText, processFault } from "./checks.js";
import { findingText, type Drift } from "./drift.js";

export interface ScenarioInput {
  call: number;
  order: ScenarioOrder;
  sight: Sight;
  tuning: Tuning;
}

export interface Trial extends ScenarioInput, Omit<Ruling, "verdict"> {
  loaded?: { skill: LoadedSkill; staging: Staging };
  played: StepOutcome[];
  /** What failed it outside any step. */
  fault?: Fault;
  /** After a failure: the targets that are yet to be pictured, and the log checks that are yet to be made. */
  unpictured: string[];
  unchecked: { step: StepOf<"assert_log_clean">; index: number }[];
}

export function loadedBy({ loaded }: Trial): NonNullable<Trial["loaded"]> {
  if (!loaded) throw new Error("The scenario was played before it was loaded.");
  return loaded;
}

export const failedStep = ({ played }: Trial) => played.find(({ status }) => status === "failed");
export const hasFailed = (trial: Trial) => (trial.fault ?? failedStep(trial)) !== undefined;

/** Whether a step could fail because of what is tested. Starting and ending a process shows nothing by itself. */
function isEvidence(step: Step): boolean {
  if (step.type === "spawn") return step.expectExit !== undefined || step.waits === true;
  return step.type !== "mark" && step.type !== "kill" && step.type !== "target";
}

export function checkedNothing(trial: Trial): boolean {
  const { origins } = loadedBy(trial).staging;
  return !trial.played.some(({ step, index = 0 }) => origins[index]?.path !== "boot" && isEvidence(step));
}

export const NOTHING_CHECKED: Fault = {
  code: "unverified",
  message:
    "It checked nothing, so it cannot pass. Add a step that can fail, or give its spawn an expect_exit.",
};

/** What is worth looking at after a failure: each screen, that of the failed step first, and the logs that it did not come to. */
export function inquest(trial: Trial): Pick<Trial, "unpictured" | "unchecked"> {
  const { played, sight } = trial;
  const { origins } = loadedBy(trial).staging;
  const first = failedStep(trial)?.target;
  const seen = sight.views.map(({ target }) => target);
  const isSpawned = (id: string) =>
    played.some(({ step, status }) => step.type === "spawn" && step.id === id && status !== "skipped");
  return {
    unpictured: [...seen.filter((target) => target === first), ...seen.filter((target) => target !== first)],
    unchecked: played.flatMap(({ step, status, index = 0 }) =>
      step.type === "assert_log_clean" &&
      status === "skipped" &&
      isSpawned(step.id) &&
      !origins[index]?.path.includes(".")
        ? [{ step, index }]
        : [],
    ),
  };
}

export function afterWindUp(trial: Trial, { processes = [], files = [] }: Report): Partial<Trial> {
  const told = [(trial.fault ?? failedStep(trial)?.fault)?.message, ...trial.notes].join("\n");
  const faults = processes.flatMap((child) => processFault(child) ?? []);
  const all = [...trial.files, ...files];
  if (!hasFailed(trial))
    return { fault: faults[0], notes: faults.slice(1).map(({ message }) => message), files: all };
  const notes = processes.flatMap((child) => {
    // One that was cut short by the failure could not exit as it was meant to.
    const fault = child.end?.cause === "stopped" ? undefined : processFault(child);
    const isTold =
      told.includes(`The log of ${JSON.stringify(child.id)} ends`) || told.includes(logText(child));
    return isTold || (!fault && child.tail.trim() === "") ? [] : [fault?.message ?? logText(child)];
  });
  return { notes: [...trial.notes, ...notes], files: all };
}

export function afterComparing({ notes }: Trial, { findings, unruled }: Drift): Partial<Trial> {
  if (findings.length > 0) return { findings, notes: [...notes, ...unruled] };
  return unruled.length > 0 ? { fault: { code: "unverified", message: unruled.join("\n") } } : {};
}

export function outcomeOf(trial: Trial): JobOutcome {
  const { findings, notes, pictures, files, played, loaded } = trial;
  const isOutOfBudget = !trial.fault && failedStep(trial)?.scene?.verdict === "inconclusive";
  const verdict = isOutOfBudget
    ? "inconclusive"
    : hasFailed(trial)
      ? "fail"
      : findings.length > 0
        ? "drift"
        : "pass";
  const drift: Fault = { code: "drift", message: findings.map(findingText).join("\n") };
  return {
    ok: verdict === "pass",
    fault: verdict === "drift" ? drift : trial.fault,
    skill: loaded?.skill,
    steps: played,
    known: [],
    ruling: { verdict, findings, notes, pictures, files },
  };
}
