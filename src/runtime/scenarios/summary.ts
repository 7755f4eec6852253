import { plural } from "../../model/text.js";
import type { SkillReport } from "../testing/report.js";
import { reasonOf, type ScenarioReport } from "./report.js";

export const RUN_EXIT = { pass: 0, fail: 1, drift: 65, inconclusive: 66 } as const;

export interface SampleResult {
  name: string;
  verdict: "pass" | "fail" | "drift" | "skipped" | "composed";
  error?: string;
  scenarios: ScenarioReport[];
}

export function sampleResult(name: string, scenarios: ScenarioReport[], error?: string): SampleResult {
  const failed = scenarios.find(({ verdict }) => verdict === "fail" || verdict === "inconclusive");
  const drifted = scenarios.find(({ verdict }) => verdict === "drift");
  if (error !== undefined || failed)
    return { name, verdict: "fail", error: error ?? (failed && reasonOf(failed)), scenarios };
  if (drifted) return { name, verdict: "drift", error: drifted.error, scenarios };
  return { name, verdict: scenarios.some(({ ok }) => ok) ? "pass" : "skipped", scenarios };
}

/** `lenient`: a failure of the tier nice_to_pass is reported, and does not fail the command. */
export function exitCodeOf(samples: SampleResult[], lenient: boolean): number {
  const all = samples.flatMap(({ scenarios }) => scenarios);
  const has = (wanted: ScenarioReport["verdict"]) =>
    all.some(
      ({ verdict, tier }) => verdict === wanted && (wanted === "drift" || !lenient || tier === "must_pass"),
    );
  if (has("fail") || samples.some(({ verdict, scenarios }) => verdict === "fail" && scenarios.length === 0))
    return RUN_EXIT.fail;
  return has("inconclusive") ? RUN_EXIT.inconclusive : has("drift") ? RUN_EXIT.drift : RUN_EXIT.pass;
}

/** Version 2 of mirroir's summary, with each sample's scenarios and their steps. */
export function summaryOf(samples: SampleResult[], configPath: string, exitCode: number, error?: string) {
  const count = (wanted: SampleResult["verdict"]) =>
    samples.filter(({ verdict }) => verdict === wanted).length;
  return {
    version: 2,
    config_path: configPath,
    generated_at: new Date().toISOString(),
    ok: exitCode === RUN_EXIT.pass,
    exit_code: exitCode,
    error,
    samples: samples.map(({ scenarios, ...sample }) => ({
      ...sample,
      scenarios: scenarios.map((report) => {
        const { captures, bootFailed, ...shown } = report;
        return { ...shown, error: reasonOf(report) };
      }),
    })),
    totals: {
      samples: samples.length,
      passed: count("pass"),
      failed: count("fail"),
      drifted: count("drift"),
      skipped: count("skipped"),
    },
  };
}

export function totalsText(samples: SampleResult[]): string {
  const all = samples.flatMap(({ scenarios }) => scenarios);
  const words = {
    pass: "passed",
    fail: "failed",
    inconclusive: "ran out of budget",
    drift: "drifted",
    skipped: "not played",
  };
  const counts = Object.entries(words).flatMap(([wanted, word]) => {
    const { length } = all.filter(({ verdict }) => verdict === wanted);
    return length > 0 ? [`${length} ${word}`] : [];
  });
  const refused = samples.filter(
    ({ verdict, scenarios }) => verdict === "fail" && scenarios.length === 0,
  ).length;
  const parts = [
    all.length > 0 ? `${plural(all.length, "scenario")}: ${counts.join(", ")}` : "No scenario was played",
    ...(refused > 0 ? [`${plural(refused, "sample")} could not run`] : []),
  ];
  return parts.join("; ");
}

/** A suite for each scenario, and one for each sample that failed before it came to any. */
export function junitSuites(samples: SampleResult[], error: string | undefined): SkillReport[] {
  const refusal = (name: string, why: string): SkillReport => ({
    name,
    kind: "sample",
    path: "",
    run: null,
    ok: false,
    ms: 0,
    ocrReads: 0,
    needs: [],
    steps: [],
    warnings: [],
    error: why,
  });
  const suites = samples.flatMap((sample) =>
    sample.scenarios.length === 0 && sample.error !== undefined
      ? [refusal(sample.name, sample.error)]
      : sample.scenarios
          .filter(({ verdict }) => verdict !== "skipped")
          .map((report) => ({
            ...report,
            kind: "scenario",
            name: [...new Set([sample.name, report.name, report.browser !== "chromium" && report.browser])]
              .filter(Boolean)
              .join(" / "),
            error: report.verdict === "drift" ? `Drift: ${report.error}` : report.error,
          })),
  );
  return error === undefined ? suites : [{ ...refusal("reprise run", error), kind: "run" }, ...suites];
}
