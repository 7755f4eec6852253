import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { z } from "zod";
import { codeOf, InputError } from "../model/errors.js";
import type { EventOf } from "../model/event.js";
import { quote } from "../model/text.js";
import { cacheFile } from "./cache-file.js";
import { endOf, firstEvents, lastResumer, type End } from "./edges.js";
import { EVENTS_FILE, statusWithoutEnd } from "./files.js";

const MOST_NAMED = 5;

const summarySchema = z.object({
  status: z.enum(["running", "done", "failed", "interrupted"]),
  events: z.number(),
  startedAt: z.string(),
  command: z.string(),
  target: z.string(),
  /** The skill's file or the scenario's name, where the command played only that. */
  subject: z.string().optional(),
});
const indexSchema = z.object({
  runs: z.record(z.string(), summarySchema),
  /** Such a run may yet be resumed, so its summary holds only while its file has that size. */
  interrupted: z.record(z.string(), z.object({ bytes: z.number(), summary: summarySchema })).optional(),
});

type Index = z.infer<typeof indexSchema>;
type Summary = z.infer<typeof summarySchema>;
export type RunListing = { id: string; path: string } & Summary;

function runIds(root: string): string[] {
  try {
    const folders = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return folders
      .map(({ name }) => name)
      .sort()
      .reverse();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

/** Newest first. The folders are the truth; the index only saves reading the runs that have ended. */
export function listRuns(root: string): RunListing[] {
  const index = cacheFile(join(root, "index.json"), indexSchema, { runs: {} });
  const { runs: ended, interrupted = {} } = index.data;
  const fresh: Required<Index> = { runs: {}, interrupted: {} };
  const listings: RunListing[] = [];
  const folder = join(root, sep);
  let hasNews = false;
  for (const id of runIds(root)) {
    const path = `${folder}${id}${sep}${EVENTS_FILE}`;
    let summary = Object.hasOwn(ended, id) ? ended[id] : undefined;
    if (!summary) {
      const bytes = sizeOf(path) ?? 0;
      const known = interrupted[id]?.bytes === bytes ? interrupted[id].summary : undefined;
      summary = bytes > 0 ? (known ?? summarise(path)) : undefined;
      if (!summary) continue;
      if (summary.status === "interrupted" && summary.target) fresh.interrupted[id] = { bytes, summary };
      hasNews ||= !known && summary.status !== "running" && summary.target !== "";
    }
    if (summary.status === "done" || summary.status === "failed") fresh.runs[id] = summary;
    listings.push({ id, path, ...summary });
  }
  if (hasNews || Object.keys(fresh.runs).length !== Object.keys(ended).length) index.save(fresh);
  return listings.sort((one, other) =>
    one.startedAt < other.startedAt ? 1 : one.startedAt > other.startedAt ? -1 : 0,
  );
}

/** Undefined for what is no file, however that shows. */
function sizeOf(path: string): number | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined if it cannot be opened, as when it has just been deleted. */
function summarise(path: string): Summary | undefined {
  try {
    const [header, first] = firstEvents(path);
    if (header?.type !== "start") {
      const [events, startedAt] = [endOf(path).events, statSync(path).mtime.toISOString()];
      return { status: "interrupted", events, startedAt, command: "unreadable", target: "" };
    }
    const { startedAt, command, target } = header;
    const { status, events } = standingOf(path, header);
    const name = first?.type === "call" && /^(test|run)$/.test(command) ? first.args.name : undefined;
    const subject = typeof name !== "string" ? undefined : command === "test" ? basename(name) : name;
    return { status, events, startedAt, command, target, ...(subject && { subject }) };
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  }
}

function standingOf(path: string, header: EventOf<"start">): Required<End> {
  const end = endOf(path);
  if (end.status || statusWithoutEnd(path, header) === "running") return { status: "running", ...end };
  const status = statusWithoutEnd(path, header, lastResumer(path));
  // Read again, or a run that has ended meanwhile would seem to have died.
  return { status, ...endOf(path) };
}

/** The events file that an id, a unique prefix, `last` or a path names. */
export function locateRun(root: string, name: string, cwd: string): string {
  if (name === "last") {
    // The index may still hold a run whose file was deleted.
    const newest = listRuns(root).find(({ path }) => sizeOf(path));
    if (!newest)
      throw new InputError(
        `There are no runs in ${root} yet. Make one with \`reprise serve\` or \`reprise call\`.`,
      );
    return newest.path;
  }
  const ids = runIds(root);
  if (ids.includes(name)) return join(root, name, EVENTS_FILE);
  const path = resolve(cwd, name);
  const file = [path, join(path, EVENTS_FILE)].find((candidate) => sizeOf(candidate) !== undefined);
  if (file !== undefined) return file;
  const [id, ...others] = name === "" ? [] : ids.filter((candidate) => candidate.startsWith(name));
  if (id === undefined) {
    const held = runsWithin(path).map((each) => quote(join(name, each), Infinity));
    if (name !== "" && held.length > 0)
      throw new InputError(
        `${quote(name)} is no run, but holds ${held.slice(0, MOST_NAMED).join(", ")}. Give one of those.`,
      );
    throw new InputError(
      `No run is named ${quote(name)}. Give an id from \`reprise runs\`, "last", or the path of a run's folder or ${EVENTS_FILE}.`,
    );
  }
  if (others.length > 0) {
    throw new InputError(
      `${quote(name)} begins ${others.length + 1} ids, such as ${id} and ${others[0]}. Give more of it.`,
    );
  }
  return join(root, id, EVENTS_FILE);
}

/** As in the folder of a test's results. */
function runsWithin(folder: string): string[] {
  try {
    return runIds(folder).filter((id) => sizeOf(join(folder, id, EVENTS_FILE)));
  } catch {
    return [];
  }
}

export function runsText(runs: RunListing[]): string {
  if (runs.length === 0) return "There are no runs yet.";
  const line = ({ id, status, events, command, target, subject }: RunListing) =>
    `${id}  ${status.padEnd(11)} ${String(events).padStart(6)} events  ${command}${subject ? ` ${quote(subject)}` : ""}${target && ` on ${quote(target).slice(1, -1)}`}`;
  return runs.map(line).join("\n");
}
