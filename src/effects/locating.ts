import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { screenId } from "../journal/writer.js";
import type { EffectOf } from "../model/effect.js";
import { Refusal } from "../model/errors.js";
import type { Located, Match } from "../model/match.js";
import type { Screen } from "../model/screen.js";
import type { Device } from "./device.js";
import type { Performed } from "./gateway-types.js";
import type { Vault } from "./vault.js";

const POLL_MS = 25;

type Request = EffectOf<"observe"> & Required<Pick<EffectOf<"observe">, "locate">>;

/** Reads a page with what some selectors match, until that is something else if that is asked for, and masks it. */
export async function locate(
  { settleMs, until, locate: { queries, patienceMs } }: Request,
  device: Device,
  vault: Vault,
  signal: AbortSignal,
): Promise<Performed> {
  const { target } = device;
  if (!target.locate) throw new Refusal("Only a browser has selectors. Play this step on a web target.");
  const start = performance.now();
  const asked = queries.map((query) => vault.openQuery(query));
  for (;;) {
    if (until) await sleep(Math.min(POLL_MS, until.waitMs), undefined, { signal });
    const limits = { settleMs, patienceMs: patienceMs - (performance.now() - start) };
    const read = await target.locate(asked, limits, signal);
    const now = performance.now();
    const matches = read.located.matches.map((match) => masked(match, read.screen, vault));
    const located = { ...read.located, matches };
    const elapsedMs = Math.ceil(now - start);
    if (until?.located && elapsedMs < until.waitMs && isDeepStrictEqual(gist(until.located), gist(located)))
      continue;
    const screen = (device.screen = vault.maskScreen(read.screen));
    const id = screenId(screen);
    const sinceActionMs = device.actBeganAt && Math.round(now - device.actBeganAt);
    const value = { type: "observe", screen: id, elapsedMs, sinceActionMs, located } as const;
    return { result: { status: "ok", value }, seen: { id, screen } };
  }
}

function masked(match: Match, { size }: Screen, vault: Vault): Match {
  const { element, hits, near, malformed, ...rest } = match;
  const mask = (text: string) => vault.mask(text);
  return {
    ...vault.maskTexts(rest),
    malformed: malformed && mask(malformed),
    hits: hits?.map(mask),
    near: near?.map(mask),
    element: element && vault.maskScreen({ size, elements: [element] }).elements[0],
  };
}

/** What a step decides by. A counter that ticks meanwhile would otherwise fill the journal. */
function gist({ matches, native, more }: Located): unknown {
  const facts = matches.map(({ count, visible, contains, moving, outside, by, unfillable, element }) => {
    const box = outside || by !== undefined ? element?.box : undefined;
    return [count, visible, contains, moving, outside, by, unfillable, element?.state, box];
  });
  return [facts, native, more];
}
