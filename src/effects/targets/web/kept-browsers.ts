import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { connect, isHeadless, type Connection, type Launch } from "./connect.js";
import { ignore } from "./waiting.js";

/** Browsers that outlast a run, so that each of a command's scenarios needs only a fresh context. */
export class KeptBrowsers {
  private readonly lifetime = new AbortController();
  private readonly kept = new Map<string, Promise<Connection | undefined>>();
  private emptying?: Promise<unknown>;

  /** `runs` is how many will borrow one. After the last, its browser closes while the results are written. */
  constructor(private runs: number) {}

  async lend(launch: Launch): Promise<Connection> {
    const key = keyOf(launch);
    const lent = Promise.all([this.kept.get(key), this.emptying]).then(([kept]) =>
      kept?.browser.isConnected() ? kept : connect(launch, this.lifetime.signal),
    );
    this.kept.set(key, lent.catch(ignore));
    return lent;
  }

  /** Closes all that a run has opened in it. The next to borrow it waits for that. */
  takeBack({ browser }: Connection): void {
    const closing = (--this.runs > 0 ? browser.contexts() : [browser]).map((each) => each.close());
    this.emptying = Promise.allSettled([this.emptying, ...closing]);
  }

  /** Resolves once its process is under way, so that it starts while the caller does other work. A failure shows when it is lent. */
  async startAhead(launch: Launch): Promise<void> {
    let onSpawn = () => {};
    const spawned = new Promise<void>((resolve) => subscribe("child_process", (onSpawn = () => resolve())));
    await Promise.race([spawned, this.lend(launch).catch(ignore)]);
    unsubscribe("child_process", onSpawn);
  }

  async close(): Promise<void> {
    this.lifetime.abort(new Error("The browser has been closed."));
    const closing = [...this.kept.values()].map(async (kept) => (await kept)?.browser.close());
    await Promise.allSettled([this.emptying, ...closing]);
  }
}

function keyOf(launch: Launch): string {
  return JSON.stringify([launch.engine ?? "chromium", launch.browserPath, isHeadless(launch)]);
}
