import { dirname, join } from "node:path";
import { z } from "zod";
import { sameJson } from "../../model/json.js";
import { cacheFile } from "../cache-file.js";
import { listRuns } from "../runs.js";
import { chartSchema, keyOf, type Chart, type Charts } from "./chart.js";
import { Lesson } from "./lesson.js";

export { deviceKey } from "./chart.js";

const atlasSchema = z.object({
  /** Each run that it holds, with its number of events then. */
  runs: z.array(z.string()),
  charts: z.record(z.string(), chartSchema),
});

/** The runs that were going when maps were last asked for, by their files. */
let following = new Map<string, Lesson>();

/** The maps of all apps on a device, from every run under `root`. */
export async function chartsOn(root: string, device: string): Promise<Chart[]> {
  const charts = Object.entries(await chartsByKey(root));
  return charts.flatMap(([key, chart]) => (key === keyOf(device, chart) ? [chart] : []));
}

/** Every map, under a key for its device and app. A file beside the runs only saves reading them again. */
export async function chartsByKey(root: string): Promise<Charts> {
  const cache = cacheFile(join(dirname(root), "maps.json"), atlasSchema, { runs: [], charts: {} });
  const runs = listRuns(root)
    .reverse()
    .map((run) => ({ ...run, stamp: `${run.id} ${run.events}` }));
  const stamps = new Set(runs.map(({ stamp }) => stamp));
  // A run that was deleted or resumed cannot be taken out of a map, so all are read again.
  const kept = cache.data.runs.every((stamp) => stamps.has(stamp)) ? cache.data : { runs: [], charts: {} };
  const held = new Set(kept.runs);
  let { charts } = kept;
  const ended = runs.filter(({ status }) => status !== "running");
  const unread = ended.filter(({ stamp }) => !held.has(stamp));
  for (const { path } of unread) charts = await new Lesson(path, charts).learned();
  if (unread.length > 0) cache.save({ runs: ended.map(({ stamp }) => stamp), charts });
  const going = runs.filter(({ status }) => status === "running");
  return withGoing(
    charts,
    going.map(({ path }) => path),
  );
}

/** Each run is read on from where it was left, unless the maps that it builds on have changed. */
async function withGoing(ended: Charts, paths: string[]): Promise<Charts> {
  const [earlier, lessons] = [following, new Map<string, Lesson>()];
  // No other question may use them meanwhile.
  following = new Map();
  let charts = ended;
  for (const path of paths) {
    const known = earlier.get(path);
    const lesson = known && sameJson(known.base, charts) ? known : new Lesson(path, charts);
    charts = await lesson.learned();
    lessons.set(path, lesson);
  }
  following = lessons;
  return charts;
}
