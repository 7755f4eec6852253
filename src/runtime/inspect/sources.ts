import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { InspectQuery } from "../../tools/inspect/query.js";
import { userHomeOf } from "../config/places.js";
import type { Setup } from "../setup.js";

export type Surroundings = Pick<Setup, "settings" | "places" | "env" | "targets">;

export function lookinRoot({ settings, places, env }: Omit<Surroundings, "targets">): string {
  const home = userHomeOf(env);
  const named = settings.snapshotRoot?.replace(/^~(?=$|\/)/, () => home);
  return named ? resolve(places.cwd, named) : join(home, "Library", "Application Support", "LookinMCP");
}

/** Whether `current` is Lookin's snapshot, and not the target's screen. Lookin knows nothing of a page or a window. */
export function followsLookin(setup: Surroundings): boolean {
  if (setup.settings.snapshotRoot) return true;
  const { type } = setup.targets.specOf(setup.targets.start);
  return !/^(web|window|image)$/.test(type) && existsSync(lookinRoot(setup));
}

/** An id with its defaults settled: `live` if the target is to be read, and `current` only for Lookin's. */
export function settledId(id: string | undefined, { target }: InspectQuery, setup: Surroundings): string {
  const given = id?.trim() || "current";
  return given === "current" && (target !== undefined || !followsLookin(setup)) ? "live" : given;
}

export function readsTarget(query: InspectQuery, setup: Surroundings): boolean {
  if (query.wants === "history") return false;
  const ids = [query.snapshot, ...(query.wants === "diff" && query.earlier ? [query.earlier] : [])];
  return ids.some((id) => settledId(id, query, setup) === "live");
}
