import type { CDPSession } from "playwright-core";
import { messageOf } from "../../../model/errors.js";
import type { Agent } from "./page/agent.js";
import { AGENT, agentSource } from "./page/source.js";
import { GAVE_UP, ignore, within } from "./waiting.js";

/** Finds the session of a frame that runs in a process of its own. */
export type SessionFinder = (frameId: string) => Promise<CDPSession | undefined>;

type Answer<Name extends keyof Agent> = Awaited<ReturnType<Agent[Name]>>;

const HANDLES = "reprise";
/** A frame that hangs must not take the page around it along. */
const INNER_LIMIT_MS = 1500;

/** True for the errors of a call whose document was replaced under it. */
export function isStale(error: unknown): boolean {
  return /context|navigated|No frame|Agent is not defined|not attached|object with given id/i.test(
    messageOf(error),
  );
}

/** One document, reached through our agent in its isolated world. */
export class Frame {
  /** The frames that the last read found in view. */
  showing: Frame[] = [];
  private world?: Promise<number>;
  private readonly children = new Map<number, Frame>();
  private isSilent = false;

  constructor(
    private readonly session: CDPSession,
    readonly id: string,
    private readonly findSession: SessionFinder,
  ) {}

  /** Call when the document with this frame id was replaced, here or in any frame within. */
  forget(frameId: string): void {
    if (frameId !== this.id) return this.children.forEach((child) => child.forget(frameId));
    this.world = undefined;
    this.children.clear();
    this.showing = [];
  }

  async call<Name extends keyof Agent>(name: Name, ...args: Parameters<Agent[Name]>): Promise<Answer<Name>> {
    const expression = `${AGENT}.${name}(...${JSON.stringify(args)})`;
    // One string crosses the protocol many times faster than the same data as a value.
    const { value } = await this.evaluate(`(async () => JSON.stringify([await ${expression}]))()`);
    return ((JSON.parse(String(value)) as unknown[])[0] ?? undefined) as Answer<Name>;
  }

  /** Runs `work` on the frame in one of this document's elements. Gives nothing if it is gone or hung. */
  async inChild<T>(elementId: number, work: (child: Frame) => Promise<T>): Promise<T | undefined> {
    for (let tries = 0; tries < 2; tries++) {
      try {
        const child = this.children.get(elementId) ?? (await this.findChild(elementId));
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

  showsOtherProcess(): boolean {
    return this.descendants().some((frame) => frame.session !== this.session);
  }

  private descendants(): Frame[] {
    return this.showing.flatMap((child) => [child, ...child.descendants()]);
  }

  /** Hands the agent the closed shadow trees of the elements that it suspects of having one. */
  async openClosedRoots(): Promise<void> {
    const { objectId = "" } = await this.evaluate(`${AGENT}.takeSuspects()`);
    const executionContextId = await this.world;
    const { result } = await this.session.send("Runtime.getProperties", { objectId, ownProperties: true });
    const hosts = result.flatMap(({ value }) => (value?.subtype === "node" ? [value.objectId] : []));
    await Promise.all(hosts.map((host) => this.openClosedRoot(host, executionContextId)));
    await this.session.send("Runtime.releaseObjectGroup", { objectGroup: HANDLES });
  }

  private async openClosedRoot(objectId: string | undefined, executionContextId: number | undefined) {
    const { node } = await this.session.send("DOM.describeNode", { objectId, depth: 0 });
    const root = node.shadowRoots?.find((each) => each.shadowRootType === "closed");
    if (!root) return;
    const { backendNodeId } = root;
    const { object } = await this.session.send("DOM.resolveNode", {
      backendNodeId,
      executionContextId,
      objectGroup: HANDLES,
    });
    await this.session.send("Runtime.callFunctionOn", {
      objectId: object.objectId,
      functionDeclaration: `function () { ${AGENT}.adoptRoot(this); }`,
    });
  }

  private async findChild(elementId: number): Promise<Frame | undefined> {
    const { objectId } = await this.evaluate(`${AGENT}.byId(${elementId})`);
    const { frameId } = (await this.session.send("DOM.describeNode", { objectId, depth: 0 })).node;
    if (!frameId) return undefined;
    const child = new Frame((await this.findSession(frameId)) ?? this.session, frameId, this.findSession);
    this.children.set(elementId, child);
    return child;
  }

  private async evaluate(expression: string) {
    try {
      return await this.evaluateIn(await (this.world ??= this.createWorld()), expression);
    } catch (error) {
      this.forget(this.id);
      if (!isStale(error)) throw error;
      return this.evaluateIn(await (this.world ??= this.createWorld()), expression);
    }
  }

  private async createWorld(): Promise<number> {
    const world = await this.session.send("Page.createIsolatedWorld", {
      frameId: this.id,
      worldName: "reprise",
    });
    await this.evaluateIn(world.executionContextId, agentSource);
    return world.executionContextId;
  }

  private async evaluateIn(contextId: number, expression: string) {
    const { result, exceptionDetails } = await this.session.send("Runtime.evaluate", {
      expression,
      contextId,
      awaitPromise: true,
      objectGroup: HANDLES,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result as { value?: unknown; objectId?: string };
  }
}
