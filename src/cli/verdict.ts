import type { SkillFile } from "../effects/skills/read.js";
import { stepText } from "../model/describe.js";
import { plural, quote } from "../model/text.js";
import type { CallOptions } from "../runtime/session.js";
import { adviceLines } from "../runtime/testing/advice-text.js";
import { following } from "../runtime/testing/play.js";
import { allSteps, type SkillReport } from "../runtime/testing/report.js";
import { log } from "./io.js";

/** Logs each step as it ends. */
export function progress(verbose = false): CallOptions {
  return following(({ type, label, status, ms, holds, message }) => {
    const answer = holds === undefined ? "" : holds ? ": holds" : ": does not hold";
    const detail = verbose && message ? ` ${message.split("\n")[0]}` : "";
    log(
      `  ${status.padEnd(7)} ${stepText(type, label)}${answer}${status === "skipped" ? "" : ` (${ms} ms)`}${detail}`,
    );
  });
}

export function verdict(report: SkillReport, skill: SkillFile, target: string): string {
  const { run, ok, ms, needs, error, diagnosis, difference, files = [] } = report;
  const title = quote(report.name).slice(1, -1);
  const steps = allSteps(report.steps);
  if (ok && run === null)
    return `VALID ${title}: ${plural(steps.length, "step")}${needs.length > 0 ? `; it needs ${needs.join(", ")}` : ""}`;
  const about = (wanted: string) =>
    steps.flatMap(({ status, line, type, label, message }) =>
      status === wanted ? [`${skill.path}:${line}: ${stepText(type, label)}: ${message}`] : [],
    );
  const [failures, healed] = [about("failed"), about("healed")];
  const recordedOn = skill.compiled?.device.target ?? target;
  // A skill that opens its own page is at home in any browser.
  const isElsewhere = recordedOn !== target && !(recordedOn === "web" && target.startsWith("web:"));
  const details = [
    ...(report.twin === undefined ? [] : [report.twin]),
    ...failures,
    ...(error === undefined ? [] : [error]),
    ...(diagnosis ? [`Diagnosis: ${diagnosis.finding}`] : []),
    ...(difference
      ? ["Against the screen that it passed on:", ...difference.map((line) => `  ${line}`)]
      : []),
    ...adviceLines(report),
    ...(failures.length > 0 && isElsewhere
      ? [`It was recorded on ${quote(recordedOn)} and played on ${quote(target)}; --target chooses.`]
      : []),
    ...healed.map((line) => `Healed, to review: ${line}`),
    ...files.map((file) => `Wrote ${file}`),
    ...(failures.length > 0 ? [`To see the run: reprise show ${run}`] : []),
  ];
  const played = steps.filter(({ status }) => status !== "skipped").length;
  const lead = ok ? `PASS ${title}: ${plural(played, "step")} in ${ms} ms, run ${run}` : `FAIL ${title}`;
  return [lead, ...details.map((line) => `  ${line}`)].join("\n");
}
