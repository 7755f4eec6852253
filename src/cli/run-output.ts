import { resolve } from "node:path";
import { keepFile } from "../effects/scenario/kept-files.js";
import { messageOf } from "../model/errors.js";
import { plural, quote } from "../model/text.js";
import { reasonOf, type ScenarioReport } from "../runtime/scenarios/report.js";
import { junitSuites, RUN_EXIT, summaryOf, type SampleResult } from "../runtime/scenarios/summary.js";
import { junit } from "../runtime/testing/formats.js";
import { allSteps } from "../runtime/testing/report.js";
import { log, printJson } from "./io.js";
import type { RunFlags } from "./run-command.js";

const warned = new Set<string>();

export function warn(message: string): void {
  if (!warned.has(message)) log(`reprise: ${message}`);
  warned.add(message);
}

/** Writes the reports, whatever has happened. */
export function conclude(
  results: SampleResult[],
  path: string,
  code: number,
  flags: RunFlags,
  error?: string,
): number {
  if (error !== undefined) log(`reprise: ${error}`);
  const summary = summaryOf(results, path, code, error);
  if (flags.json) printJson(summary);
  try {
    keepFile(resolve(flags.report), `${JSON.stringify(summary, null, 2)}\n`);
    if (flags.junit !== undefined) keepFile(resolve(flags.junit), junit(junitSuites(results, error)));
    return code;
  } catch (fault) {
    log(`reprise: ${messageOf(fault)}`);
    return RUN_EXIT.fail;
  }
}

export const indented = (text: string) => text.replace(/^/gm, "  ");

export function verdictText(report: ScenarioReport, lenient: boolean): string {
  const { verdict, run: id, ms, twin, notes, files = [], browser = "chromium", ok } = report;
  const steps = allSteps(report.steps).filter(({ status }) => status !== "skipped");
  const title = `${verdict.toUpperCase()} ${quote(report.name).slice(1, -1)}${browser === "chromium" ? "" : ` [${browser}]`}`;
  const details = [
    twin,
    reasonOf(report),
    ...notes,
    ...steps.flatMap(({ type, status, message }) =>
      status === "passed" && /^(cross_surface|assert_page_clean)$/.test(type) ? [message] : [],
    ),
    ...files.map((file) => `Wrote ${file}`),
    verdict === "drift" && "If that is meant, `reprise run accept` makes it the baseline.",
    !ok &&
      verdict !== "drift" &&
      lenient &&
      report.tier === "nice_to_pass" &&
      "It is nice_to_pass, so it does not fail the command; --strict would.",
    !ok && steps.length > 0 && `To see the run: reprise view ${id}`,
  ];
  return [
    ok ? `${title}: ${plural(steps.length, "step")} in ${ms} ms, run ${id}` : title,
    ...details.flatMap((line) => (line ? [indented(line)] : [])),
  ].join("\n");
}
