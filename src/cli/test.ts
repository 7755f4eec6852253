import type { SkillFile } from "../effects/skill-files.js";
import { stepText } from "../model/describe.js";
import { plural, quote } from "../model/text.js";
import { Session } from "../runtime/session.js";
import { loadSetup, type Setup } from "../runtime/setup.js";
import {
  dryRun,
  playSkill,
  skillsToTest,
  type SkillReport,
  type StepReport,
  type TestOptions,
} from "../runtime/skill-test.js";
import { assignments, EXIT, log, onInterrupt, print, printJson } from "./io.js";

export interface TestFlags {
  target?: string;
  var?: string[];
  timeout?: number;
  dryRun?: boolean;
  compiled: boolean;
  confirmDestructive?: boolean;
  json?: boolean;
}

export async function test(names: string[], flags: TestFlags): Promise<number> {
  const overrides = flags.timeout === undefined ? {} : { waitForTimeoutSeconds: flags.timeout };
  const setup = loadSetup({
    cwd: process.cwd(),
    env: process.env,
    authority: "person",
    target: flags.target,
    overrides,
  });
  const options: TestOptions = {
    vars: assignments("--var", flags.var),
    compiled: flags.compiled,
    confirmDestructive: flags.confirmDestructive ?? false,
  };
  const skills = skillsToTest(names, setup, options);
  if (skills.length === 0)
    log(
      `reprise: there are no skills in ${setup.skills.roots[0]} or ${setup.skills.roots[1]}. Give the path of one.`,
    );
  for (const warning of [...setup.warnings, ...skills.flatMap(({ warnings }) => warnings)])
    log(`reprise: ${warning}`);

  const reports: SkillReport[] = [];
  for (const skill of skills) {
    const report = flags.dryRun ? dryRun(skill, setup, options) : await play(skill, setup, options);
    reports.push(report);
    if (!flags.json) print(verdict(report, skill, setup.targets.start));
  }
  const ok = reports.length > 0 && reports.every((report) => report.ok);
  if (flags.json) printJson({ ok, skills: reports });
  else if (reports.length > 1)
    print(`${reports.filter((report) => report.ok).length} of ${plural(reports.length, "skill")} passed`);
  return ok ? EXIT.ok : EXIT.failed;
}

async function play(skill: SkillFile, setup: Setup, options: TestOptions): Promise<SkillReport> {
  const session = new Session(setup, "test");
  const stopListening = onInterrupt(() => session.close());
  const progress = ({ type, label, status, ms }: StepReport) =>
    log(`  ${status.padEnd(7)} ${stepText(type, label)}${status === "skipped" ? "" : ` (${ms} ms)`}`);
  try {
    return await playSkill(skill, session, options, progress);
  } finally {
    stopListening();
  }
}

function verdict(
  { name, run, ok, ms, steps, needs, error }: SkillReport,
  skill: SkillFile,
  target: string,
): string {
  const title = quote(name).slice(1, -1);
  if (ok && run === null) {
    return `VALID ${title}: ${plural(steps.length, "step")}${needs.length > 0 ? `; it needs ${needs.join(", ")}` : ""}`;
  }
  if (ok) return `PASS ${title}: ${plural(steps.length, "step")} in ${ms} ms, run ${run}`;
  const index = steps.findIndex(({ status }) => status === "failed");
  const step = steps[index];
  const why = step
    ? `${skill.path}:${skill.lines[index]}: ${stepText(step.type, step.label)}: ${step.message}`
    : error;
  const elsewhere = step && skill.recordedOn !== undefined && skill.recordedOn !== target;
  return [
    `FAIL ${title}`,
    `  ${why}`,
    ...(elsewhere
      ? [
          `  It was recorded on ${quote(skill.recordedOn ?? "")} and played on ${quote(target)}; --target chooses.`,
        ]
      : []),
    ...(step ? [`  To see the run: reprise show ${run}`] : []),
  ].join("\n");
}
