import { resolve } from "node:path";
import { diffRuns as diff } from "../journal/diff/index.js";
import { exportRun as writeSkill } from "../journal/export/index.js";
import { JournalReader } from "../journal/reader.js";
import { listRuns as list, locateRun } from "../journal/runs.js";
import { show } from "../journal/show.js";
import { placesFor, type Places } from "../runtime/config/places.js";
import { replay } from "../runtime/replay.js";
import { check } from "./arguments.js";
import type {
  Diff,
  Exported,
  ExportOptions,
  JournalEvent,
  Range,
  Replay,
  RunListing,
  RunReport,
  Where,
} from "./types.js";

function placesOf({ cwd = ".", env = process.env }: Where): Places {
  return placesFor(resolve(cwd), env);
}

function open(run: string, where: Where): JournalReader {
  check("run", run);
  const { journal, cwd } = placesOf(where);
  return new JournalReader(locateRun(journal, run, cwd));
}

/** Newest first. */
export function listRuns(where: Where = {}): RunListing[] {
  check("listRuns", where);
  return list(placesOf(where).journal);
}

/** A run's tasks and steps. `run` is an id, its beginning, `last`, or the path of a run's folder or events file. */
export async function readRun(
  run: string,
  options: Where & Range & { grep?: string; failed?: boolean } = {},
): Promise<RunReport> {
  check("readRun", options);
  const { cwd, env, ...wanted } = options;
  return show(open(run, { cwd, env }), wanted);
}

/** Streams a run's events, until `visit` returns false. A promise that it returns is not awaited. */
export async function readEvents(
  run: string,
  visit: (event: JournalEvent) => unknown,
  where: Where = {},
): Promise<void> {
  check("readEvents", { ...where, visit });
  return open(run, where).read((event) => visit(event) !== false);
}

/** Runs the machines again with no device, and gives the first divergence if there is one. */
export async function replayRun(run: string, options: Where & { until?: number } = {}): Promise<Replay> {
  check("replayRun", options);
  return replay(open(run, options), options.until);
}

/** Compares two runs step by step. */
export async function diffRuns(a: string, b: string, options: Where & Range = {}): Promise<Diff> {
  check("diffRuns", options);
  const { cwd, env, ...range } = options;
  return diff(open(a, { cwd, env }), open(b, { cwd, env }), range);
}

/** Writes a run as a skill, with its compiled file. */
export async function exportRun(run: string, options: ExportOptions): Promise<Exported> {
  check("exportRun", options);
  const { cwd, env, output, params = {}, ...range } = options;
  return writeSkill(open(run, { cwd, env }), { ...range, params, output: resolve(cwd ?? ".", output) });
}
