import { resolve } from "node:path";
import { isFile } from "../effects/skills/files.js";
import { readSkill, type SkillFile } from "../effects/skills/read.js";
import { DIAGNOSIS, NO_MODEL } from "../model/ask.js";
import { InputError, Refusal } from "../model/errors.js";
import { plural } from "../model/text.js";
import { AgentCatalog } from "../runtime/config/agents.js";
import { prepareTarget } from "../runtime/prepare.js";
import { Session } from "../runtime/session.js";
import type { Setup } from "../runtime/setup.js";
import { junit, playwrightReport } from "../runtime/testing/formats.js";
import { dryRun, playSkill, type TestOptions } from "../runtime/testing/play.js";
import { allSteps, type SkillReport } from "../runtime/testing/report.js";
import { selectSkills, shardOf } from "../runtime/testing/select.js";
import { skillExtension } from "../skills/formats.js";
import { firstNeedingModel } from "../skills/needs-model.js";
import { assignments, EXIT, log, onInterrupt, print, printJson, warn } from "./io.js";
import { writeOutput } from "./output.js";
import { commandSetup } from "./setup.js";
import { progress, verdict } from "./verdict.js";

/** The flags of every command that plays skills. */
export interface TestFlags {
  target?: string;
  var?: string[];
  timeout?: number;
  dryRun?: boolean;
  compiled?: boolean;
  autoRecompile?: boolean;
  failOnHeal?: boolean;
  fromStep?: number;
  confirmDestructive?: boolean;
  shard?: { index: number; count: number };
  junit?: string;
  reportJson?: string;
  capture?: string;
  screenshotDir?: string;
  verbose?: boolean;
  agent?: string | true;
  json?: boolean;
}

export function testOptions(flags: TestFlags): TestOptions {
  const isCi = !/^(|0|false)$/i.test(process.env.CI ?? "");
  return {
    vars: assignments("--var", flags.var),
    compiled: flags.compiled ?? true,
    confirmDestructive: flags.confirmDestructive ?? false,
    fromStep: flags.fromStep,
    failOnHeal: flags.failOnHeal,
    recompile: isCi || flags.autoRecompile === false ? "never" : "when healed",
    results: { folder: resolve(flags.screenshotDir ?? "reprise-test-results"), stems: new Set() },
  };
}

export function test(written: string[], flags: TestFlags): Promise<number> {
  const { agent } = flags;
  // The flag's value is optional, so it takes a skill that follows it.
  const isSkill =
    typeof agent === "string" && (skillExtension.test(agent) || isFile(agent) || /[\\/]/.test(agent));
  const meant = isSkill ? { ...flags, agent: true as const } : flags;
  return playAll(isSkill ? [agent, ...written] : written, meant, testOptions(flags), {});
}

/** An agent that cannot be asked is only a warning, given before the first skill and not after it. */
function adviserOf({ agent }: TestFlags, { places, env, settings }: Setup): string | undefined {
  if (agent === undefined) return undefined;
  const catalog = new AgentCatalog(places, env, settings, () => {});
  const name = agent === true ? catalog.chosen : agent;
  try {
    if (name === undefined) throw new Refusal(NO_MODEL);
    catalog.agent(name, DIAGNOSIS);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof InputError)) throw error;
    warn(`a failure is diagnosed from its journal alone. ${error.message}`);
  }
  return name;
}

/** A live run, whose screens become the compiled file. */
export function compile(names: string[], flags: TestFlags): Promise<number> {
  return playAll(
    names,
    flags,
    { ...testOptions(flags), compiled: false, recompile: "always" },
    { saveFrames: true },
  );
}

async function playAll(
  names: string[],
  flags: TestFlags,
  options: TestOptions,
  settings: { saveFrames?: boolean },
): Promise<number> {
  const overrides = {
    ...settings,
    ...(flags.timeout === undefined ? {} : { waitForTimeoutSeconds: flags.timeout }),
  };
  const setup = commandSetup({ target: flags.target, overrides });
  // All are read first, so that a fault in the last is known before the first has touched anything.
  const all = selectSkills(names, setup.skills).map((path) => readSkill(path, options.compiled));
  if (all.length === 0) warn(`there are no skills in ${setup.skills.roots[0]?.path}. Give the path of one.`);
  if (options.fromStep !== undefined && all.length > 1) throw new InputError("--from-step takes one skill.");
  if (!flags.dryRun) await prepareTarget(setup, log);

  const playing = { ...options, adviser: adviserOf(flags, setup) };
  const reports: SkillReport[] = [];
  for (const skill of shardOf(all, flags.shard)) {
    const own = setupFor(skill, setup, flags);
    const report = flags.dryRun ? dryRun(skill, own, options) : await play(skill, own, playing, flags);
    reports.push(report);
    report.warnings.forEach(warn);
    if (!flags.json) print(verdict(report, skill, setup.targets.start));
  }
  return conclude(reports, flags, all.length > 0);
}

/** Writes the reports that were asked for, and gives the exit code. */
export function conclude(reports: SkillReport[], flags: TestFlags, hadSkills = true): number {
  const ok = hadSkills && reports.every((report) => report.ok);
  if (flags.json) printJson({ ok, skills: reports.map(({ finalScreen, ...report }) => report) });
  else if (reports.length !== 1 && hadSkills)
    print(`${reports.filter((report) => report.ok).length} of ${plural(reports.length, "skill")} passed`);
  if (flags.junit !== undefined) writeOutput(resolve(flags.junit), junit(reports));
  if (flags.reportJson !== undefined)
    writeOutput(resolve(flags.reportJson), playwrightReport(reports, flags.capture));
  if (ok) return EXIT.ok;
  const isOutOfBudget = ({ steps }: SkillReport) =>
    allSteps(steps).some(({ scene }) => scene?.verdict === "inconclusive");
  return hadSkills && reports.every((report) => report.ok || isOutOfBudget(report))
    ? EXIT.sceneBudget
    : EXIT.failed;
}

/** An agent that is named also follows a skill that could not be played without one. */
function setupFor({ steps }: SkillFile, setup: Setup, { agent }: TestFlags): Setup {
  const isNeeded = firstNeedingModel(steps) !== undefined || steps.some(({ type }) => type === "scene");
  return typeof agent === "string" && isNeeded ? { ...setup, settings: { ...setup.settings, agent } } : setup;
}

async function play(
  skill: SkillFile,
  setup: Setup,
  options: TestOptions,
  flags: TestFlags,
): Promise<SkillReport> {
  const session = new Session(setup, "test");
  const stopListening = onInterrupt(() => session.close());
  try {
    return await playSkill(skill, session, options, progress(flags.verbose));
  } finally {
    stopListening();
  }
}
