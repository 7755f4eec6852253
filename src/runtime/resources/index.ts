import type { Places } from "../config/places.js";
import { readMaps } from "./maps.js";
import { Paging } from "./pages.js";
import type { Content } from "./resource.js";
import { readRuns } from "./runs.js";

const ADDRESS =
  /^reprise:\/\/(runs|maps)(?:\/([\w-][\w.-]*)(?:\/(events|frames|mermaid)(?:\/(\w+\.\w+))?)?)?(?:\?.*)?$/;

/** Undefined for an address of no known form. `current` is the events file of the reader's own run. */
export async function readResource(
  uri: string,
  places: Places,
  current: string | undefined,
): Promise<Content[] | undefined> {
  const [, kind, name, part, frame] = ADDRESS.exec(uri) ?? [];
  if (kind === undefined || (frame !== undefined && part !== "frames")) return undefined;
  const address = { name, part, frame, paging: new Paging(uri) };
  return kind === "maps" ? readMaps(address, places) : readRuns(address, places, current);
}
