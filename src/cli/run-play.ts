import { resolve } from "node:path";
import { atMost } from "../effects/waiting.js";
import type { KeptBrowsers } from "../effects/targets/web/kept-browsers.js";
import { quote } from "../model/text.js";
import { Director } from "../runtime/scenarios/director.js";
import type { Entry } from "../runtime/scenarios/suites.js";
import {
  exitCodeOf,
  RUN_EXIT,
  sampleResult,
  totalsText,
  type SampleResult,
} from "../runtime/scenarios/summary.js";
import { log, onInterrupt, print } from "./io.js";
import type { RunFlags } from "./run-command.js";
import { conclude, indented, verdictText, warn } from "./run-output.js";
import type { Selection } from "./run-selection.js";
import { progress } from "./verdict.js";

const LAST_WORDS_MS = 5000;

/** Plays a shard's own entries, writes the reports, and gives the exit code. */
export async function play(
  { path, root, set, suites: all }: Selection,
  own: Set<Entry>,
  kept: KeptBrowsers,
  flags: RunFlags,
  accepting: boolean,
): Promise<number> {
  const [cwd, { env }] = [process.cwd(), process];
  const entries = all.flatMap((suite) => suite.entries);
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
    kept,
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
    await atMost(
      LAST_WORDS_MS,
      playing.then(() => kept.close()),
    );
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
