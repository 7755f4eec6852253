import { setTimeout as sleep } from "node:timers/promises";

/** Rejects as soon as the signal aborts, whether or not the work heeds it. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    // The platform's own reasons say nothing of use.
    const isTelling = (reason: unknown): reason is Error =>
      reason instanceof Error && !(reason instanceof DOMException);
    const abort = () => reject(isTelling(signal.reason) ? signal.reason : new Error("It was stopped."));
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Waits for the work, but no longer than this. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  const over = new AbortController();
  await Promise.race([work.catch(() => {}), sleep(ms, undefined, { signal: over.signal })]).finally(() =>
    over.abort(),
  );
}
