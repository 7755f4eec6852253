import { resolve } from "node:path";
import { discard } from "../effects/scenario/kept-files.js";
import { KeptBrowsers } from "../effects/targets/web/kept-browsers.js";
import { InputError } from "../model/errors.js";
import { chromiumFor } from "../runtime/scenarios/browser.js";
import { unplayedReport } from "../runtime/scenarios/report.js";
import type { Invocation, Suite } from "../runtime/scenarios/suites.js";
import { exitCodeOf, RUN_EXIT, sampleResult, type SampleResult } from "../runtime/scenarios/summary.js";
import { shardOf } from "../runtime/testing/select.js";
import { assignments, print } from "./io.js";
import type { RunFlags } from "./run-command.js";
import { conclude, warn } from "./run-output.js";
import { select, sourceOf, type Selection } from "./run-selection.js";
import { diffText, orFailure } from "./run-tools.js";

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
  selection: Selection,
  flags: RunFlags,
  { cwd, env }: Invocation,
  accepting: boolean,
): Promise<number> {
  const { path, set, suites: all } = selection;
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

  const own = shardOf(entries, flags.shard);
  const browsers = own.map(({ scenario }) =>
    scenario?.browsers.length ? (flags.browsers ?? scenario.browsers) : [],
  );
  const kept = new KeptBrowsers(browsers.flat().length);
  try {
    if (browsers[0]?.[0] === "chromium")
      await kept.startAhead({ browserPath: chromiumFor(cwd, env, flags.headed), headless: !flags.headed });
    // Most of the program loads here, while the browser starts.
    return await (await import("./run-play.js")).play(selection, new Set(own), kept, flags, accepting);
  } finally {
    await kept.close();
  }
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
