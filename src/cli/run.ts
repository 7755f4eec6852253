import { resolve } from "node:path";
import { atMost } from "../effects/device.js";
import { discard, keepFile } from "../effects/scenario/kept-files.js";
import { InputError, messageOf } from "../model/errors.js";
import { plural, quote } from "../model/text.js";
import { Director } from "../runtime/scenarios/director.js";
import { reasonOf, unplayedReport, type ScenarioReport } from "../runtime/scenarios/report.js";
import type { Invocation, Suite } from "../runtime/scenarios/suites.js";
import {
  exitCodeOf,
  junitSuites,
  RUN_EXIT,
  sampleResult,
  summaryOf,
  totalsText,
  type SampleResult,
} from "../runtime/scenarios/summary.js";
import { junit } from "../runtime/testing/formats.js";
import { allSteps } from "../runtime/testing/report.js";
import { shardOf } from "../runtime/testing/select.js";
import { assignments, log, onInterrupt, print, printJson } from "./io.js";
import type { RunFlags } from "./run-command.js";
import { select, sourceOf, type Selection } from "./run-selection.js";
import { diffText, orFailure } from "./run-tools.js";
import { progress } from "./verdict.js";

const CI_SIGNS = [
  ...[
    "CI",
    "CONTINUOUS_INTEGRATION",
    "BUILD_NUMBER",
    "GITHUB_ACTIONS",
    "GITLAB_CI",
    "BITBUCKET_BUILD_NUMBER",
  ],
  ...["BUILDKITE", "CIRCLECI", "TRAVIS", "TEAMCITY_VERSION", "JENKINS_URL", "TF_BUILD"],
];

const LAST_WORDS_MS = 5000;

const warned = new Set<string>();

function warn(message: string): void {
  if (!warned.has(message)) log(`reprise: ${message}`);
  warned.add(message);
}

export async function run(path: string | undefined, flags: RunFlags, accepting: boolean): Promise<number> {
  const source = sourceOf(path, flags, accepting);
  if (flags.diffText) return diffText(flags.diffText, flags);
  const invocation = { cwd: process.cwd(), env: process.env, vars: assignments("--var", flags.var) };
  const selecting = async () => {
    const selection = await select(source, flags, invocation, accepting);
    const { warnings, suites } = selection;
    [
      ...warnings,
      ...suites.flatMap((suite) => [
        ...suite.warnings,
        ...suite.entries.flatMap(({ scenario }) => scenario?.warnings ?? []),
      ]),
    ].forEach(warn);
    return selection;
  };
  if (flags.validate !== undefined || flags.emit !== undefined) {
    const { emit, validate } = await import("./run-files.js");
    return orFailure(flags.json, async () =>
      (flags.emit ? emit : validate)(await selecting(), flags, invocation),
    );
  }
  try {
    const sign = accepting && CI_SIGNS.find((name) => process.env[name]);
    if (sign)
      throw new InputError(
        `accept is refused in CI (${sign} is set): a person is to look at what changed. Run it on your own machine, and commit what it writes.`,
      );
    // If this process is killed, an earlier pass must not stand for it.
    for (const file of [flags.report, flags.junit]) if (file !== undefined) discard(resolve(file), "file");
    return await runAll(await selecting(), flags, invocation, accepting);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return conclude(
      [],
      source.path === undefined ? "" : resolve(source.path),
      RUN_EXIT.fail,
      flags,
      error.message,
    );
  }
}

async function runAll(
  { path, root, set, suites: all }: Selection,
  flags: RunFlags,
  { cwd, env }: Invocation,
  accepting: boolean,
): Promise<number> {
  const entries = all.flatMap((suite) => suite.entries);
  const faults = entries.flatMap(({ error }) => error ?? []);
  if (faults.length > 0)
    return conclude(
      all.map(unstarted),
      path,
      RUN_EXIT.fail,
      flags,
      `${[...new Set(faults)].join("\n")}\nNothing was started.`,
    );
  if (flags.composeOnly) {
    const results = all.map(({ name, sample, error }): SampleResult => ({
      ...sampleResult(name, [], error),
      ...(sample && !error && { verdict: "composed" }),
    }));
    for (const { name, verdict, error } of results)
      if (!flags.json) print(`${verdict.toUpperCase()} ${name}${error ? `: ${error}` : ""}`);
    return conclude(results, path, exitCodeOf(results, false), flags);
  }
  if (entries.length === 0 && all.every(({ error }) => error === undefined))
    return conclude(
      all.map(unstarted),
      path,
      RUN_EXIT.fail,
      flags,
      `${path} has no scenario to run in the set ${set}. Choose another with --scenarios, or add one.`,
    );

  const skills = flags.skills ?? (env.MIRROIR_SKILLS || undefined);
  const lenient = set === "all" && !flags.strict && entries.some(({ tier }) => tier === "must_pass");
  const director = new Director({
    ...{
      cwd,
      env,
      root,
      accepting,
      warn,
      target: flags.target,
      headed: flags.headed,
      browsers: flags.browsers,
    },
    skills: skills === undefined ? undefined : resolve(cwd, skills),
    confirmDestructive: flags.confirmDestructive ?? false,
    pageOf: async (events) => (await (await import("./view.js")).pageFor(events, { frames: true })).html,
    onStart: (name) => {
      log(quote(name).slice(1, -1));
      return progress(flags.verbose);
    },
    onReport: (report) => {
      report.warnings.forEach(warn);
      if (!flags.json) print(verdictText(report, lenient));
    },
  });
  if (accepting) director.harness.clearLog();
  const own = new Set(shardOf(entries, flags.shard));
  const results: SampleResult[] = [];
  const playAll = async () => {
    for (const suite of all) {
      const { name, error } = suite;
      if (error !== undefined && !flags.json) print(`FAIL ${name}\n${indented(error)}`);
      const played =
        error === undefined
          ? await director.play({ ...suite, entries: suite.entries.filter((entry) => own.has(entry)) })
          : [];
      results.push(sampleResult(name, played, error));
    }
  };
  let stopping: Promise<void> | undefined;
  const stop = async () => {
    await director.stop();
    // The run in hand may never come back to report itself.
    await atMost(LAST_WORDS_MS, playing);
    conclude(results, path, RUN_EXIT.fail, flags, "It was interrupted.");
  };
  const stopListening = onInterrupt(() => (stopping ??= stop()));
  const playing = playAll();
  await playing;
  if (stopping) return RUN_EXIT.fail;
  stopListening();
  if (!flags.json && results.flatMap(({ scenarios }) => scenarios).length !== 1) print(totalsText(results));
  return conclude(results, path, exitCodeOf(results, lenient), flags);
}

function unstarted({ name, entries, error }: Suite): SampleResult {
  const reports = entries.map((entry) =>
    unplayedReport(
      entry,
      undefined,
      entry.error ?? "Nothing was started.",
      entry.error === undefined ? "skipped" : "fail",
    ),
  );
  return sampleResult(name, reports, error);
}

/** Writes the reports, whatever has happened. */
function conclude(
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

const indented = (text: string) => text.replace(/^/gm, "  ");

function verdictText(report: ScenarioReport, lenient: boolean): string {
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
