import { basename, dirname, resolve } from "node:path";
import { outlineOf } from "../journal/map/outline.js";
import { InputError } from "../model/errors.js";
import type { JobOutcome } from "../model/job.js";
import { placeName } from "../model/map.js";
import { quote } from "../model/text.js";
import { harvest, keptLines, summaryOf } from "../runtime/explorations.js";
import type { Emitter } from "../runtime/plan/emit/index.js";
import { prepareTarget } from "../runtime/prepare.js";
import { Session, type CallOptions } from "../runtime/session.js";
import { generateSkill, type GenerateArguments } from "../tools/explore.js";
import { assignments, EXIT, log, print, printJson, warn } from "./io.js";
import { commandSetup } from "./setup.js";
import { soleCall } from "./sole-call.js";

export interface ExploreFlags {
  target?: string;
  goal?: string[];
  seed?: number;
  maxScreens?: number;
  maxDepth?: number;
  maxTime?: number;
  explorer?: GenerateArguments["explorer"];
  strategy?: GenerateArguments["strategy"];
  fresh?: boolean;
  skipCalibration?: boolean;
  var?: string[];
  output?: string;
  json?: boolean;
}

/** Logs each screen as it is found. */
export function findings(): CallOptions {
  let found = 0;
  return {
    withoutSequel: true,
    follow: (_, places) =>
      places.subscribe(({ id, place }) => {
        if (id >= found)
          log(
            `  ${placeName(id).padEnd(5)} ${"  ".repeat(Math.min(place.depth, 12))}${quote(place.title, 80)}`,
          );
        found = Math.max(found, id + 1);
      }),
  };
}

export async function explore(app: string, flags: ExploreFlags): Promise<number> {
  const env = { ...process.env, ...assignments("--var", flags.var) };
  const setup = commandSetup({ env, target: flags.target });
  await prepareTarget(setup, log);
  const { goal: goals, seed, explorer, strategy, fresh } = flags;
  const args = {
    ...{ action: "explore", app_name: app, goals, seed, explorer, strategy, fresh },
    ...{ max_depth: flags.maxDepth, max_screens: flags.maxScreens, max_time: flags.maxTime },
    ...{ skip_calibration: flags.skipCalibration, output_dir: flags.output },
  };
  return soleCall(new Session(setup, "explore"), [generateSkill, args, findings()], (path, outcome) =>
    concludeExploration(path, outcome, flags.output, flags.json),
  );
}

/** Writes and prints what the exploration in a closed run found, and gives the exit code. */
export async function concludeExploration(
  path: string,
  { ok, fault }: JobOutcome,
  output: string | undefined,
  json: boolean | undefined,
  emit?: Emitter,
): Promise<number> {
  const found = await harvest(path, output === undefined ? undefined : resolve(output), emit);
  if (!found && fault?.code === "refused") throw new InputError(fault.message);
  if (fault) warn(fault.message);
  if (!json) {
    if (found) print(summaryOf(found).join("\n"));
  } else if (found) {
    const { run, explored, chart, written } = found;
    const { screens, edges } = outlineOf(chart);
    const { complete, actions, ending, notes } = explored;
    const goals = explored.goals.map(({ goal, place }) => ({
      goal,
      screen: place === undefined ? null : placeName(place),
    }));
    const skills = written.skills.map(({ file }) => file);
    printJson({
      run,
      ok,
      complete,
      ending,
      actions,
      screens,
      edges,
      goals,
      folder: written.folder,
      skills,
      notes: [...keptLines(written), ...notes],
      error: fault?.message,
    });
  } else {
    printJson({
      run: basename(dirname(path)),
      ok,
      complete: false,
      actions: 0,
      screens: [],
      edges: [],
      error: fault?.message,
    });
  }
  return ok ? EXIT.ok : EXIT.failed;
}
