import { messageOf } from "../../../model/errors.js";
import type { Agent } from "./page/agent.js";
import { AGENT } from "./page/source.js";
import { GAVE_UP, ignore, within } from "./waiting.js";

type Answer<Name extends keyof Agent> = Awaited<ReturnType<Agent[Name]>>;

/** A frame that hangs must not take the page around it along. */
const INNER_LIMIT_MS = 1500;

/** True for the errors of a call whose document was replaced under it. */
export function isStale(error: unknown): boolean {
  return /context|navigated|No frame|Agent is not defined|not attached|object with given id|no such frame|was detached/i.test(
    messageOf(error),
  );
}

/** One document, reached through our agent. */
export abstract class Frame {
  /** The frames that the last read found in view. */
  showing: Frame[] = [];
  protected readonly children = new Map<number, Frame>();
  private isSilent = false;

  /** Call when its document was replaced. */
  forgetChildren(): void {
    this.children.clear();
    this.showing = [];
  }

  async call<Name extends keyof Agent>(name: Name, ...args: Parameters<Agent[Name]>): Promise<Answer<Name>> {
    const expression = `${AGENT}.${name}(...${JSON.stringify(args)})`;
    // One string crosses the protocol many times faster than the same data as a value.
    const value = await this.run(`(async () => JSON.stringify([await ${expression}]))()`);
    return ((JSON.parse(String(value)) as unknown[])[0] ?? undefined) as Answer<Name>;
  }

  /** Runs `work` on the frame in one of this document's elements. Gives nothing if it is gone or hung. */
  async inChild<T>(elementId: number, work: (child: Frame) => Promise<T>): Promise<T | undefined> {
    for (let tries = 0; tries < 2; tries++) {
      try {
        const child = this.children.get(elementId) ?? (await this.findChild(elementId));
        if (child) this.children.set(elementId, child);
        return await child?.unlessHung(work);
      } catch {
        // The frame may have moved to another process.
        this.children.delete(elementId);
      }
    }
    return undefined;
  }

  async unlessHung<T>(work: (frame: Frame) => Promise<T>): Promise<T | undefined> {
    if (this.isSilent) return undefined;
    const working = work(this);
    const result = await within(INNER_LIMIT_MS, working);
    if (result !== GAVE_UP) return result;
    this.isSilent = true;
    void working.catch(ignore).then(() => (this.isSilent = false));
    return undefined;
  }

  /** Runs `work` here and in every frame in view, at once. */
  async inAll<T>(work: (frame: Frame) => Promise<T>): Promise<T[]> {
    const inner = this.descendants().map((frame) => frame.unlessHung(work).catch(ignore));
    const results = await Promise.all([work(this), ...inner]);
    return results.filter((result) => result !== undefined);
  }

  /** Whether input has to be passed on to reach all that it shows. */
  showsOtherProcess(): boolean {
    return false;
  }

  protected descendants(): Frame[] {
    return this.showing.flatMap((child) => [child, ...child.descendants()]);
  }

  /** Hands the agent the closed shadow trees of the elements that it suspects of having one. */
  abstract openClosedRoots(): Promise<void>;

  protected abstract findChild(elementId: number): Promise<Frame | undefined>;

  /** The value of an expression, in a world that has the agent. */
  protected abstract run(expression: string): Promise<unknown>;
}
