import { basename, dirname, resolve } from "node:path";
import { isChartOf } from "../effects/brief.js";
import { chartsOn, deviceKey } from "../journal/map/atlas.js";
import { screensOf } from "../journal/map/chart.js";
import { mermaidOf, outlineOf } from "../journal/map/outline.js";
import { writeChart } from "../journal/map/write.js";
import { InputError } from "../model/errors.js";
import type { JobOutcome } from "../model/job.js";
import { placeName } from "../model/map.js";
import { plural, quote } from "../model/text.js";
import { harvest, keptLines, summaryOf } from "../runtime/explorations.js";
import type { Emitter } from "../runtime/plan/emit/index.js";
import { prepareTarget } from "../runtime/prepare.js";
import { Session, type CallOptions } from "../runtime/session.js";
import { loadSetup } from "../runtime/setup.js";
import { generateSkill, type GenerateArguments } from "../tools/explore.js";
import { assignments, EXIT, log, onInterrupt, print, printJson } from "./io.js";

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
  const setup = loadSetup({ cwd: process.cwd(), env, authority: "person", target: flags.target });
  for (const warning of setup.warnings) log(`reprise: ${warning}`);
  await prepareTarget(setup, log);
  const session = new Session(setup, "explore");
  const { goal: goals, seed, explorer, strategy, fresh } = flags;
  const args = {
    ...{ action: "explore", app_name: app, goals, seed, explorer, strategy, fresh },
    ...{ max_depth: flags.maxDepth, max_screens: flags.maxScreens, max_time: flags.maxTime },
    ...{ skip_calibration: flags.skipCalibration, output_dir: flags.output },
  };
  const work = session.call(generateSkill, args, findings()).then(async ({ outcome, text }) => {
    await session.close(outcome?.ok ? "done" : "failed");
    if (!outcome || !session.journalPath) throw new InputError(text);
    return concludeExploration(session.journalPath, outcome, flags.output, flags.json);
  });
  // What was found so far is written out before the process ends.
  onInterrupt(async () => void (await Promise.allSettled([session.close(), work])));
  return work;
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
  if (fault) log(`reprise: ${fault.message}`);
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

export interface MapFlags {
  target?: string;
  mermaid?: boolean;
  output?: string;
  json?: boolean;
}

/** Shows the map that explorations and ordinary runs have made of an app. */
export async function map(app: string | undefined, flags: MapFlags): Promise<number> {
  const { places, targets } = loadSetup({
    cwd: process.cwd(),
    env: process.env,
    authority: "person",
    target: flags.target,
  });
  const all = await chartsOn(places.journal, deviceKey(targets.start, places.cwd));
  const [chart, other] = all.filter((candidate) => app === undefined || isChartOf(candidate, app));
  if (!chart || other) {
    const names = all.map(({ app: name, origin }) => quote(origin ?? name)).join(", ");
    const problem = other
      ? "Name one app"
      : `There is no map${app === undefined ? "" : ` of ${quote(app)}`} on ${quote(targets.start)}`;
    throw new InputError(
      `${problem}. ${names ? `There are maps of ${names}.` : "`reprise explore` makes one."}`,
    );
  }
  const outline = outlineOf(chart);
  if (flags.output !== undefined) {
    const written = await writeChart(chart, await screensOf(chart, places.journal), resolve(flags.output));
    [
      ...keptLines(written),
      `Wrote ${plural(written.skills.length, "skill")}, the map and the twin to ${written.folder}`,
    ].forEach(log);
  }
  if (flags.json) printJson(outline);
  else if (flags.mermaid) print(mermaidOf(chart.map).trimEnd());
  else
    print(
      outline.screens
        .map(
          ({ id, title, path }) =>
            `${id.padEnd(5)} ${quote(title, 80)}${path?.length ? `  by ${path.map((label) => quote(label, 40)).join(" > ")}` : ""}`,
        )
        .join("\n"),
    );
  return EXIT.ok;
}
