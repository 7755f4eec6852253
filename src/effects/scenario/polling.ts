import { setTimeout as sleep } from "node:timers/promises";

const SHORTEST_PAUSE_MS = 4;
const LONGEST_PAUSE_MS = 100;

/** Looks until `look` says yes, and once more when the time is up. Briskly at first, since most waits are short. */
export async function poll(
  look: () => boolean | Promise<boolean>,
  waitMs: number,
  signal?: AbortSignal,
): Promise<boolean> {
  const start = performance.now();
  for (;;) {
    signal?.throwIfAborted();
    const before = performance.now();
    if (await look()) return true;
    if (before - start >= waitMs) return false;
    const now = performance.now();
    const usual = Math.min(Math.max((now - start) / 40, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
    // A costly look leaves at least half of the time to what is awaited.
    const pause = Math.min(Math.max(usual, now - before), start + waitMs - now);
    await sleep(Math.max(pause, 0), undefined, { signal });
  }
}
