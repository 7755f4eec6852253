import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../../model/errors.js";
import { exploredSchema, type Explored } from "../../model/exploration.js";
import { appMapSchema, type Place, type Way } from "../../model/map.js";
import { fold } from "../../model/text.js";
import { EVENTS_FILE } from "../files.js";
import { JournalReader, type Screens } from "../reader.js";

/** An app's map, with all that is needed to write it out. */
export const chartSchema = z.object({
  ...exploredSchema.pick({ app: true, origin: true, device: true, opening: true, skip: true, guide: true })
    .shape,
  ...exploredSchema.pick({ target: true, complete: true, hints: true, goals: true }).shape,
  date: z.string().describe("The day of the latest run that added to it"),
  map: appMapSchema,
});

export type Chart = z.infer<typeof chartSchema>;

/** By `keyOf`. */
export type Charts = Record<string, Chart>;

/** One name for a device, however a run spelt it. A site is the same in any browser. */
export function deviceKey(target: string, cwd = "."): string {
  if (target.startsWith("sim:")) return `sim:${resolve(cwd, target.slice("sim:".length))}`;
  return target.startsWith("web:") ? "web" : target;
}

export function keyOf(device: string, { app, origin }: Pick<Chart, "app" | "origin">): string {
  return JSON.stringify([device, /^(ssh:[^/]+\/)?window:/.test(device) ? "" : (origin ?? fold(app))]);
}

export interface Exploration {
  call: number;
  ms: number;
  explored: Explored;
  chart: Chart;
}

/** The explorations of a run that came to an end, from its facts. */
export async function readExplorations(journal: JournalReader): Promise<Exploration[]> {
  const found: Exploration[] = [];
  let [places, ways]: [Place[], Way[]] = [[], []];
  const called = new Map<number, number>();
  await journal.read((event) => {
    if (event.type === "call") called.set(event.seq, event.t);
    else if (event.type === "place") places[event.id] = event.place;
    else if (event.type === "way") ways[event.id] = event.way;
    else if (event.type === "done") {
      // A call that is cancelled in the queue ends while another is served.
      if (event.call === called.keys().next().value) [places, ways] = [[], []];
      called.delete(event.call);
    } else if (event.type === "explored") {
      const {
        call,
        start,
        interruptions,
        runs,
        app,
        origin,
        device,
        opening,
        skip,
        guide,
        target,
        complete,
        hints,
        goals,
      } = event;
      const length = places.reduce(
        (most, { controls }) => Math.max(most, ...controls.map(({ way }) => way + 1)),
        ways.length,
      );
      const known = Array.from({ length }, (_, id) => ways[id] ?? null);
      const ids = [
        start,
        ...known.flatMap((way) => (way ? [way.from, way.to ?? start] : [])),
        ...places.keys(),
      ];
      if (ids.some((id) => !places[id]))
        throw new InputError(
          `${journal.path}: the exploration that ends at seq ${event.seq} lacks one of its screens. Restore the file.`,
        );
      const map = {
        start,
        places,
        ways: known,
        interruptions,
        runs: [...new Set([...runs, journal.header.id])],
      };
      const date = dayOf(journal, event.t);
      found.push({
        call,
        ms: event.t - (called.get(call) ?? 0),
        explored: event,
        chart: { app, origin, device, opening, skip, guide, target, complete, hints, goals, date, map },
      });
    }
  });
  return found;
}

export function dayOf({ header }: JournalReader, t: number): string {
  const time = Date.parse(header.startedAt) + t;
  return Number.isNaN(time) ? "an unknown date" : new Date(time).toISOString().slice(0, 10);
}

/** The screens of a map, from the runs under `root` that made it. `own` is one of them that has been read already. */
export async function screensOf({ map, target }: Chart, root: string, own?: JournalReader): Promise<Screens> {
  const journals: JournalReader[] = [];
  for (const id of map.runs) {
    const path = join(root, id, EVENTS_FILE);
    // The map may need nothing of a run that has been deleted.
    if (id !== own?.header.id && !existsSync(path)) continue;
    const journal = id === own?.header.id ? own : new JournalReader(path);
    if (journal !== own) await journal.read(() => {});
    journals.push(journal);
  }
  const holder = (id: string) => journals.findLast((journal) => journal.holds(id));
  return {
    header: { id: map.runs.at(-1) ?? "", target },
    // Pruning leaves the latest picture that there is, which need not be in the latest run.
    picture: (id) =>
      journals.findLast((journal) => journal.frames.has(id) && !journal.lostPicture(id))?.picture(id),
    screen(id) {
      const screen = holder(id)?.screen(id);
      if (screen) return screen;
      throw new InputError(
        `No run in ${own ? dirname(dirname(own.path)) : root} holds the screen ${id} of this map any more. Explore the app afresh.`,
      );
    },
  };
}
