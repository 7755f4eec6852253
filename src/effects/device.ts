import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../model/errors.js";
import type { Screen } from "../model/screen.js";
import type { Picture, Target, TargetSpec } from "./targets/target.js";

/** How long an action lets a frame's grab finish first. After that the frame is given up. */
const GRAB_MS = 1000;

/** A target in use: it does one thing at a time, and stays busy until that thing has really ended. */
export class Device {
  /** The latest reading, masked. */
  screen?: Screen;
  private work: Promise<unknown> = Promise.resolve();
  private grab: Promise<unknown> = Promise.resolve();

  constructor(
    readonly spec: TargetSpec,
    readonly target: Target,
  ) {}

  /** Runs `task` once the one before has ended. If the signal comes first, `task` never starts. */
  async alone<Result>(signal: AbortSignal, task: () => Promise<Result>): Promise<Result> {
    const turn = this.work.then(() => {
      signal.throwIfAborted();
      started = true;
      return task();
    });
    let started = false;
    this.work = turn.catch(() => {});
    try {
      return await untilAborted(turn, signal);
    } catch (error) {
      if (started) throw error;
      throw new Refusal(
        "The target is still busy with an earlier action that has not ended. Try again; if it stays so, restart reprise.",
      );
    }
  }

  /** Grabs the screen once the reply has gone. Undefined if that fails, since no call depends on a frame. */
  grabFrame(): Promise<Picture | undefined> {
    const signal = AbortSignal.timeout(GRAB_MS);
    const grab = nextTurn()
      .then(() => untilAborted(this.target.capture(signal), signal))
      .catch(() => undefined);
    return (this.grab = grab);
  }

  /** An action waits for this, or the frame could show what the action did. */
  async grabbed(): Promise<void> {
    await this.grab;
  }
}

/** Rejects as soon as the signal aborts, whether or not the work heeds it. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(new Error("It was stopped."));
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
