import type { JournalReader } from "../../journal/reader.js";
import type { SkillRun } from "../../journal/skill-run.js";
import { stepText } from "../../model/describe.js";
import type { Finding } from "../../model/drift.js";
import type { Browser, Scenario } from "../../model/scenario.js";
import type { Ruling } from "../../model/task.js";
import { allSteps, stepReports, type SkillReport } from "../testing/report.js";
import type { Entry } from "./suites.js";

export interface ScenarioReport extends SkillReport {
  verdict: Ruling["verdict"] | "skipped";
  tier: Entry["tier"];
  browser?: Browser;
  findings: Finding[];
  /** What else went wrong, and the ends of its processes' logs. */
  notes: string[];
  /** Its sample's app did not come up. */
  bootFailed?: boolean;
}

/** Of a scenario that was not played. */
export function unplayedReport(
  { path, stem, tier, scenario }: Entry,
  browser: Browser | undefined,
  error: string,
  verdict: "fail" | "skipped" = "fail",
): ScenarioReport {
  return {
    ...{
      name: scenario?.name ?? stem,
      path,
      tier,
      browser,
      verdict,
      error,
      run: null,
      ok: false,
      ms: 0,
      ocrReads: 0,
    },
    ...{
      needs: scenario?.needs.map(({ name }) => name) ?? [],
      steps: [],
      warnings: scenario?.warnings ?? [],
      findings: [],
      notes: [],
    },
  };
}

/** What its journal says of it. */
export function playedReport(
  entry: Entry,
  { origins }: Scenario,
  browser: Browser | undefined,
  journal: JournalReader,
  run: SkillRun,
): ScenarioReport {
  const { skill, played, done, ms, ocrReads } = run;
  const { verdict = "fail", findings = [], notes = [], files = [] } = done?.ruling ?? {};
  const facts = played.map(({ fact }) => fact);
  const failed = facts.find(({ status }) => status === "failed");
  const byPath = <Value>(read: (fact: (typeof facts)[number]) => Value | undefined) =>
    Object.fromEntries(
      facts.flatMap((fact) =>
        read(fact) === undefined ? [] : [[origins[fact.index]?.path ?? "", read(fact)]],
      ),
    );
  const metrics = Object.fromEntries(
    facts.flatMap(({ step, measuredMs }) =>
      step.type === "measure" && measuredMs !== undefined ? [[step.name, measuredMs] as const] : [],
    ),
  );
  return {
    ...unplayedReport(entry, browser, ""),
    ...{
      verdict,
      findings,
      notes,
      files,
      metrics,
      ms,
      ocrReads,
      run: journal.header.id,
      ok: verdict === "pass",
      twin: skill?.twin,
    },
    steps: stepReports({ steps: skill?.steps ?? [], lines: origins.map(({ line }) => line) }, played),
    error: done ? done.fault?.message : "It was cut short.",
    bootFailed: (failed && origins[failed.index]?.path === "boot") || undefined,
    captures: { judge: byPath(({ judged }) => judged?.text), scenes: byPath(({ scene }) => scene) },
  };
}

/** Why it did not pass, with the place. */
export function reasonOf({ path, steps, error }: ScenarioReport): string | undefined {
  const failed = allSteps(steps).find(({ status }) => status === "failed");
  return failed ? `${path}:${failed.line}: ${stepText(failed.type, failed.label)}: ${failed.message}` : error;
}
