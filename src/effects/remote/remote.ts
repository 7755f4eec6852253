import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../model/errors.js";
import { untilAborted } from "../waiting.js";
import type { SshRoute } from "../targets/target.js";
import { dial, tokensOf } from "./dial.js";
import { Dropped, type Link } from "./link.js";
import type { Greeting, OwnRules } from "./protocol.js";

const READ_TRIES = 3;
/** A daemon that was there a moment ago may only be restarting. */
const REDIAL_PAUSES_MS = [300, 1000];
const QUICK_FAILURE_MS = 3000;
const HELLO_MS = 30_000;
/** After this long a link is tried before an action is trusted to it. */
const FRESH_MS = 1000;

/** The way to one daemon. It connects on first use and again after a drop, and never sends an action twice. */
export class Remote {
  /** As of the latest connection. */
  greeting?: Greeting;
  /** As of the latest claim. */
  rules?: OwnRules;
  private readonly caller = randomUUID();
  private readonly lifetime = new AbortController();
  private readonly tokens;
  private link?: Link;
  private connecting?: Promise<Link>;
  private holder?: string;
  private claimed?: Link;

  constructor(readonly route: SshRoute) {
    this.tokens = tokensOf(route);
  }

  /** The link that is open now, if any. It starts nothing. */
  get current(): Link | undefined {
    return this.link?.isOpen ? this.link : undefined;
  }

  /** Connects, if it has never done so. */
  async greet(): Promise<Greeting> {
    while (!this.greeting) await this.read(() => Promise.resolve());
    return this.greeting;
  }

  /** For what changes nothing, and so can be asked again. */
  async read<Result>(ask: (link: Link) => Promise<Result>): Promise<Result> {
    for (let tries = 1; ; tries++) {
      try {
        return await ask(await this.ready());
      } catch (error) {
        if (!(error instanceof Dropped)) throw error;
        if (tries < READ_TRIES) continue;
        throw new Refusal(
          `The tunnel to ${this.route.alias} keeps dropping (${error.message}). Check the network, and daemon.log there.`,
        );
      }
    }
  }

  /** `ask` sends one request. Only a `Refusal` promises that it was not carried out. */
  async act<Result>(ask: (link: Link) => Promise<Result>): Promise<Result> {
    const link = await this.read(async (tried) => {
      if (!tried.isOpen || performance.now() - tried.heardAt > FRESH_MS) await tried.ask("ping", {});
      return tried;
    });
    try {
      return await ask(link);
    } catch (error) {
      if (!(error instanceof Dropped)) throw error;
      const dropped = `The tunnel to ${this.route.alias} dropped`;
      if (!error.wasSent)
        throw new Refusal(`${dropped} before the action was sent, so nothing was done. Try again.`);
      throw new Error(
        `${dropped} during the action (${error.message}), so its outcome is unknown. It was not sent again. Look at the screen before going on; the next call reconnects.`,
        { cause: error },
      );
    }
  }

  /** Takes that machine's device lock, and again after each drop, until `unclaim`. */
  async claim(holder: string): Promise<void> {
    this.holder = `${holder} of ${hostname()}`;
    await this.read(() => Promise.resolve());
  }

  unclaim(): void {
    if (this.holder !== undefined) this.current?.tell("unclaim", {});
    [this.holder, this.claimed] = [undefined, undefined];
  }

  async close(): Promise<void> {
    this.lifetime.abort();
    await this.connecting?.catch(() => {});
    await this.link?.close();
  }

  private async ready(): Promise<Link> {
    if (this.lifetime.signal.aborted) throw new Refusal("reprise is shutting down.");
    const link =
      this.current ??
      (await (this.connecting ??= this.connect().finally(() => (this.connecting = undefined))));
    const { holder } = this;
    if (holder === undefined || this.claimed === link) return link;
    this.rules = await link.ask("claim", { holder });
    if (this.holder !== undefined) this.claimed = link;
    return link;
  }

  private async connect(): Promise<Link> {
    const pauses = this.link ? REDIAL_PAUSES_MS : [];
    this.link = undefined;
    const link = await this.dial(pauses);
    const late = AbortSignal.timeout(HELLO_MS);
    try {
      const hello = link.ask("hello", { caller: this.caller });
      this.greeting = await untilAborted(hello, AbortSignal.any([this.lifetime.signal, late]));
    } catch (error) {
      await link.close();
      if (!late.aborted) throw error;
      throw new Refusal(
        `The daemon of ${this.route.alias} did not open its desktop in ${HELLO_MS / 1000} s. Run \`reprise daemon install\` there, which restarts it.`,
      );
    }
    return (this.link = link);
  }

  private async dial([pause, ...later]: number[]): Promise<Link> {
    const { signal } = this.lifetime;
    const start = performance.now();
    try {
      return await dial(this.route, this.tokens, signal);
    } catch (error) {
      if (pause === undefined || signal.aborted || performance.now() - start > QUICK_FAILURE_MS) throw error;
      await sleep(pause);
      return this.dial(later);
    }
  }
}
