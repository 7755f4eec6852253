/** How long a page may stay silent before it counts as hung. */
export const ANSWER_LIMIT_MS = 5000;

export const RECOVERY = "reset_app or launch_app recovers.";

/** The server or the page is silent, and may yet answer. */
export class Unanswered extends Error {}

/** Stands for a result that was no longer waited for. */
export const GAVE_UP = Symbol("gave up");

export interface WaitOptions {
  signal?: AbortSignal;
  limitMs?: number;
  /** Checked now and after each change. Once it holds, or throws, the wait is over. */
  until?: () => boolean;
}

/** Lets waits end when the browser's state changes under them. */
export class Changes {
  private readonly listeners = new Set<() => void>();

  readonly notify = (): void => {
    for (const listener of [...this.listeners]) listener();
  };

  /** Waits for `work`, which goes on unwatched if the wait ends first. An abort throws its reason. */
  async wait<T>(work: Promise<T>, { signal, limitMs, until }: WaitOptions): Promise<T | typeof GAVE_UP> {
    let timer: NodeJS.Timeout | undefined;
    let check = () => {};
    const interruption = new Promise<typeof GAVE_UP>((resolve, reject) => {
      check = () => {
        try {
          signal?.throwIfAborted();
          if (until?.()) resolve(GAVE_UP);
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      };
      if (limitMs !== undefined) timer = setTimeout(resolve, limitMs, GAVE_UP);
    });
    this.listeners.add(check);
    signal?.addEventListener("abort", check);
    check();
    try {
      return await Promise.race([interruption, work]);
    } finally {
      clearTimeout(timer);
      this.listeners.delete(check);
      signal?.removeEventListener("abort", check);
    }
  }

  async pause(options: WaitOptions): Promise<void> {
    await this.wait(new Promise<never>(() => {}), options);
  }
}

const unchanging = new Changes();

export function within<T>(limitMs: number, work: Promise<T>): Promise<T | typeof GAVE_UP> {
  return unchanging.wait(work, { limitMs });
}

/** For work whose failure changes nothing, such as tidying up a page that may be gone already. */
export function ignore(): undefined {
  return undefined;
}
