interface Job<Result> {
  result: Promise<Result>;
  stop: AbortController;
  waiters: number;
}

/** Lets those who ask for the same thing at once share one job, which stops when the last of them leaves. */
export class SharedWork<Result> {
  private readonly jobs = new Map<string, Job<Result>>();

  async join(
    key: string,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();
    const job = this.jobs.get(key) ?? this.start(key, work);
    job.waiters++;
    const left = new AbortController();
    try {
      return await new Promise<Result>((resolve, reject) => {
        for (const source of [signal, job.stop.signal]) {
          source.addEventListener("abort", () => reject(source.reason as Error), { signal: left.signal });
        }
        job.result.then(resolve, reject);
      });
    } finally {
      left.abort();
      if (--job.waiters === 0) {
        this.jobs.delete(key);
        job.stop.abort();
      }
    }
  }

  stopAll(reason: Error): void {
    for (const { stop } of this.jobs.values()) stop.abort(reason);
  }

  private start(key: string, work: (signal: AbortSignal) => Promise<Result>): Job<Result> {
    const stop = new AbortController();
    const job = { result: work(stop.signal), stop, waiters: 0 };
    this.jobs.set(key, job);
    return job;
  }
}
