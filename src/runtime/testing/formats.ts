import { escapeXml } from "../../model/text.js";
import { adviceLines } from "./advice-text.js";
import { allSteps, type SkillReport, type StepReport } from "./report.js";

/** A refusal before the first step is a case of its own, or the suite would show no failure. */
function casesOf({ steps, error, kind = "skill" }: SkillReport): StepReport[] {
  const refusal: StepReport = { type: kind, label: "", status: "failed", ms: 0, message: error };
  return [...(error === undefined ? [] : [refusal]), ...allSteps(steps)];
}

function counts(cases: StepReport[], ms: number): string {
  const count = (wanted: string) => cases.filter(({ status }) => status === wanted).length;
  return `tests="${cases.length}" failures="${count("failed")}" skipped="${count("skipped")}" time="${(ms / 1000).toFixed(3)}"`;
}

export function junit(reports: SkillReport[]): string {
  const suites = reports.flatMap((report) => [
    `  <testsuite name="${escapeXml(report.name)}" ${counts(casesOf(report), report.ms)}>`,
    ...(report.twin === undefined
      ? []
      : [`    <properties><property name="twin" value="${escapeXml(report.twin)}"/></properties>`]),
    ...casesOf(report).map(({ type, label, status, ms, message = "" }) => {
      const inner = {
        passed: "",
        healed: `<system-out>${escapeXml(`Healed: ${message}`)}</system-out>`,
        failed: `<failure message="${escapeXml(message)}">${escapeXml([message, ...adviceLines(report)].join("\n"))}</failure>`,
        skipped: `<skipped message="${escapeXml(message || "Not played")}"/>`,
      }[status];
      const name = escapeXml(label ? `${type}: "${label}"` : type);
      return `    <testcase name="${name}" classname="${escapeXml(report.name)}" time="${(ms / 1000).toFixed(3)}">${inner}</testcase>`;
    }),
    "  </testsuite>",
  ]);
  const total = counts(
    reports.flatMap(casesOf),
    reports.reduce((sum, { ms }) => sum + ms, 0),
  );
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${total}>`,
    ...suites,
    "</testsuites>",
    "",
  ].join("\n");
}

/** In the shape of Playwright's JSON reporter, as mirroir's readers expect it. */
export function playwrightReport(
  reports: SkillReport[],
  capture: string | undefined,
  projectName = "ios",
): string {
  const suites = reports.map((report) => {
    const { name, path, ok, ms, metrics = {}, finalScreen = "" } = report;
    const message = casesOf(report).find(({ status }) => status === "failed")?.message;
    const errors = ok ? [] : [{ message }];
    const captures = {
      metrics,
      cross_surface: capture === undefined ? {} : { [capture]: finalScreen },
      ...report.captures,
    };
    const body = Buffer.from(JSON.stringify(captures)).toString("base64");
    const attachments = [{ name: "mirroir-captures", contentType: "application/json", body }];
    const results = [
      { status: ok ? "passed" : "failed", duration: ms, error: errors[0], errors, attachments },
    ];
    const tests = [{ projectName, status: ok ? "expected" : "unexpected", results }];
    return { title: name, file: path, specs: [{ title: name, ok, tests }] };
  });
  return `${JSON.stringify({ suites }, null, 2)}\n`;
}
