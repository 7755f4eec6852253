import { prunedText, pruneFrames } from "../journal/prune/index.js";
import { MEGABYTE } from "../journal/prune/stock.js";
import { InputError } from "../model/errors.js";
import { quote } from "../model/text.js";
import { placesFor } from "../runtime/config/places.js";
import { loadSettings } from "../runtime/config/settings.js";
import { print, printJson, warn } from "./io.js";

export interface PruneFlags {
  keep?: string;
  dryRun?: boolean;
  json?: boolean;
}

const units: Record<string, number> = { k: MEGABYTE / 1000, m: MEGABYTE, g: MEGABYTE * 1000 };

export async function prune({ keep, dryRun, json }: PruneFlags): Promise<void> {
  const places = placesFor(process.cwd(), process.env);
  const cap = () => loadSettings(places, process.env, warn).maxFramesMegabytes * MEGABYTE;
  const keepBytes = keep === undefined ? cap() : bytesIn(keep);
  if (keep === undefined && keepBytes === 0)
    throw new InputError("maxFramesMegabytes is 0, so there is no cap. Give a size, as in --keep 500MB.");
  const pruned = await pruneFrames(places.journal, { keepBytes, dryRun });
  if (json) printJson(pruned);
  else print(prunedText(pruned));
}

function bytesIn(size: string): number {
  const [, number, unit = "m"] = /^(\d+(?:\.\d+)?) ?(?:([kmg])b?)?$/.exec(size.trim().toLowerCase()) ?? [];
  if (number === undefined)
    throw new InputError(`--keep takes a size such as 500MB, 2GB or 0, and ${quote(size)} is none.`);
  return Math.round(Number(number) * (units[unit] ?? MEGABYTE));
}
